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

} // namespace
} // namespace breakeven::measure
