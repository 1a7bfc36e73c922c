// What a default run and a quick one leave out, and that their answers stay those of the whole range.
#include <gmock/gmock.h>

#include "engine/analysis/verdict/verdict.h"
#include "engine/comparison/lost_times.h"
#include "engine/recording/two_machines.h"
#include "engine/report/explain.h"
#include "engine/report/outline.h"
#include "engine/report/point/point_words.h"
#include "engine/schedule/dropping.h"
#include "engine/schedule/size_search.h"
#include "tests/support/builtin.h"
#include "tests/support/made_up.h"
#include "tests/support/watched_engine.h"

namespace breakeven::schedule {
namespace {

recording::Recording run_with(Coverage coverage, const input::TypedPlan& typed, const test::ScriptedMachine& machine) {
    Plan plan = input::parse_plan(typed);
    plan.coverage = coverage;
    test::WatchedEngine engine(machine);
    engine->add({protocol::Job::run, plan}, {});
    return engine.wait().recording;
}

void expect_the_same_best_on_the_cpu(const analysis::Curves& part, const analysis::Curves& whole) {
    for (const Result* best : part.cpu_best) {
        if (const Result* of_whole = analysis::at_size(whole.cpu_best, best->measured.size)) {
            EXPECT_NEAR(best->total_seconds.median / of_whole->total_seconds.median, 1, 0.05)
                << describe(best->measured);
        }
    }
}

TEST(Coverage, IsAdaptiveOnlyForTheDefaultSizesAndRivals) {
    EXPECT_EQ(input::parse_plan({.operation = "gemm"}).coverage, Coverage::adaptive);
    EXPECT_EQ(input::parse_plan({.operation = "gemm", .size = "16..64"}).coverage, Coverage::whole);
    EXPECT_EQ(input::parse_plan({.operation = "gemm", .size = "16..2048"}).coverage, Coverage::whole);
    EXPECT_EQ(input::parse_plan({.operation = "gemm", .threads = "2"}).coverage, Coverage::whole);
    EXPECT_EQ(input::parse_plan({.operation = "gemm", .implementation = "eigen"}).coverage, Coverage::whole);
    EXPECT_EQ(input::parse_plan({.operation = "gemm", .size = "16..64", .quick = true}).coverage, Coverage::quick);
}

class CoverageOf : public testing::TestWithParam<std::tuple<std::string, test::Hardware>> {
protected:
    const input::TypedPlan typed{.operation = std::get<0>(GetParam())};
    const test::ScriptedMachine machine{{.hardware = std::get<1>(GetParam())}};
    const recording::Recording whole_run = run_with(Coverage::whole, typed, machine);
    const analysis::Curves whole = analysis::curves_of(whole_run).at(0);
};

TEST_P(CoverageOf, AnAdaptiveRunHasFewerCasesAndGivesTheSameAnswer) {
    const recording::Recording recording = run_with(Coverage::adaptive, typed, machine);
    const analysis::Curves curves = analysis::curves_of(recording).at(0);
    EXPECT_LT(recording.results.size(), whole_run.results.size());
    EXPECT_EQ(curves.sizes.front(), whole.sizes.front());
    expect_the_same_best_on_the_cpu(curves, whole);
    for (const analysis::Verdict& expected : analysis::verdicts_of(whole)) {
        const analysis::Verdict verdict = analysis::verdict_of(curves, expected.transfer);
        ASSERT_EQ(name_of(verdict.outcome), name_of(expected.outcome));
        if (const std::optional<analysis::Crossing> found = verdict.crossover()) {
            EXPECT_TRUE(found->holds(expected.crossover()->size));
            // Only the fast machine has the time to place each crossing as well as the whole range does.
            if (std::get<1>(GetParam()) == test::Hardware::data_centre) {
                EXPECT_NEAR(found->size / expected.crossover()->size, 1, 0.1);
            }
        }
    }
}

TEST_P(CoverageOf, AQuickRunsIntervalHoldsTheCrossoverOrItsSizesEndBeforeThat) {
    const recording::Recording recording = run_with(Coverage::quick, typed, machine);
    const analysis::Curves curves = analysis::curves_of(recording).at(0);
    EXPECT_LT(recording.results.size(), whole_run.results.size());

    expect_the_same_best_on_the_cpu(curves, whole);
    for (const analysis::Verdict& expected : analysis::verdicts_of(whole)) {
        const analysis::Verdict verdict = analysis::verdict_of(curves, expected.transfer);
        ASSERT_TRUE(verdict.has_answer());
        ASSERT_TRUE(expected.crossover() || !verdict.crossover());
        if (verdict.crossover()) {
            EXPECT_LE(verdict.crossover()->low, expected.crossover()->size);
            EXPECT_GE(verdict.crossover()->high, expected.crossover()->size);
        } else if (expected.crossover()) {
            EXPECT_LE(curves.sizes.back(), expected.crossover()->high);
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Scripted, CoverageOf,
                         testing::Combine(testing::Values("gemm", "solve", "dot", "svd"),
                                          testing::Values(test::Hardware::data_centre, test::Hardware::laptop)));

TEST(Coverage, AQuickRunWithoutAGpuHasEveryDoubling) {
    const test::ScriptedMachine machine({.hardware = test::Hardware::no_gpu});
    const recording::Recording recording = run_with(Coverage::quick, {.operation = "gemm", .size = "16..128"}, machine);
    std::vector<Index> order;
    std::ranges::transform(recording.results, std::back_inserter(order),
                           [](const Result& one) { return one.measured.size; });
    order.erase(std::ranges::unique(order).begin(), order.end());
    EXPECT_THAT(order, testing::ElementsAre(16, 32, 64, 128));
}

TEST(Coverage, AQuickRunOfSlowSizesStillHasAnAnswer) {
    const test::ScriptedMachine machine;
    const recording::Recording recording =
        run_with(Coverage::quick, {.operation = "gemm", .size = "4096..32768"}, machine);
    EXPECT_THAT(analysis::curves_of(recording).at(0).sizes, testing::ElementsAre(4096, 6144, 8192));
}

TEST(Coverage, AQuickRunHasEnoughSizesForAVerdictInEveryMode) {
    for (const test::Hardware hardware : {test::Hardware::data_centre, test::Hardware::laptop}) {
        const test::ScriptedMachine machine({.hardware = hardware});
        for (const std::string size : {"16..2048", "32..8192", "64..4096", "96..4096", "128..8192"}) {
            const recording::Recording recording =
                run_with(Coverage::quick, {.operation = "gemm", .size = size}, machine);
            for (const analysis::Verdict& verdict : analysis::verdicts_of(analysis::curves_of(recording).at(0))) {
                EXPECT_GE(verdict.ratios.size(), 3U) << size << ' ' << name_of(verdict.transfer);
            }
        }
    }
}

TEST(Coverage, ADefaultRunLeavesOutTheSizesAndThreadCountsThatCostMost) {
    const test::ScriptedMachine machine;
    const auto seconds_of_calls = [&](Coverage coverage, const std::string& operation) {
        double seconds = 0;
        for (const Result& result : run_with(coverage, {.operation = operation}, machine).results) {
            seconds += result.total_seconds.median;
        }
        return seconds;
    };
    for (const std::string operation : {"axpy", "intensity", "svd"}) {
        EXPECT_LT(seconds_of_calls(Coverage::adaptive, operation), seconds_of_calls(Coverage::whole, operation) / 2)
            << operation;
    }
}

TEST(Coverage, ASizeThatNarrowsTheResidentCrossingHasNoCopiesUnlessTheRangeWasTyped) {
    const test::ScriptedMachine machine;
    const recording::Recording adaptive_run = run_with(Coverage::adaptive, {.operation = "dot"}, machine);
    const analysis::Curves adaptive = analysis::curves_of(adaptive_run).at(0);
    ASSERT_LT(adaptive.gpu(Transfer::pinned).size(), adaptive.sizes.size());
    EXPECT_EQ(adaptive.gpu(Transfer::pageable).back()->measured.size, adaptive.sizes.back());
    EXPECT_EQ(adaptive.gpu(Transfer::resident).size(), adaptive.sizes.size());
    for (const Result* pageable : adaptive.gpu(Transfer::pageable)) {
        EXPECT_TRUE(analysis::at_size(adaptive.gpu(Transfer::pinned), pageable->measured.size));
    }
    const Index narrowing = *std::ranges::find_if(
        adaptive.sizes, [&](Index size) { return analysis::at_size(adaptive.gpu(Transfer::pinned), size) == nullptr; });
    EXPECT_THAT(report::point_report(adaptive, Transfer::pageable, narrowing).times,
                testing::EndsWith("; at this size the GPU has a time only for resident"));
    EXPECT_THAT(report::to_text(report::blocks_at(adaptive, narrowing)),
                testing::StartsWith("This size has no time for pageable or pinned."));
    std::set<Case> cases;
    for (const Result& result : adaptive_run.results) {
        EXPECT_TRUE(cases.insert(result.measured).second) << describe(result.measured);
    }

    const recording::Recording whole_run = run_with(Coverage::whole, {.operation = "dot"}, machine);
    const analysis::Curves whole = analysis::curves_of(whole_run).at(0);
    EXPECT_EQ(whole.gpu(Transfer::pageable).size(), whole.sizes.size());
}

TEST(Coverage, OnlyAnAdaptiveRunGoesPastARangeThatEndsLevel) {
    const test::ScriptedMachine machine;
    const auto pageable_verdict = [](const recording::Recording& recording) {
        return analysis::verdict_of(analysis::curves_of(recording).at(0), Transfer::pageable);
    };
    const recording::Recording far = run_with(Coverage::whole, {.operation = "gemm"}, machine);
    const auto crossover = static_cast<Index>(pageable_verdict(far).crossover().value().size);
    const input::TypedPlan typed{.operation = "gemm", .size = fmt::format("16..{}", crossover)};

    const recording::Recording adaptive = run_with(Coverage::adaptive, typed, machine);
    EXPECT_TRUE(pageable_verdict(adaptive).crossover().value().holds(static_cast<double>(crossover)));
    for (const Coverage coverage : {Coverage::whole, Coverage::quick}) {
        const recording::Recording recording = run_with(coverage, typed, machine);
        EXPECT_EQ(analysis::curves_of(recording).at(0).sizes.back(), crossover);
    }
}

TEST(Coverage, ALevelRangeGoesOnToALargerSizeIfThatEndsInTime) {
    for (const Index last : {1, 2, 3, 5, 96}) {
        const Series series = made_up::series("gemm");
        recording::Recording level{.machine = made_up::server().machine};
        made_up::plan(level, series, SizeRange{1, last});
        level.results = {made_up::on_cpu(series, last, 1e-4),
                         made_up::on_gpu(series, last, Transfer::pageable, {.kernel = 1e-4})};
        const SizeSearch search(analysis::curves_of(level), {1, last}, last);
        const auto seconds_for = [](const analysis::WantedSize&) { return 0.1; };
        EXPECT_GT(search.next(seconds_for, 0, {1, 1}, /*may_pass_range=*/true).value().size, last);
        EXPECT_FALSE(search.next(seconds_for, 0, {1, 1}, /*may_pass_range=*/false));
        EXPECT_FALSE(search.next(seconds_for, 0.95, {1, 1}, /*may_pass_range=*/true));
    }
}

TEST(Coverage, SizesThatFinishTheAnswerLeaveSomeTimeToNarrowItsCrossing) {
    const recording::Recording recording = made_up::with_speedups({{128, 0.2}, {192, 0.5}, {256, 2}, {384, 5}});
    const SizeSearch search(analysis::curves_of(recording), {128, 384}, 384);
    const Plan plan = input::parse_plan({.operation = "gemm"});
    const auto next_at = [&](double spent_seconds, double full_worth_seconds) {
        return search.next([](const analysis::WantedSize&) { return 0.05; }, spent_seconds,
                           deadlines_of(plan, {.before_search = 1, .full_worth = full_worth_seconds}),
                           /*may_pass_range=*/true);
    };
    EXPECT_FALSE(next_at(3, 1));
    EXPECT_EQ(next_at(3, 3).value().size, 224);
    EXPECT_FALSE(next_at(3.6, 3));
    EXPECT_FALSE(next_at(4, 4)); // Starting and the last pass take the rest of 5 s.
}

TEST(Coverage, AWideGapAfterASmallLeadOfTheGpuIsWantedInFull) {
    // Speed-ups of inverse on an H200, where the CPU was level again from 320 to 512.
    const recording::Recording recording = made_up::with_speedups({{256, 1.26}, {1024, 1.9}});
    EXPECT_THAT(analysis::sizes_wanted_in_gaps(analysis::curves_of(recording).at(0)),
                testing::Contains(testing::FieldsAre(512, 1, Transfer::pageable)));
}

TEST(Coverage, TwoDefaultRunsThatChoseOtherSizesLoseNoTimes) {
    const test::ScriptedMachine fast;
    for (const std::string operation : {"inverse", "axpy"}) {
        const recording::Recording full = run_with(Coverage::adaptive, {.operation = operation}, fast);
        recording::Recording shorter = full;
        const Index largest = analysis::curves_of(full).at(0).sizes.back();
        std::erase_if(shorter.results, [&](const Result& result) {
            const Case& measured = result.measured;
            return measured.size == largest ||
                   (measured.implementation == "tuned" && measured.transfer == Transfer::pinned);
        });
        EXPECT_THAT(comparison::lost_times_between(full, shorter), testing::IsEmpty()) << operation;
        std::erase_if(shorter.results,
                      [](const Result& result) { return result.measured.transfer == Transfer::pinned; });
        EXPECT_THAT(comparison::lost_times_between(full, shorter), testing::Not(testing::IsEmpty())) << operation;
    }
}

TEST(Coverage, AnotherCpuIsMeasuredAtTheSizesPastTheRangeToo) {
    recording::Recording recorded{.plan = input::parse_plan({.operation = "gemm"})};
    const Series series = recorded.plan.studies.front().series().front();
    for (const Index size : {16, 4096}) {
        recorded.results.push_back(made_up::on_gpu(series, size, Transfer::pageable, {.kernel = 1e-4}));
    }
    EXPECT_THAT(recording::cpu_plan_of(recorded).studies.front().planned_sizes(), testing::ElementsAre(16, 4096));
}

TEST(Coverage, AtEachSizeTheLastLeaderIsMeasuredBeforeALibraryThatWasDroppedLongAgo) {
    predict::History history({.cpu = {.threads = 16}}, {});
    const auto lu = [](const char* implementation, Index size) {
        return Case{made_up::series("lu"), size, Device::cpu, implementation_named(implementation), {}, 16};
    };
    // Times on a Xeon, where Eigen then took 338 ms at 3072 and MKL 47 ms.
    history.add(lu("eigen", 256), 1.66e-3);
    history.add(lu("mkl", 256), 0.62e-3);
    history.add(lu("mkl", 2048), 18.9e-3);
    std::vector<Candidate> candidates{{lu("eigen", 3072)}, {lu("mkl", 3072)}};
    put_likely_winners_first(candidates, history);
    EXPECT_EQ(candidates.front().to_measure.implementation->id, "mkl");
}

TEST(Coverage, AnAdaptiveRunGoesOnPastASizeThatFails) {
    const test::ScriptedMachine machine({.faults = {{test::FaultKind::wrong_result, Device::gpu, 64}}});
    const recording::Recording recording = run_with(Coverage::adaptive, {.operation = "gemm"}, machine);
    EXPECT_TRUE(analysis::verdict_of(analysis::curves_of(recording).at(0), Transfer::pageable).crossover());
}

} // namespace
} // namespace breakeven::schedule
