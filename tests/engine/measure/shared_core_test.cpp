#include "engine/measure/shared_core.h"

#include <gtest/gtest.h>

#include <cmath>

namespace breakeven {
namespace {

std::vector<double> readings(std::size_t quiet, std::size_t crowded) {
    std::vector<double> all(quiet, 1.0);
    all.insert(all.end(), crowded, 1.6);
    return all;
}

TEST(CoreWatch, FlagsACaseOnlyIfMostOfItWasCrowded) {
    CoreWatch watch;
    EXPECT_FALSE(watch.was_shared(readings(20, 0)));
    EXPECT_FALSE(watch.was_shared(readings(12, 8)));
    EXPECT_TRUE(watch.was_shared(readings(8, 12)));
    EXPECT_TRUE(watch.was_shared(readings(0, 3)));
    EXPECT_FALSE(watch.was_shared({}));
}

TEST(CoreWatch, LearnsWhatQuietIsFromALaterSpell) {
    CoreWatch watch;
    EXPECT_FALSE(watch.was_shared(readings(0, 20)));
    EXPECT_TRUE(watch.was_shared(readings(7, 13)));
    EXPECT_TRUE(watch.was_shared(readings(0, 20)));
}

TEST(CoreWatch, TakesNoStrayReadingsForQuiet) {
    CoreWatch watch;
    EXPECT_FALSE(watch.was_shared(readings(1, 19)));
    EXPECT_FALSE(watch.was_shared(readings(5, 0)));
    EXPECT_FALSE(watch.was_shared(readings(0, 20)));
}

TEST(CoreWatch, ReadsAFiniteRatio) {
    const double crowding = read_crowding();
    EXPECT_TRUE(std::isfinite(crowding) && crowding > 0) << crowding;
}

} // namespace
} // namespace breakeven
