#pragma once

#include <QRectF>

#include "app/charts/axes.h"

namespace breakeven::charts {

/// Where a chart lies on the page, and what its axes cover at the moment.
struct Frame {
    const Chart* chart = nullptr;
    QRectF area;
    AxisRange x;
    AxisRange y;

    [[nodiscard]] double pixel_x(double value) const {
        return area.left() + area.width() * fraction_along(chart->x, x, value);
    }
    [[nodiscard]] double pixel_y(double value) const {
        return area.bottom() - area.height() * fraction_along(chart->y, y, value);
    }
    [[nodiscard]] QPointF pixel(const ChartPoint& point) const { return {pixel_x(point.x), pixel_y(point.y)}; }
    [[nodiscard]] bool shows(const ChartPoint& point) const { return x.holds(point.x) && y.holds(point.y); }
};

} // namespace breakeven::charts
