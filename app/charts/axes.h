#pragma once

#include <string>
#include <vector>

#include "app/charts/chart.h"

namespace breakeven::charts {

std::string format_value(Unit unit, double value);

/// No more than `most` round values within the range.
std::vector<Tick> ticks_for(const ChartAxis& axis, AxisRange range, int most);

/// The axis's own range if it has one, or else one that holds the data with a little room.
AxisRange x_range(const Chart& chart);
/// Bars outside `x` are left out, so that zooming in shows the small ones.
AxisRange y_range(const Chart& chart, AxisRange x);

/// From 0 at the range's low end to 1 at its high end.
double fraction_along(const ChartAxis& axis, AxisRange range, double value);
double value_along(const ChartAxis& axis, AxisRange range, double fraction);

/// The parts of a line that lie within the ranges, with a NaN `y` between them. Qt's SVG generator drops clipping,
/// so a zoomed line would otherwise spill over the axes.
std::vector<ChartPoint> clip_line(const Chart& chart, AxisRange x, AxisRange y, const std::vector<ChartPoint>& points);

} // namespace breakeven::charts
