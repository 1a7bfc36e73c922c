#include "engine/measure/sampling.h"

#include <gtest/gtest.h>

namespace breakeven::measure {
namespace {

/// Samples take the given times in turn, on a clock that nothing else moves.
std::size_t samples_taken(const std::vector<double>& times, const Budget& budget = {}) {
    double now = 0;
    std::size_t taken = 0;
    const auto sample = [&] {
        const double seconds = times[taken++ % times.size()];
        now += seconds;
        return seconds;
    };
    return take_samples(sample, budget, [&] { return now; }).size();
}

TEST(Sampling, TakesFiveSamplesThatAgree) {
    EXPECT_EQ(samples_taken({1e-4, 1.01e-4}), 5U);
}

TEST(Sampling, TakesFiveEvenPastTheBudget) {
    EXPECT_EQ(samples_taken({0.03, 0.06}), 5U);
}

TEST(Sampling, TakesThreeIfEachIsLong) {
    EXPECT_EQ(samples_taken({0.06, 0.09}), 3U);
}

TEST(Sampling, TakesThreeOfShorterOnesWithASmallBudget) {
    EXPECT_EQ(samples_taken({0.02, 0.03}, {.seconds = 0.005}), 3U);
    EXPECT_EQ(samples_taken({0.005, 0.009}, {.seconds = 0}), 5U);
}

TEST(Sampling, GoesOnUntilAnOutlierLeavesTheInterval) {
    const std::size_t taken = samples_taken({5e-4, 1e-4, 1e-4, 1e-4, 1e-4, 1e-4, 1e-4, 1e-4, 1e-4, 1e-4, 1e-4, 1e-4});
    EXPECT_GE(taken, 9U);
    EXPECT_LE(taken, 12U);
}

TEST(Sampling, EndsWithTheBudgetIfSamplesNeverAgree) {
    EXPECT_EQ(samples_taken({1e-3, 3e-3}, {.seconds = 0.0195}), 10U);
}

TEST(Sampling, SpendsTheWholeBudgetWithoutATolerance) {
    EXPECT_EQ(samples_taken({1e-3}, {.seconds = 0.0195, .tolerance = 0}), 20U);
}

/// Every `period`-th sample takes 4 ms, for 3 of which it waited. The others take 1 ms.
std::pair<std::vector<double>, bool> samples_with_waits(int period) {
    int taken = 0;
    CleanSampler sampler([&] { return taken % period == 0 ? 3e-3 : 20e-6; });
    std::vector<double> samples(5);
    std::ranges::generate(samples,
                          [&] { return sampler.next([&] { return ++taken % period == 0 ? 4e-3 : 1e-3; }, 1); });
    return {samples, sampler.waited()};
}

TEST(CleanSampler, DiscardsSamplesThatWaitedAndSaysSoIfThereAreNoOthers) {
    EXPECT_EQ(samples_with_waits(2), std::pair(std::vector(5, 1e-3), false));
    EXPECT_EQ(samples_with_waits(1), std::pair(std::vector(5, 4e-3), true));
}

} // namespace
} // namespace breakeven::measure
