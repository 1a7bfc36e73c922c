#include "app/charts/figure_widget.h"

#include <qcustomplot.h>

#include <algorithm>

#include "app/charts/guides.h"
#include "app/charts/key.h"
#include "app/charts/labels.h"
#include "app/charts/marks.h"
#include "app/charts/plot_parts.h"
#include "app/charts/profile/strips.h"

namespace breakeven::charts {

FigureWidget::FigureWidget(QWidget* parent)
    : QWidget(parent), plot_(new QCustomPlot(this)), colours_(&colours_for(palette())) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(plot_);
    setFocusPolicy(Qt::StrongFocus);
    plot_->setFocusPolicy(Qt::NoFocus);
    plot_->plotLayout()->clear();
    plot_->plotLayout()->setAutoMargins(QCP::msNone);
    plot_->setInteractions(QCP::iRangeDrag | QCP::iRangeZoom);
    plot_->setPlottingHints(QCP::phCacheLabels | QCP::phFastPolylines);
    plot_->installEventFilter(this);
    connect(plot_, &QCustomPlot::afterLayout, this, &FigureWidget::find_readout);
    add_layers();
}

void FigureWidget::add_layers() {
    const auto add = [this](const char* layer, bool antialiased, auto paint) {
        add_painting(*plot_, layer, antialiased, [this, paint](QPainter& painter) {
            for (std::size_t chart = 0; chart < rects_.size(); ++chart) {
                paint(painter, frame(chart), *colours_, chart);
            }
        });
    };
    const auto plain = [](auto paint) {
        return [paint](QPainter& painter, const Frame& frame, const Colours& colours, std::size_t /*chart*/) {
            if (!frame.chart->empty()) {
                paint(painter, frame, colours);
            }
        };
    };
    add("background", false, plain(paint_bands));
    add("background", true, plain(paint_ranges));
    add("main", false, plain(paint_columns));
    add("main", true, plain(paint_guides));
    add("main", false, plain(paint_bars));
    add("main", false, plain(paint_strips));
    add("legend", true, plain(paint_markers));
    add("legend", true, [this](QPainter& painter, const Frame& frame, const Colours& colours, std::size_t chart) {
        paint_labels(painter, frame, colours, rects_[chart]->outerRect());
        if (chart == 0) {
            paint_key(&painter, figure_, colours, plot_->viewport());
        }
    });
    // The overlay has its own buffer, so hovering and selecting redraw nothing else.
    add("overlay", true, [this](QPainter& painter, const Frame& frame, const Colours& colours, std::size_t chart) {
        if (selected_) {
            paint_selection(painter, frame, colours, *selected_);
        }
        if (readout_ && chart + 1 == rects_.size()) {
            paint_readout(painter, *readout_, colours, plot_->viewport());
        }
    });
}

void FigureWidget::show_figure(Figure figure, bool keep_zoom, const std::optional<Pick>& selected) {
    zoomed_ = zoomed_ && keep_zoom && figure.charts.size() == rects_.size();
    figure_ = std::move(figure);
    selected_ = selected;
    readout_.reset();
    rebuild();
    redraw();
}

Figure FigureWidget::figure() const {
    Figure figure = figure_;
    for (std::size_t chart = 0; zoomed_ && chart < rects_.size(); ++chart) {
        figure.charts[chart].x.range = frame(chart).x;
        figure.charts[chart].y.range = frame(chart).y;
    }
    return figure;
}

Frame FigureWidget::frame(std::size_t chart) const {
    const QCPRange x = x_axis(*rects_.at(chart)).range();
    const QCPRange y = y_axis(*rects_.at(chart)).range();
    // QCustomPlot measures heights from the last row of pixels, not from the edge below it.
    return {&figure_.charts[chart],
            QRectF(rects_[chart]->rect()).translated(0, -1),
            {x.lower, x.upper},
            {y.lower, y.upper}};
}

QWidget* FigureWidget::canvas() const {
    return plot_;
}

void FigureWidget::add_rect() {
    const std::size_t chart = rects_.size();
    rects_.push_back(new QCPAxisRect(plot_));
    plot_->plotLayout()->addElement(static_cast<int>(chart), 0, rects_.back());
    for (QCPAxis* axis : {&x_axis(*rects_.back()), &y_axis(*rects_.back())}) {
        connect(axis, qOverload<const QCPRange&, const QCPRange&>(&QCPAxis::rangeChanged), this,
                [this, chart, axis](const QCPRange& now, const QCPRange& before) {
                    if (!arranging_) {
                        const QScopedValueRollback following(arranging_, true);
                        const Chart& shown = figure_.charts[chart];
                        axis->setRange(
                            allowed_range(axis->orientation() == Qt::Horizontal ? shown.x : shown.y, now, before));
                        follow_axis(chart);
                    }
                });
    }
}

void FigureWidget::rebuild() {
    const QScopedValueRollback arranging(arranging_, true);
    plot_->clearPlottables();
    plot_->setBackground(colours_->card);
    if (rects_.size() != figure_.charts.size()) {
        plot_->plotLayout()->clear();
        rects_.clear();
        while (rects_.size() < figure_.charts.size()) {
            add_rect();
        }
    }
    int right_margin = 0;
    for (const Chart& chart : figure_.charts) {
        right_margin = std::max({right_margin, line_labels_width(chart), strip_totals_width(chart)});
    }
    const int key_height = paint_key(nullptr, figure_, *colours_, plot_->viewport());
    plot_->plotLayout()->setMargins({0, key_height, 0, 0});
    double all_shares = 0;
    for (std::size_t chart = 0; chart < rects_.size(); ++chart) {
        all_shares += height_share(figure_, chart);
    }
    for (std::size_t chart = 0; chart < rects_.size(); ++chart) {
        const double height = (plot_->viewport().height() - key_height) * height_share(figure_, chart) / all_shares;
        lay_out(chart, right_margin, static_cast<int>(height));
    }
}

void FigureWidget::lay_out(std::size_t index, int right_margin, int height) {
    const Chart& chart = figure_.charts[index];
    style_rect(*rects_[index], chart, *colours_, right_margin, height);
    plot_->plotLayout()->setRowStretchFactor(static_cast<int>(index), height_share(figure_, index));
    if (!zoomed_) {
        const AxisRange x = x_range(chart.x.logarithmic ? figure_.charts.front() : chart);
        x_axis(*rects_[index]).setRange(x.low, x.high);
    }
    if (!zoomed_ || !chart.y.logarithmic) {
        fit_height(index);
    }
    add_lines(*rects_[index], frame(index), *colours_, printing_);
}

void FigureWidget::fit_height(std::size_t chart) {
    const AxisRange y = y_range(figure_.charts[chart], frame(chart).x);
    y_axis(*rects_[chart]).setRange(y.low, y.high);
}

void FigureWidget::follow_axis(std::size_t moved) {
    zoomed_ = true;
    for (std::size_t chart = 0; chart < rects_.size(); ++chart) {
        const Chart& shown = figure_.charts[chart];
        if (shown.x.logarithmic && figure_.charts[moved].x.logarithmic) {
            x_axis(*rects_[chart]).setRange(x_axis(*rects_[moved]).range());
        }
        if (!shown.bars.empty()) {
            fit_height(chart);
        }
    }
}

void FigureWidget::select(const std::optional<Pick>& pick) {
    selected_ = pick;
    plot_->layer("overlay")->replot();
}

void FigureWidget::zoom(double factor) {
    if (!rects_.empty()) {
        x_axis(*rects_.front()).scaleRange(1 / factor);
        if (figure_.charts.front().bars.empty()) {
            y_axis(*rects_.front()).scaleRange(1 / factor);
        }
        redraw();
    }
}

void FigureWidget::pan(double share_of_width) {
    if (!rects_.empty()) {
        const Frame shown = frame(0);
        x_axis(*rects_.front())
            .setRange(value_along(shown.chart->x, shown.x, share_of_width),
                      value_along(shown.chart->x, shown.x, 1 + share_of_width));
        redraw();
    }
}

void FigureWidget::zoom_to(AxisRange range) {
    if (!rects_.empty()) {
        x_axis(*rects_.front()).setRange(range.low, range.high);
        redraw();
    }
}

void FigureWidget::reset_zoom() {
    show_figure(figure_, false, selected_);
}

void FigureWidget::hover(std::optional<QPointF> pointer) {
    pointer_ = pointer;
    find_readout();
    plot_->layer("overlay")->replot();
}

void FigureWidget::find_readout() {
    readout_.reset();
    for (std::size_t chart = 0; pointer_ && !readout_ && chart < rects_.size(); ++chart) {
        readout_ = readout_at(frame(chart), figure_.variants, *pointer_);
    }
}

void FigureWidget::redraw() {
    if (isVisible()) {
        plot_->replot(QCustomPlot::rpQueuedRefresh);
    }
}

bool FigureWidget::eventFilter(QObject* /*watched*/, QEvent* event) {
    const auto* mouse = dynamic_cast<QMouseEvent*>(event);
    switch (event->type()) {
        case QEvent::MouseMove:
            hover(mouse->buttons() == Qt::NoButton ? std::optional(mouse->position()) : std::nullopt);
            break;
        case QEvent::Leave:
        case QEvent::Wheel:
            hover(std::nullopt);
            break;
        case QEvent::MouseButtonPress:
            setFocus();
            pressed_at_ = mouse->position();
            break;
        case QEvent::MouseButtonRelease:
            hover(mouse->position());
            if (readout_ && readout_->pick.size > 0 && (mouse->position() - pressed_at_).manhattanLength() < 4) {
                emit picked(Pick(readout_->pick));
            }
            break;
        case QEvent::MouseButtonDblClick:
            reset_zoom();
            break;
        case QEvent::Show:
        case QEvent::Resize:
        case QEvent::ScreenChangeInternal:
            // QCustomPlot reads the pixel ratio only once, and the key's height depends on the width.
            plot_->setBufferDevicePixelRatio(devicePixelRatioF());
            plot_->setViewport(plot_->rect());
            rebuild();
            plot_->replot(QCustomPlot::rpQueuedReplot);
            break;
        default:
            break;
    }
    return false;
}

void FigureWidget::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange && !printing_ && colours_ != &colours_for(palette())) {
        colours_ = &colours_for(palette());
        show_figure(figure_, true, selected_);
    }
}

void FigureWidget::print(const Figure& figure, const Colours& colours, QPaintDevice& page, double scale,
                         const QRect& area, const std::function<void(QPainter&)>& paint_page) {
    FigureWidget widget;
    widget.printing_ = true;
    widget.colours_ = &colours;
    widget.plot_->setViewport({{}, area.size()});
    widget.plot_->setPlottingHints(QCP::phNone);
    widget.show_figure(figure, false);
    QCPPainter painter(&page);
    painter.setMode(QCPPainter::pmVectorized);
    painter.setMode(QCPPainter::pmNonCosmetic);
    painter.scale(scale, scale);
    paint_page(painter);
    painter.translate(area.topLeft());
    if (!figure.charts.empty()) {
        widget.plot_->toPainter(&painter, area.width(), area.height());
    }
}

} // namespace breakeven::charts
