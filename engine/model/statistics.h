#pragma once

#include <vector>

#include "engine/model/result.h"

namespace breakeven::inline model {

/// The value below which `fraction` of the values lie, interpolated. Needs at least one value.
double quantile(std::vector<double> values, double fraction);

double median(std::vector<double> values);

/// The median with its 95% interval from order statistics, which assumes no distribution. Up to eight values, the
/// interval is their whole range.
Estimate estimate_median(std::vector<double> values);

/// The straight line through two points on log-log axes, at `x`.
double along_line(double x, double x0, double y0, double x1, double y1);

} // namespace breakeven::inline model
