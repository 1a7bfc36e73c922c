#include "engine/measure/shared_core.h"

#include <gtest/gtest.h>

#include <cmath>

namespace breakeven::measure {
namespace {

std::vector<double> readings(std::size_t quiet, std::size_t crowded) {
    std::vector<double> all(quiet, 1.0);
    all.insert(all.end(), crowded, 1.6);
    return all;
}

TEST(SharedCoreDetector, FlagsACaseOnlyIfMostOfItWasCrowded) {
    SharedCoreDetector detector;
    EXPECT_FALSE(detector.was_shared(readings(20, 0)));
    EXPECT_FALSE(detector.was_shared(readings(12, 8)));
    EXPECT_TRUE(detector.was_shared(readings(8, 12)));
    EXPECT_TRUE(detector.was_shared(readings(0, 3)));
    EXPECT_FALSE(detector.was_shared({}));
}

TEST(SharedCoreDetector, LearnsWhatQuietIsFromALaterSpell) {
    SharedCoreDetector detector;
    EXPECT_FALSE(detector.was_shared(readings(0, 20)));
    EXPECT_TRUE(detector.was_shared(readings(7, 13)));
    EXPECT_TRUE(detector.was_shared(readings(0, 20)));
}

TEST(SharedCoreDetector, TakesNoStrayReadingsForQuiet) {
    SharedCoreDetector detector;
    EXPECT_FALSE(detector.was_shared(readings(1, 19)));
    EXPECT_FALSE(detector.was_shared(readings(5, 0)));
    EXPECT_FALSE(detector.was_shared(readings(0, 20)));
}

TEST(SharedCoreDetector, ReadsAFiniteRatio) {
    const double contention = read_contention();
    EXPECT_TRUE(std::isfinite(contention) && contention > 0) << contention;
}

} // namespace
} // namespace breakeven::measure
