#pragma once

#include <QWidget>
#include <functional>
#include <optional>
#include <vector>

#include "app/charts/colours.h"
#include "app/charts/frame.h"
#include "app/charts/readout.h"

class QCPAxisRect;
class QCustomPlot;

namespace breakeven::charts {

/// Draws a figure, in the palette's theme. The wheel zooms, a drag pans, and a double click resets.
class FigureWidget : public QWidget {
    Q_OBJECT

public:
    explicit FigureWidget(QWidget* parent = nullptr);

    void show_figure(Figure figure, bool keep_zoom, const std::optional<Pick>& selected = {});
    /// With the ranges that it is zoomed to.
    [[nodiscard]] Figure figure() const;
    void select(const std::optional<Pick>& pick);

    void zoom(double factor);
    void pan(double share_of_width);
    /// Shows that stretch of the first chart's x axis.
    void zoom_to(AxisRange range);
    void reset_zoom();

    [[nodiscard]] Frame frame(std::size_t chart) const;
    [[nodiscard]] const std::optional<Readout>& readout() const { return readout_; }
    /// The child that takes the pointer's events.
    [[nodiscard]] QWidget* canvas() const;

    /// Paints the figure into `area` of a page, after `paint_page` has painted the rest.
    static void print(const Figure& figure, const Colours& colours, QPaintDevice& page, double scale, const QRect& area,
                      const std::function<void(QPainter&)>& paint_page);

signals:
    void picked(const Pick& pick);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void add_layers();
    void find_readout();
    void rebuild();
    void lay_out(std::size_t index, int right_margin, int height);
    void fit_height(std::size_t chart);
    void add_rect();
    void follow_axis(std::size_t moved);
    void hover(std::optional<QPointF> pointer);
    void redraw();

    QCustomPlot* plot_;
    std::vector<QCPAxisRect*> rects_;
    Figure figure_;
    const Colours* colours_;
    std::optional<Pick> selected_;
    std::optional<Readout> readout_;
    std::optional<QPointF> pointer_;
    QPointF pressed_at_;
    bool zoomed_ = false;
    bool arranging_ = false;
    bool printing_ = false;
};

} // namespace breakeven::charts
