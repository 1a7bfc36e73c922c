#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <QApplication>
#include <QDropEvent>
#include <QMenu>
#include <QMimeData>
#include <QTableView>
#include <fstream>
#include <numeric>

#include "app/charts/figure_widget.h"
#include "app/window/widgets/builders.h"
#include "engine/model/units.h"
#include "engine/recording/recording_file.h"
#include "tests/app/window/driver/driver.h"
#include "tests/app/window/driver/synthetic.h"
#include "tests/support/scripted_machine.h"

namespace breakeven::window {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;

class Exploring : public testing::Test {
protected:
    void SetUp() override {
        driver.wait_until_idle();
        driver.open(synthetic_recording({.operation = "gemm"}, 8));
    }

    [[nodiscard]] charts::ChartLine line(const std::string& label, std::size_t chart = 0) const {
        const std::vector<charts::ChartLine> lines = driver.chart().figure().charts.at(chart).lines;
        return lines.at(
            std::ranges::find_if(lines,
                                 [&](const charts::ChartLine& line) { return line.prominent && line.label == label; }) -
            lines.begin());
    }

    [[nodiscard]] double gpu_seconds(Transfer transfer, Index size) const {
        return analysis::at_size(driver.scene().curves().gpu(transfer), size)->total_seconds.median;
    }

    void tick(const QString& label) const {
        auto& menu = driver.find<QMenu>("lines-menu");
        emit menu.aboutToShow();
        const QList<QAction*> actions = menu.findChildren<QAction*>();
        const auto action = std::ranges::find(actions, label, &QAction::text);
        ASSERT_NE(action, actions.end());
        (*action)->trigger();
    }

    test::ScriptedMachine machine;
    Driver driver{machine.folders().runners};
};

TEST_F(Exploring, HoverReadsAndAClickSelects) {
    const QPointF point = driver.chart().frame(0).pixel(line("GPU pinned").points.at(5));
    driver.hover(point + QPointF(3, 2));
    ASSERT_TRUE(driver.chart().readout());
    EXPECT_EQ(driver.chart().readout()->heading, "n = 512");
    EXPECT_THAT(driver.chart().readout()->rows,
                Contains(testing::FieldsAre(charts::ColourRole::pinned, "GPU pinned",
                                            format_seconds(gpu_seconds(Transfer::pinned, 512)))));
    driver.click(point);
    EXPECT_EQ(driver.text("point-title"), "At n = 512, pinned");
    EXPECT_THAT(driver.chart().figure().charts.at(1).title, HasSubstr("pinned"));
    driver.click(QPointF(driver.chart().frame(1).pixel_x(64), driver.chart().frame(1).area.center().y()));
    driver.show_view(charts::View::reuse);
    EXPECT_THAT(driver.chart().figure().charts.at(0).title, HasSubstr("n = 64, pinned"));
    EXPECT_TRUE(driver.chart().figure().charts.at(0).modelled);
}

TEST_F(Exploring, ReuseShowsTheNearestSizeThatHasTheMode) {
    recording::Recording recording = driver.recording();
    std::erase_if(recording.results, [](const Result& result) {
        return result.measured.transfer == Transfer::pageable && result.measured.size < 64;
    });
    driver.open(recording);
    driver.show_view(charts::View::reuse);
    Driver::press(driver.chart(), Qt::Key_Home);
    EXPECT_EQ(driver.text("point-title"), "At n = 16");
    EXPECT_THAT(driver.chart().figure().charts.at(0).title, HasSubstr("n = 64, pageable"));
    EXPECT_FALSE(driver.chart().figure().charts.at(0).lines.empty());
}

TEST_F(Exploring, ArrowKeysSelectInEveryView) {
    Index size = 2048;
    for (const charts::View view : {charts::View::time, charts::View::speedup, charts::View::throughput,
                                    charts::View::roofline, charts::View::reuse}) {
        driver.show_view(view);
        Driver::press(driver.chart(), Qt::Key_Left);
        EXPECT_EQ(driver.text("point-title"), "At n = " + std::to_string(size /= 2) + ", pageable");
    }
    Driver::press(driver.chart(), Qt::Key_Down);
    Driver::press(driver.chart(), Qt::Key_Home);
    Driver::press(driver.chart(), Qt::Key_Left);
    EXPECT_EQ(driver.text("point-title"), "At n = 16, pinned");
}

TEST_F(Exploring, ViewsShowTheResultsFigures) {
    const double gpu = gpu_seconds(Transfer::pageable, 2048);
    const double flop_count = 2 * std::pow(2048, 3);
    const double bytes = 3 * 8 * std::pow(2048, 2);
    const auto stack_height = [&] {
        const charts::ChartBar bar = driver.chart().figure().charts.at(1).bars.back();
        return std::accumulate(bar.parts.begin(), bar.parts.end(), 0.0);
    };
    EXPECT_NEAR(stack_height(), 1, 1e-12);
    driver.choose("breakdown", "Times");
    EXPECT_NEAR(stack_height(), gpu, 1e-12);
    driver.show_view(charts::View::speedup);
    EXPECT_DOUBLE_EQ(line("GPU pageable").points.back().y,
                     driver.scene().curves().cpu_best.back()->total_seconds.median / gpu);
    driver.show_view(charts::View::throughput);
    EXPECT_DOUBLE_EQ(line("GPU pageable").points.back().y, flop_count / gpu);
    driver.choose("rate", "GB/s");
    EXPECT_DOUBLE_EQ(line("GPU pageable").points.back().y, bytes / gpu);
    driver.show_view(charts::View::roofline);
    EXPECT_DOUBLE_EQ(line("GPU pageable").points.back().x, flop_count / bytes);
    EXPECT_EQ(driver.chart().figure().charts.at(0).guides.size(), 4);
}

TEST_F(Exploring, ARooflineOfOneIntensityShowsTheSelectedSize) {
    driver.open(synthetic_recording({.operation = "dot", .size = "1000, 2000, 4000"}));
    driver.show_view(charts::View::roofline);
    Driver::press(driver.chart(), Qt::Key_Left);
    driver.screenshot("synthetic-dot-roofline");
    EXPECT_THAT(line("GPU pinned").points, testing::ElementsAre(testing::Field(&charts::ChartPoint::size, 2000)));
}

TEST_F(Exploring, ZoomMovesBothChartsAndSurvivesASelection) {
    const charts::AxisRange whole = driver.chart().frame(0).x;
    driver.trigger("zoom-in");
    Driver::press(driver.chart(), Qt::Key_Right, Qt::ShiftModifier);
    const charts::AxisRange zoomed = driver.chart().frame(0).x;
    EXPECT_GT(zoomed.low, 2 * whole.low);
    Driver::press(driver.chart(), Qt::Key_Down);
    EXPECT_EQ(driver.chart().frame(0).x, zoomed);
    EXPECT_EQ(driver.chart().frame(1).x, zoomed);
    driver.trigger("zoom-reset");
    EXPECT_EQ(driver.chart().frame(1).x, whole);
}

TEST_F(Exploring, NoZoomIsTooFar) {
    for (const double factor : {1e3, 1e-3}) {
        for (int step = 0; step < 30; ++step) {
            driver.chart().zoom(factor);
            const charts::Frame frame = driver.chart().frame(0);
            ASSERT_GT(frame.x.high / frame.x.low, 1.0001);
            ASSERT_LT(frame.y.high / frame.y.low, 1e30);
        }
    }
}

TEST_F(Exploring, LinesAreATickAway) {
    tick("Eigen");
    tick("OpenBLAS, 8 threads");
    EXPECT_THAT(driver.line_labels(), Not(Contains("Eigen")));
    EXPECT_THAT(driver.line_labels(), Contains("OpenBLAS, 8 threads"));
}

TEST_F(Exploring, ColourIsTheModeAndLineStyleTheSeries) {
    driver.open(synthetic_recording(
        {.operation = "gemm", .precision = "f32,tf32", .transpose = "NN,NT", .transfer = "pageable,overlapped"}));
    driver.choose("series", "tf32, NT (error 3e-04)");
    driver.choose("mode", "Overlapped");
    driver.screenshot("synthetic-many-series");
    const charts::Figure figure = driver.chart().figure();
    ASSERT_EQ(figure.variants.size(), 4);
    for (const charts::ChartLine& drawn : figure.charts.at(0).lines) {
        EXPECT_EQ(drawn.colour_role, line(drawn.label).colour_role);
        EXPECT_EQ(drawn.prominent, drawn.variant == 3);
    }
    tick(qt(figure.variants[0].label));
    EXPECT_EQ(driver.chart().figure().variants.front().variant, 1);
}

TEST_F(Exploring, SeriesOfOneSizeStandSideBySide) {
    driver.open(
        synthetic_recording({.operation = "gemv", .shape = "100000x5000", .precision = "f32,f64", .transpose = "N,T"}));
    driver.screenshot("synthetic-one-size");
    driver.show_view(charts::View::throughput);
    const charts::Chart chart = driver.chart().figure().charts.at(0);
    ASSERT_EQ(chart.x.ticks.size(), 4);
    EXPECT_EQ(chart.x.ticks[3].label, "f64, T");
    EXPECT_EQ(chart.lines.size(), 20);
    driver.click(driver.chart().frame(0).pixel(chart.lines.back().points.at(0)));
    EXPECT_EQ(driver.scene().track, 3);
    EXPECT_EQ(driver.scene().transfer, Transfer::resident);

    driver.open(synthetic_recording({.operation = "gemm", .size = "320"}));
    EXPECT_EQ(driver.chart().figure().charts.at(0).x.ticks.size(), driver.line_labels().size());
}

TEST_F(Exploring, ADoubtfulPointLooksIt) {
    recording::Recording recording = driver.recording();
    recording.results.back().disturbances = {Disturbance::throttling};
    driver.open(recording);
    driver.choose("mode", "Resident");
    EXPECT_TRUE(line("GPU resident").points.back().doubt);
    EXPECT_FALSE(line("GPU resident").points.front().doubt);
    EXPECT_NE(driver.text("point-doubt"), "");
}

TEST_F(Exploring, WhatIfIsLabelledModelled) {
    const double measured = line("CPU, best").points.back().y;
    driver.click("what-if-fold");
    driver.type("what-if-cpu", "2x");
    driver.screenshot("synthetic-what-if");
    EXPECT_EQ(driver.text("badge"), "Modelled");
    EXPECT_NEAR(line("CPU, best").points.back().y / measured, 0.5, 0.01);
    driver.type("what-if-link", "fast");
    EXPECT_NE(driver.text("what-if-link-error"), "");
    driver.click("what-if-reset");
    EXPECT_EQ(driver.text("badge"), "Recorded");
    EXPECT_EQ(line("CPU, best").points.back().y, measured);
}

TEST_F(Exploring, TheTableSortsByValueAndSelects) {
    driver.show_view(charts::View::table);
    auto& table = driver.find<QTableView>("table");
    ASSERT_EQ(table.model()->rowCount(), driver.recording().results.size());
    table.sortByColumn(3, Qt::DescendingOrder);
    EXPECT_EQ(table.model()->index(0, 3).data(),
              qt(format_seconds(driver.scene().curves().cpu_reference.back()->total_seconds.median)));
    table.selectRow(table.model()->rowCount() - 1);
    EXPECT_EQ(driver.scene().size, 16);
}

TEST_F(Exploring, DroppedRecordingsAreOverlaidWithTheirRatio) {
    recording::Recording slower = driver.recording();
    for (Result& result : slower.results) {
        std::ranges::for_each(result.sample_seconds, [](double& seconds) { seconds *= 2; });
        result.total_seconds = {2 * result.total_seconds.median, 2 * result.total_seconds.low,
                                2 * result.total_seconds.high};
    }
    recording::save_recording(driver.path("slower.breakeven"), slower);
    QMimeData files;
    files.setUrls({QUrl::fromLocalFile(qt(driver.path("run.breakeven"))),
                   QUrl::fromLocalFile(qt(driver.path("slower.breakeven")))});
    QDragEnterEvent enter({}, Qt::CopyAction, &files, Qt::LeftButton, {});
    QDropEvent drop({}, Qt::CopyAction, &files, Qt::LeftButton, {});
    QApplication::sendEvent(&driver.window(), &enter);
    QApplication::sendEvent(&driver.window(), &drop);
    driver.screenshot("synthetic-compare");
    EXPECT_NEAR(line("GPU pinned", 1).points.front().y, 2, 1e-6);
    EXPECT_EQ(driver.text("point-baseline"), "Against slower, at n = 2048: GPU 2× faster, CPU 2× faster.");
    driver.window().close();
    EXPECT_EQ(Preferences::load().recent_files.size(), 2);
}

TEST_F(Exploring, AFileThatIsNoRecordingLosesNothing) {
    std::ofstream(driver.path("notes.breakeven")) << "hello\n";
    driver.answer_file_dialog(driver.path("notes.breakeven"));
    driver.trigger("open");
    EXPECT_THAT(driver.text("notice"), HasSubstr("notes.breakeven"));
    EXPECT_EQ(driver.window().workspace().current()->name, "run");
}

TEST_F(Exploring, ARecordingWithoutResultsOpensInEveryView) {
    recording::Recording recording = driver.recording();
    recording.results.clear();
    driver.open(recording);
    for (const charts::View view : {charts::View::time, charts::View::speedup, charts::View::throughput,
                                    charts::View::roofline, charts::View::reuse, charts::View::compare}) {
        driver.show_view(view);
        driver.hover({300, 200});
        Driver::press(driver.chart(), Qt::Key_Left);
        EXPECT_NE(driver.chart().figure().charts.at(0).absence, "");
        EXPECT_FALSE(driver.chart().readout());
    }
}

} // namespace
} // namespace breakeven::window
