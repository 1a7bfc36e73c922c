#include "engine/measure/sampling.h"

#include <algorithm>

#include "engine/model/sample_counts.h"
#include "engine/model/statistics.h"

namespace breakeven::measure {
namespace {

/// Samples are kept in the recording, and more would not narrow the median below the drift between runs.
constexpr std::size_t most_samples = 301;

/// A sample is long by its own time, or by that of restoring its inputs too.
bool has_least_samples(const std::vector<double>& samples, double spent_seconds, const Budget& budget) {
    using namespace sample_counts;
    const double mean_seconds = spent_seconds / static_cast<double>(samples.size());
    return std::ssize(samples) >= fewest_samples ||
           (std::ssize(samples) >= fewest_long_samples &&
            std::max(std::ranges::min(samples), mean_seconds) > long_sample_seconds(budget));
}

bool is_settled(const std::vector<double>& samples, double tolerance) {
    const Estimate estimate = estimate_median(samples);
    return std::max(estimate.high - estimate.median, estimate.median - estimate.low) < tolerance * estimate.median;
}

} // namespace

std::vector<double> take_samples(const std::function<double()>& sample, const Budget& budget, const Clock& clock) {
    const double start = clock();
    std::vector<double> samples;
    samples.reserve(most_samples);
    // Sorting after every sample would disturb the caches of a tiny call.
    std::size_t next_look = 0;
    while (samples.size() < most_samples) {
        samples.push_back(sample());
        const double spent_seconds = clock() - start;
        if (!has_least_samples(samples, spent_seconds, budget)) {
            continue;
        }
        if (spent_seconds >= budget.seconds) {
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

bool is_long_wait(double waited_seconds, double seconds) {
    // Waking a thread counts as waiting too, but takes far less than another program's time slice.
    constexpr double least_wait_seconds = 200e-6;
    constexpr double least_wait_share = 0.1;
    return waited_seconds >= std::max(least_wait_seconds, least_wait_share * seconds);
}

double CleanSampler::next(const std::function<double()>& sample, Index calls) {
    constexpr int patience_samples = 2;
    constexpr double patience_seconds = 0.05;
    while (true) {
        const double call_seconds = sample();
        const double seconds = call_seconds * static_cast<double>(calls);
        const double waited_seconds = waits_();
        const bool clean = !is_long_wait(waited_seconds, seconds);
        if (clean || (discarded_ >= patience_samples && discarded_seconds_ >= patience_seconds)) {
            ++given_;
            waited_ += clean ? 0 : 1;
            return call_seconds;
        }
        ++discarded_;
        discarded_seconds_ += std::max(seconds, waited_seconds);
    }
}

double least_seconds_of(const std::function<void()>& work, double seconds) {
    return std::ranges::min(take_samples([&] { return seconds_of(work); }, {.seconds = seconds, .tolerance = 0}));
}

} // namespace breakeven::measure
