#include "app/window/pages/results_page.h"

#include <QKeyEvent>
#include <QTabBar>

#include "app/window/pages/headline_card.h"
#include "app/window/pages/point_panel.h"
#include "app/window/pages/results_table.h"
#include "app/window/pages/view_options.h"
#include "app/window/widgets/builders.h"

namespace breakeven::window {
namespace {

constexpr std::array<const char*, ResultsPage::views.size()> view_help{
    "How long one call takes.",
    "How many times faster than the CPU's best.",
    "The rate achieved, under what the hardware can do.",
    "The rate against the arithmetic done on each byte. Under a slope, memory or the link is the limit; under a flat, "
    "arithmetic.",
    "How many calls on the same data pay for copying it.",
    "This run over a baseline, with their ratio.",
    "Every result, also those without a time.",
    "Where the GPU's time goes: H2D is the copy to the GPU, D2H the copy back."};

} // namespace

ResultsPage::ResultsPage(Workspace& workspace)
    : workspace_(workspace),
      actions_(new RunActions("results")),
      headline_(new HeadlineCard(actions_)),
      tabs_(new QTabBar),
      chart_(new charts::FigureWidget),
      table_(new ResultsTable(workspace)),
      options_(new ViewOptions(workspace)),
      point_(new PointPanel),
      explain_(make_button("Explain this size", "quiet", "explain-size", [this] { arrange(); })) {
    explain_->setCheckable(true);
    options_->layout()->addWidget(explain_);
    tabs_->setObjectName("views");
    tabs_->setAccessibleName("Views");
    tabs_->setExpanding(false);
    for (std::size_t index = 0; index < views.size(); ++index) {
        tabs_->setTabToolTip(tabs_->addTab(qt(charts::title_of(views[index]))), tooltip(view_help[index]));
    }
    chart_->setObjectName("chart");
    chart_->setAccessibleName("Chart");
    chart_->setAccessibleDescription(
        "Left and Right select a size, Up and Down a mode, Page Up and Page Down a series.");
    chart_->installEventFilter(this);
    connect(chart_, &charts::FigureWidget::picked, &workspace, &Workspace::select);

    QFrame* card = make_card();
    QBoxLayout* inside = column_in(card, 0, 4);
    inside->setContentsMargins(14, 2, 10, 6);
    inside->addWidget(tabs_);
    inside->addWidget(chart_, 1);
    inside->addWidget(table_, 1);
    inside->addWidget(&table_->row_details());
    inside->addWidget(options_);
    table_->hide();
    table_->row_details().hide();
    QBoxLayout* column = column_in(this, 0, 8);
    QBoxLayout* row = row_in(nullptr, 0, 8);
    column->addWidget(headline_);
    column->addLayout(row, 1);
    row->addWidget(card, 1);
    row->addWidget(point_);

    connect(tabs_, &QTabBar::currentChanged, this, [this] { refresh(Change::look); });
    connect(options_, &ViewOptions::export_chosen, this, &ResultsPage::export_chosen);
    connect(actions_, &RunActions::replay_chosen, this, &ResultsPage::replay_chosen);
    connect(actions_, &RunActions::own_cpu_chosen, this, &ResultsPage::own_cpu_chosen);
    connect(&workspace, &Workspace::changed, this, [this](Change change) {
        if (change == Change::results) {
            table_->forget();
        }
        refresh(change);
    });
}

charts::View ResultsPage::view() const {
    return views.at(tabs_->currentIndex());
}

void ResultsPage::show_view(charts::View view) {
    const auto* tab = std::ranges::find(views, view);
    tabs_->setCurrentIndex(tab == views.end() ? 0 : static_cast<int>(tab - views.begin()));
}

void ResultsPage::leave_empty_view() {
    if (!workspace_.empty()) {
        const std::vector<charts::Chart> shown = charts::figure_of(workspace_.scene(), view()).charts;
        if (std::ranges::any_of(shown, &charts::Chart::empty)) {
            show_view(charts::View::time);
        }
    }
}

charts::Figure ResultsPage::figure() const {
    return view() == charts::View::table || !isVisible() ? charts::figure_of(workspace_.scene(), view())
                                                         : chart_->figure();
}

void ResultsPage::refresh(Change change) {
    if (!isVisible() || workspace_.empty()) {
        return;
    }
    const charts::Scene& scene = workspace_.scene();
    if (change >= Change::series) {
        headline_->show_scene(scene);
        actions_->offer_for(workspace_.current().get());
    }
    if (change >= Change::look) {
        options_->refresh(view(), view() == charts::View::breakdown || (tall_ && view() == charts::View::time));
    }
    point_->show_scene(scene);
    chart_->setHidden(view() == charts::View::table);
    table_->setHidden(view() != charts::View::table);
    if (view() == charts::View::table) {
        table_->refresh(change);
        return;
    }
    table_->row_details().hide();
    if (change >= Change::look || view() == charts::View::reuse || view() == charts::View::roofline) {
        const decltype(drawn_) drawn{workspace_.current().get(), scene.curves().series.operation->id, view(),
                                     scene.rate};
        charts::Figure figure = charts::figure_of(scene, view());
        for (charts::Chart& chart : figure.charts) {
            chart.absence = with_fields_for_flags(qt(chart.absence)).toStdString();
        }
        chart_->show_figure(
            tall_ || view() != charts::View::time ? std::move(figure) : charts::upper_chart_alone(std::move(figure)),
            std::exchange(drawn_, drawn) == drawn, charts::pick_of(scene));
    } else {
        chart_->select(charts::pick_of(scene));
    }
}

bool ResultsPage::explains_size() const {
    return explain_->isChecked();
}

void ResultsPage::arrange() {
    explain_->setVisible(is_narrow(*this));
    point_->setVisible(!is_narrow(*this) || explain_->isChecked());
    emit arranged();
    if (const bool tall = window()->height() >= 850; std::exchange(tall_, tall) != tall) {
        refresh(Change::look);
    }
}

void ResultsPage::resizeEvent(QResizeEvent* /*event*/) {
    arrange();
}

void ResultsPage::showEvent(QShowEvent* /*event*/) {
    refresh(Change::results);
}

void ResultsPage::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange) {
        refresh(Change::size);
    }
}

bool ResultsPage::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() != QEvent::KeyPress) {
        return false;
    }
    const auto* press = static_cast<QKeyEvent*>(event);
    const int key = press->key();
    const int forward =
        key == Qt::Key_Right || key == Qt::Key_Down || key == Qt::Key_PageDown || key == Qt::Key_End ? 1 : -1;
    switch (key) {
        case Qt::Key_Left:
        case Qt::Key_Right:
            press->modifiers().testFlag(Qt::ShiftModifier) ? chart_->pan(0.1 * forward) : workspace_.step_size(forward);
            return true;
        case Qt::Key_Home:
        case Qt::Key_End:
            workspace_.step_size(forward * static_cast<int>(workspace_.scene().curves().sizes.size()));
            return true;
        case Qt::Key_Up:
        case Qt::Key_Down:
            workspace_.step_transfer(forward);
            return true;
        case Qt::Key_PageUp:
        case Qt::Key_PageDown:
            workspace_.step_track(forward);
            return true;
        default:
            return false;
    }
}

} // namespace breakeven::window
