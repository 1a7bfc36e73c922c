#include "engine/model/statistics.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace breakeven::inline model {
namespace {

double quantile_of_sorted(const std::vector<double>& sorted, double fraction) {
    const double position = fraction * static_cast<double>(sorted.size() - 1);
    const auto below = static_cast<std::size_t>(position);
    const auto above = std::min(below + 1, sorted.size() - 1);
    return std::lerp(sorted.at(below), sorted.at(above), position - static_cast<double>(below));
}

} // namespace

double quantile(std::vector<double> values, double fraction) {
    std::ranges::sort(values);
    return quantile_of_sorted(values, fraction);
}

double median(std::vector<double> values) {
    return quantile(std::move(values), 0.5);
}

double along_line(double x, double x0, double y0, double x1, double y1) {
    return x0 == x1 || y0 == 0 ? y1 : y0 * std::pow(y1 / y0, std::log(x / x0) / std::log(x1 / x0));
}

Estimate estimate_median(std::vector<double> values) {
    std::ranges::sort(values);
    // The count of values below the true median is binomial; this is its normal approximation.
    const auto count = static_cast<double>(values.size());
    const auto outside = static_cast<std::size_t>(std::max(0.0, (count - 1.96 * std::sqrt(count) - 1) / 2));
    return {.median = quantile_of_sorted(values, 0.5),
            .low = values.at(outside),
            .high = values.at(values.size() - 1 - outside)};
}

} // namespace breakeven::inline model
