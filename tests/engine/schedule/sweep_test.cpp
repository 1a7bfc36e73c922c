#include <gmock/gmock.h>

#include <set>

#include "engine/analysis/curves.h"
#include "engine/operations/operation.h"
#include "engine/recording/json_lines.h"
#include "engine/recording/recording_file.h"
#include "engine/schedule/scoreboard.h"
#include "tests/support/builtin.h"
#include "tests/support/watched_engine.h"

namespace breakeven::schedule {
namespace {

using namespace test;
using testing::ElementsAre;
using testing::HasSubstr;

/// Such as "cpu eigen", with the status unless it is ok.
std::set<std::string> measured_names(const JobEvents& events) {
    std::set<std::string> names;
    for (const Result& result : events.recording.results) {
        names.insert(std::string(name_of(result.measured.device)) + " " + result.measured.implementation->id +
                     (result.ok() ? "" : " " + std::string(name_of(result.status))));
    }
    return names;
}

void expect_each_case_once(const JobEvents& events) {
    std::set<Case> cases;
    for (const Result& result : events.recording.results) {
        EXPECT_TRUE(cases.insert(result.measured).second) << result.measured.size;
    }
}

TEST(Sweep, GoesOverTheWholeRangeInLongStepsFirst) {
    const JobEvents events = run_on({}, {.operation = "gemm", .size = "16..4096"});
    EXPECT_EQ(events.finished.ending, protocol::Ending::done);
    expect_each_case_once(events);
    std::vector<Index> order;
    for (const Result& result :
         events.where([](const Result& one) { return one.measured.transfer == Transfer::pinned; })) {
        order.push_back(result.measured.size);
    }
    ASSERT_GT(order.size(), 15U);
    EXPECT_THAT(order, testing::IsSupersetOf(events.recording.plan.studies.front().planned_sizes()));
    order.resize(4);
    EXPECT_THAT(order, ElementsAre(16, 64, 256, 1024));

    const analysis::Curves curves = analysis::curves_of(events.recording).at(0);
    EXPECT_EQ(curves.cpu_reference.size(), curves.sizes.size());
    for (const Transfer transfer : {Transfer::pageable, Transfer::pinned, Transfer::resident}) {
        EXPECT_EQ(curves.gpu(transfer).size(), curves.sizes.size());
    }
    for (const Result* eigen : curves.cpu_reference) {
        EXPECT_EQ(eigen->measured.threads, 16);
    }
}

TEST(Sweep, ProgressNeverGoesBack) {
    const JobEvents events = run_on({}, {.operation = "solve", .size = "16..64"});
    double fraction = 0;
    for (const protocol::Progress& progress : events.progress) {
        EXPECT_GE(progress.fraction.value_or(fraction), fraction);
        EXPECT_GE(progress.seconds_left.value_or(0), 0);
        fraction = progress.fraction.value_or(fraction);
    }
    EXPECT_GT(fraction, 0);
    EXPECT_LT(fraction, 1);
    EXPECT_THAT(events.progress.back().activity, HasSubstr("solve f64 N at "));
}

TEST(Sweep, AListIsNeverRefined) {
    const JobEvents events = run_on({}, {.operation = "gemm", .size = "16,320,2048"});
    EXPECT_THAT(analysis::curves_of(events.recording).at(0).sizes, ElementsAre(16, 320, 2048));
}

TEST(Sweep, DroppingSavesCasesAndNeverCostsTheCpuItsBest) {
    for (const auto& [hardware, threads] : {std::pair{Hardware::data_centre, "1,4,16"}, {Hardware::laptop, "1,2,4"}}) {
        const ScriptedMachine machine({.hardware = hardware});
        WatchedEngine engine(machine);
        std::size_t searched_cases = 0;
        std::size_t all_cases = 0;
        for (const Shared<Operation>& operation : builtin_operations()) {
            input::TypedPlan typed{.operation = operation->id, .device = "cpu"};
            const JobEvents searched = engine.run(typed);
            typed.threads = threads;
            const JobEvents complete = engine.run(typed);
            const analysis::Curve found = analysis::curves_of(searched.recording).at(0).cpu_best;
            const analysis::Curve best = analysis::curves_of(complete.recording).at(0).cpu_best;
            ASSERT_EQ(found.size(), best.size());
            for (std::size_t index = 0; index < best.size(); ++index) {
                EXPECT_EQ(found[index]->total_seconds.median, best[index]->total_seconds.median)
                    << operation->id << " at " << best[index]->measured.size;
            }
            searched_cases += searched.recording.results.size();
            all_cases += complete.recording.results.size();
        }
        EXPECT_LT(searched_cases, all_cases * 9 / 10);
    }
}

TEST(Sweep, WhatWasAskedForIsNeverDropped) {
    const JobEvents all = run_on({}, {.operation = "gemm", .device = "cpu", .implementation = "all"});
    EXPECT_EQ(all.where([](const Result& one) { return one.measured.implementation == "naive"; }).size(), 15U);
    const JobEvents scaling = run_on({}, {.operation = "gemm", .device = "cpu", .threads = "1,2,16"});
    EXPECT_EQ(scaling.recording.results.size(), 15U * 2 * 3);
}

TEST(Sweep, NothingIsDroppedForALeaderThatFails) {
    const JobEvents events = run_on({.faults = {{FaultKind::wrong_result, Device::cpu, 24, "openblas"}}},
                                    {.operation = "gemm", .size = "16..64", .device = "cpu"});
    const JobEvents every_count = run_on(
        {}, {.operation = "gemm", .size = "24", .device = "cpu", .implementation = "eigen", .threads = "1,4,16"});
    EXPECT_TRUE(*analysis::at_size(analysis::curves_of(events.recording).at(0).cpu_best, 24) ==
                *analysis::curves_of(every_count.recording).at(0).cpu_best.at(0));
}

TEST(Sweep, TriesASurprisinglySlowCaseAgainOnEitherDevice) {
    const input::TypedPlan typed{.operation = "gemm", .size = "256,320", .transfer = "pinned", .threads = "16"};
    const JobEvents calm = run_on({}, typed);
    const JobEvents disturbed = run_on(
        {.faults = {{FaultKind::disturbed_once, Device::cpu, 320}, {FaultKind::disturbed_once, Device::gpu, 320}}},
        typed);
    ASSERT_EQ(disturbed.recording.results.size(), 6U);
    for (std::size_t index = 0; index < 6; ++index) {
        EXPECT_EQ(disturbed.recording.results[index].total_seconds.median,
                  calm.recording.results.at(index).total_seconds.median);
    }
}

TEST(Sweep, WaitsBrieflyForAQuietCoreWhereThatCouldChangeTheCpusBest) {
    input::TypedPlan typed{
        .operation = "gemm", .size = "400", .device = "cpu", .implementation = "openblas", .threads = "1"};
    const auto last_result = [&](std::vector<Fault> faults) {
        return run_on({.faults = std::move(faults)}, typed).recording.results.back();
    };
    EXPECT_EQ(last_result({{FaultKind::shared_twice}}).total_seconds, last_result({}).total_seconds);
    EXPECT_TRUE(last_result({{FaultKind::shared_always}}).had(Disturbance::shared_core));

    typed.threads = "16,1";
    EXPECT_TRUE(last_result({{FaultKind::shared_twice}}).had(Disturbance::shared_core)) << "far behind anyway";
}

TEST(Sweep, ANameSpeaksOnlyForTheDevicesThatHaveIt) {
    const ScriptedMachine machine;
    WatchedEngine engine(machine);
    const auto candidates = [&](const char* implementation, const char* device = "") {
        return measured_names(
            engine.run({.operation = "gemm", .size = "32", .device = device, .implementation = implementation}));
    };
    EXPECT_THAT(candidates(""), ElementsAre("cpu eigen", "cpu openblas", "gpu cublas"));
    EXPECT_THAT(candidates("tiled"), ElementsAre("cpu eigen", "cpu openblas", "gpu tiled"));
    EXPECT_THAT(candidates("openblas"), ElementsAre("cpu openblas", "gpu cublas"));
    EXPECT_THAT(candidates("naive"), ElementsAre("cpu naive", "gpu naive"));
    EXPECT_THAT(candidates("tiled,eigen", "gpu"), ElementsAre("gpu eigen skipped", "gpu tiled"));
    EXPECT_THAT(candidates("looped,eigen"), ElementsAre("cpu eigen", "gpu looped skipped"));
    EXPECT_THAT(candidates("cusolver,eigen"), ElementsAre("cpu eigen", "gpu cublas", "gpu cusolver skipped"));
    EXPECT_THAT(candidates("all"),
                ElementsAre("cpu eigen", "cpu naive", "cpu openblas", "gpu cublas", "gpu naive", "gpu tiled"));
}

TEST(Sweep, SaysWhenAnImplementationCannotUseTheThreads) {
    const JobEvents events =
        run_on({}, {.operation = "dot", .size = "1k", .device = "cpu", .implementation = "eigen", .threads = "1,2"});
    EXPECT_EQ(events.recording.results.size(), 2U);
    EXPECT_THAT(events.untimed().at(0).message, HasSubstr("one thread"));
}

TEST(Sweep, Tf32SharesTheCpuResultsOfF32) {
    const JobEvents events =
        run_on({}, {.operation = "gemm", .size = "16..256", .precision = "f32,tf32", .cold = true});
    expect_each_case_once(events);
    for (const Result& result : events.recording.results) {
        EXPECT_TRUE(result.measured.cold);
        EXPECT_TRUE(result.measured.device == Device::gpu || result.measured.series.precision == catalogue::f32);
    }
    for (const analysis::Curves& curves : analysis::curves_of(events.recording)) {
        EXPECT_EQ(curves.gpu(Transfer::pinned).size(), curves.cpu_best.size());
    }
}

TEST(Sweep, SkipsWhatWouldPassTheLimitUntilItIsRaised) {
    input::TypedPlan typed{.operation = "gemm", .size = "256..8192", .device = "cpu", .implementation = "naive"};
    const JobEvents events = run_on({}, typed);
    ASSERT_FALSE(events.untimed().empty());
    for (const Result& result : events.recording.results) {
        // By the scripted model, 4 calls take 56 s at 2200.
        EXPECT_EQ(result.ok(), result.measured.size < 2200) << result.measured.size;
    }
    EXPECT_THAT(events.untimed().at(0).message, HasSubstr("--case-limit"));
    typed.case_limit = "2 h";
    const JobEvents raised = run_on({}, typed);
    EXPECT_TRUE(raised.untimed().empty());
    EXPECT_THAT(raised.warnings, HasSubstr("at 8192, CPU, naive, 1 thread is predicted to take"));
}

TEST(Sweep, SkipsWhatCannotFitAndGivesItsSize) {
    const JobEvents events = run_on({.hardware = Hardware::laptop}, {.operation = "gemv", .size = "64,20000,2^40"});
    EXPECT_EQ(events.finished.ending, protocol::Ending::done);
    for (const Result& result : events.recording.results) {
        const bool fits = result.measured.size <= (result.measured.device == Device::cpu ? 20000 : 64);
        EXPECT_EQ(result.status, fits ? Status::ok : Status::skipped);
        if (!fits) {
            EXPECT_THAT(result.message, HasSubstr(result.measured.size == 20000 ? "3.2 GB" : "EB"));
        }
    }
}

TEST(Sweep, KeepsCallsShortOnAGpuWithAWatchdog) {
    const input::TypedPlan typed{.operation = "gemm", .size = "1024..6144", .transfer = "resident", .device = "gpu"};
    const JobEvents events = run_on({.hardware = Hardware::laptop}, typed);
    ASSERT_EQ(events.untimed().size(), 2U);
    EXPECT_THAT(events.untimed()[0].message, HasSubstr("watchdog"));
    for (const Result& result : events.recording.results) {
        EXPECT_LT(result.total_seconds.median, 1);
    }
}

TEST(Sweep, ForeseesALoopOverABatch) {
    input::TypedPlan typed{
        .operation = "qr", .shape = "3x3", .batch = "270000", .transfer = "resident", .device = "gpu"};
    const JobEvents warned = run_on({}, typed);
    EXPECT_THAT(warned.warnings, HasSubstr("cuSOLVER, resident is predicted to take"));
    ASSERT_EQ(warned.recording.results.size(), 1U);
    EXPECT_TRUE(warned.recording.results[0].ok());

    typed = {
        .operation = "solve", .shape = "2x1", .batch = "1e7", .device = "gpu", .implementation = "looped,cusolver"};
    EXPECT_THAT(measured_names(run_on({}, typed)), ElementsAre("gpu cusolver", "gpu looped skipped"));
}

TEST(Sweep, ItsHeaderDescribesWhatEveryResultUses) {
    const recording::Recording recording =
        run_on({}, {.operation = "gemm", .size = "16", .implementation = "all,cusolver"}).recording;
    EXPECT_TRUE(recording::catalogue_of(recording) == recording.catalogue);
    for (const Result& result : recording.results) {
        EXPECT_EQ(result.work.flop_count, 2 * 16 * 16 * 16);
    }
}

TEST(Sweep, RefusesAnOperationThatOnlyARecordingDescribes) {
    const ScriptedMachine machine;
    WatchedEngine engine(machine);
    engine->add({protocol::Job::run,
                 recording::read_recording("tests/engine/recording/unknown-operation.breakeven").recording.plan});
    const protocol::Finished finished = engine.wait().finished;
    EXPECT_EQ(finished.ending, protocol::Ending::failed);
    EXPECT_THAT(finished.reason, HasSubstr(R"(cannot measure "heat")"));
}

TEST(Sweep, TheScoreboardHasEveryOperation) {
    const ScriptedMachine machine({.hardware = Hardware::no_gpu});
    WatchedEngine engine(machine);
    engine->add({protocol::Job::run, scoreboard_plan()});
    const JobEvents events = engine.wait();
    const std::vector<analysis::Curves> all = analysis::curves_of(events.recording);
    EXPECT_EQ(all.size(), builtin_operations().size());
    for (const analysis::Curves& curves : all) {
        EXPECT_GE(curves.cpu_best.size(), 9U) << curves.series.operation;
    }
}

} // namespace
} // namespace breakeven::schedule
