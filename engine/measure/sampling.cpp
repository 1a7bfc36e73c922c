#include "engine/measure/sampling.h"

#include <algorithm>

#include "engine/model/statistics.h"

namespace breakeven::measure {
namespace {

constexpr double long_sample_seconds = 0.05;
/// Samples are kept in the recording, and more would not narrow the median below the drift between runs.
constexpr std::size_t most_samples = 301;

bool has_least_samples(const std::vector<double>& samples) {
    return samples.size() >= 5 || (samples.size() >= 3 && std::ranges::min(samples) > long_sample_seconds);
}

bool is_settled(const std::vector<double>& samples, double tolerance) {
    const Estimate estimate = estimate_median(samples);
    return std::max(estimate.high - estimate.median, estimate.median - estimate.low) < tolerance * estimate.median;
}

} // namespace

std::vector<double> take_samples(const std::function<double()>& sample, const Budget& budget, const Clock& clock) {
    const double deadline = clock() + budget.seconds;
    std::vector<double> samples;
    samples.reserve(most_samples);
    // Sorting after every sample would disturb the caches of a tiny call.
    std::size_t next_look = 0;
    while (samples.size() < most_samples) {
        samples.push_back(sample());
        if (!has_least_samples(samples)) {
            continue;
        }
        if (clock() >= deadline) {
            break;
        }
        if (samples.size() >= next_look) {
            if (is_settled(samples, budget.tolerance)) {
                break;
            }
            next_look = samples.size() * 5 / 4;
        }
    }
    return samples;
}

double least_seconds_of(const std::function<void()>& work, double seconds) {
    return std::ranges::min(take_samples([&] { return seconds_of(work); }, {.seconds = seconds, .tolerance = 0}));
}

} // namespace breakeven::measure
