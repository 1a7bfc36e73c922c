#include "engine/comparison/noise.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "engine/analysis/verdict/thresholds.h"
#include "engine/model/statistics.h"

namespace breakeven::comparison {
namespace {

/// A quantile of some evidence, and the factor that turns it into the deviation of a change.
struct NoiseRule {
    double fraction = 0;
    double factor = 0;
};

// 85% of a normal variable lies within 1.44 deviations, and a change has the noise of two runs. Half as much again
// allows for noise that neighbouring sizes share.
constexpr NoiseRule by_roughness{0.85, 1.5 * std::numbers::sqrt2 / 1.44};
// From repeated sweeps on a shared two-core machine, and on an H100 and its host.
constexpr NoiseRule by_samples{0.75, 1.25};
// 10% of a normal variable lies above 1.28 deviations. Twice that allows for a run that is a little slower throughout.
constexpr NoiseRule by_gains{0.9, 2 / 1.28};

/// Less evidence shows nothing, and gives the usual drift between runs.
constexpr std::size_t fewest_values = 6;
// No machine that was measured is quieter than the first, or noisier than the second.
constexpr double smallest_deviation = 0.02;
constexpr double largest_deviation = 0.3;

double deviation_from(const std::vector<double>& evidence, const NoiseRule& rule) {
    return evidence.size() < fewest_values ? analysis::thresholds.drift_between_runs
                                           : rule.factor * quantile(evidence, rule.fraction);
}

/// How far each fastest sample lies from the line through its neighbours, scaled to the noise of one case.
struct Roughness {
    std::vector<double> misses;
    /// Of the sizes whose neighbours are within a factor of about two of each other. Over more, a curve really bends.
    std::vector<double> of_near_neighbours;

    [[nodiscard]] double deviation() const {
        return deviation_from(of_near_neighbours.size() < fewest_values ? misses : of_near_neighbours, by_roughness);
    }
};

void add_roughness(Roughness& roughness, const analysis::Curve& curve) {
    const auto position = [&](std::size_t index) { return std::log(static_cast<double>(curve[index]->measured.size)); };
    const auto height = [&](std::size_t index) {
        return std::log(curve[index]->total_seconds.median) - median_over_fastest(*curve[index]);
    };
    for (std::size_t index = 1; index + 1 < curve.size(); ++index) {
        if (const double span = position(index + 1) - position(index - 1); span > 0) {
            const double along = (position(index) - position(index - 1)) / span;
            roughness.misses.push_back(
                std::abs(height(index) - std::lerp(height(index - 1), height(index + 1), along)) /
                std::hypot(1.0, along, 1 - along));
            if (span < analysis::thresholds.farthest_neighbours) {
                roughness.of_near_neighbours.push_back(roughness.misses.back());
            }
        }
    }
}

} // namespace

double median_over_fastest(const Result& result) {
    return result.sample_seconds.empty()
               ? 0
               : std::log(result.total_seconds.median / std::ranges::min(result.sample_seconds));
}

double deviation_by_roughness(const analysis::Curve& old_curve) {
    Roughness roughness;
    add_roughness(roughness, old_curve);
    return roughness.deviation();
}

double deviation_between_runs(const std::vector<const analysis::Curve*>& old_curves,
                              const std::vector<double>& changes) {
    Roughness roughness;
    std::vector<double> scatters;
    for (const analysis::Curve* curve : old_curves) {
        add_roughness(roughness, *curve);
        for (const Result* result : *curve) {
            if (result->sample_seconds.size() > 1) {
                scatters.push_back(median_over_fastest(*result));
            }
        }
    }
    std::vector<double> gains(changes.size());
    std::ranges::transform(changes, gains.begin(), [](double change) { return std::max(0.0, -change); });
    // Samples miss noise that outlasts a case, and gains miss it in a run that is slower throughout, so the larger
    // counts. Roughness holds all of the noise and also a curve's real bends, so it is an upper bound.
    const double seen = std::max(deviation_from(scatters, by_samples), deviation_from(gains, by_gains));
    return std::clamp(std::min(seen, roughness.deviation()), smallest_deviation, largest_deviation);
}

} // namespace breakeven::comparison
