#pragma once

#include <vector>

#include "engine/model/result.h"

namespace breakeven {

/// The value below which `fraction` of the values lie, interpolated. Needs at least one value.
double quantile(std::vector<double> values, double fraction);

double median(std::vector<double> values);

/// The median with its 95% interval from order statistics, which assumes no distribution. Up to eight values, the
/// interval is their whole range.
Estimate estimate_median(std::vector<double> values);

} // namespace breakeven
