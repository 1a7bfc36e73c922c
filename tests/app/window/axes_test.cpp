#include "app/charts/axes.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <QFontMetrics>
#include <cmath>
#include <random>

#include "app/charts/labels.h"
#include "tests/app/window/driver/driver.h"

namespace breakeven::window {
namespace {

using testing::ElementsAre;

std::vector<std::string> labels(charts::Unit unit, charts::AxisRange range, int most, bool logarithmic = true) {
    std::vector<std::string> texts;
    for (const charts::Tick& tick : charts::ticks_for({.unit = unit, .logarithmic = logarithmic}, range, most)) {
        texts.push_back(tick.label);
    }
    return texts;
}

TEST(Ticks, AreRoundAndCarryTheirUnit) {
    EXPECT_THAT(labels(charts::Unit::size, {14, 300}, 10), ElementsAre("16", "32", "64", "128", "256"));
    EXPECT_THAT(labels(charts::Unit::size, {1000, 4e7}, 6), ElementsAre("4096", "32Ki", "256Ki", "2Mi", "16Mi"));
    EXPECT_THAT(labels(charts::Unit::size, {310, 510}, 10), ElementsAre("350", "400", "450", "500"));
    EXPECT_THAT(labels(charts::Unit::seconds, {5e-7, 2e-3}, 8), ElementsAre("1 µs", "10 µs", "100 µs", "1 ms"));
    EXPECT_THAT(labels(charts::Unit::ratio, {0.4, 6}, 8), ElementsAre("0.5×", "1×", "2×", "5×"));
    EXPECT_THAT(labels(charts::Unit::seconds, {0, 0.0042}, 4, false), ElementsAre("0", "2 ms", "4 ms"));
}

TEST(Ticks, FitTheirRangeAtAnyZoom) {
    std::mt19937 random(1);
    std::uniform_real_distribution<double> exponent(-9, 12);
    for (int trial = 0; trial < 500; ++trial) {
        const double low = std::pow(10, exponent(random));
        const charts::AxisRange range{low, low * (1.02 + std::pow(10, exponent(random)))};
        const std::vector<charts::Tick> ticks =
            charts::ticks_for({.unit = trial % 2 == 0 ? charts::Unit::size : charts::Unit::seconds}, range, 8);
        EXPECT_LE(ticks.size(), 8);
        EXPECT_TRUE(trial % 2 == 0 || !ticks.empty());
        for (const charts::Tick& tick : ticks) {
            EXPECT_TRUE((charts::AxisRange{range.low * 0.999, range.high * 1.001}).holds(tick.value));
        }
    }
}

TEST(Clipping, KeepsOnlyWhatIsInside) {
    const std::vector<charts::ChartPoint> clipped =
        charts::clip_line({}, {1, 1e4}, {1, 10}, {{0.1, 1}, {1, 1}, {100, 100}, {1e4, 1}});
    ASSERT_EQ(clipped.size(), 6);
    EXPECT_NEAR(clipped[2].x, 10, 1e-9);
    EXPECT_TRUE(std::isnan(clipped[3].y));
    EXPECT_NEAR(clipped[4].x, 1000, 1e-6);
    EXPECT_NEAR(clipped[4].y, 10, 1e-9);
    EXPECT_TRUE(charts::clip_line({}, {1, 10}, {1, 10}, {{1, 20}, {10, 20}}).empty());
}

TEST(LineLabels, MoveApartWithinTheChart) {
    EXPECT_THAT(charts::spread_apart({10, 12, 98, 99}, 15, {0, 100}), ElementsAre(10, 25, 85, 100));
    EXPECT_THAT(charts::spread_apart({5, 5, 5}, 15, {0, 10}), ElementsAre(0, 5, 10));
}

TEST(ChartTitle, GivesWayToItsBriefFormBeforeItIsCut) {
    start_application();
    const charts::Chart chart{.title = "Where the GPU's time goes", .brief_title = "GPU time"};
    const QFontMetrics metrics(charts::font_of(13));
    const int whole = metrics.horizontalAdvance(charts::printable(chart.title));
    EXPECT_EQ(charts::fitting_title(chart, metrics, whole + 1).toStdString(), chart.title);
    EXPECT_EQ(charts::fitting_title(chart, metrics, whole - 1).toStdString(), chart.brief_title);
}

} // namespace
} // namespace breakeven::window
