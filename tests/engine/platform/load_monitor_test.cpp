#include <gmock/gmock.h>

#include "engine/platform/load_monitor.h"

namespace breakeven::platform {
namespace {

/// Over one second on 16 processors.
bool is_disturbed(double busy, double idle, double own, int threads) {
    LoadMonitor monitor;
    EXPECT_FALSE(monitor.is_disturbed({.processors = 16}, threads));
    return monitor.is_disturbed({1, busy, idle, own, 16}, threads);
}

TEST(LoadMonitor, FlagsOnlyOtherProgramsThatGetInTheWay) {
    EXPECT_FALSE(is_disturbed(16, 0, 15.9, 16));
    EXPECT_TRUE(is_disturbed(16, 0, 15, 16));
    EXPECT_FALSE(is_disturbed(2, 14, 1, 1));
    EXPECT_TRUE(is_disturbed(9, 7, 1, 1));
    EXPECT_FALSE(is_disturbed(9, 8, 8, 16)) << "timer ticks overcounted";
    EXPECT_FALSE(is_disturbed(0, 0, 8, 16)) << "a container that counts nothing";
}

TEST(LoadMonitor, ForgetsOldLoadAndRunnersThatHaveGone) {
    LoadMonitor monitor;
    monitor.is_disturbed({0, 0, 0, 0, 2, {7}}, 2);
    EXPECT_TRUE(monitor.is_disturbed({1, 2, 0, 1, 2, {7}}, 2));
    EXPECT_FALSE(monitor.is_disturbed({2, 4, 0, 3, 2, {7}}, 2));
    EXPECT_FALSE(monitor.is_disturbed({3, 6, 0, 0, 2, {8}}, 2));
}

} // namespace

} // namespace breakeven::platform
