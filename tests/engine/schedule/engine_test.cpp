#include <gmock/gmock.h>

#include <thread>

#include "engine/platform/write_file.h"
#include "engine/schedule/scoreboard.h"
#include "tests/support/waiting.h"
#include "tests/support/watched_engine.h"

namespace breakeven::schedule {
namespace {

using namespace test;
using testing::HasSubstr;

const input::TypedPlan small_run{
    .operation = "gemm", .size = "16,32,64", .implementation = "eigen,cublas", .threads = "1"};

template <class Kind>
auto count_of(const ScriptedMachine& machine) {
    return std::ranges::count_if(machine.requests(),
                                 [](const auto& heard) { return std::holds_alternative<Kind>(heard.request); });
}

TEST(Engine, KeepsItsRunnersBetweenJobsAndLeavesNoneBehind) {
    const ScriptedMachine machine;
    {
        WatchedEngine engine(machine);
        engine->add({protocol::Job::survey});
        const JobEvents survey = engine.wait();
        EXPECT_EQ(survey.finished.job, protocol::Job::survey);
        EXPECT_FALSE(survey.surveys.front().ceilings.cpu);
        EXPECT_TRUE(survey.surveys.back().ceilings.cpu && survey.surveys.back().ceilings.gpu);
        EXPECT_EQ(survey.surveys.back().machine.library_versions.size(), 2U);
        EXPECT_EQ(engine.run(small_run).recording.results.size(), 12U);
        EXPECT_TRUE(engine.run(small_run).recording.ceilings == survey.surveys.back().ceilings);
    }
    EXPECT_EQ(machine.process_ids().size(), 2U);
    wait_until_ended(machine.process_ids());
}

TEST(Engine, CachesCeilingsForEachHardware) {
    const ScriptedMachine machine;
    const auto measured_after = [&](protocol::CeilingsPolicy policy) {
        WatchedEngine engine(machine);
        engine->add({protocol::Job::survey, {}, policy});
        EXPECT_EQ(engine.wait().surveys.back().ceilings.gpu.has_value(), policy != protocol::CeilingsPolicy::ignored);
        return count_of<protocol::CeilingsRequest>(machine);
    };
    EXPECT_EQ(measured_after(protocol::CeilingsPolicy::ignored), 0);
    EXPECT_EQ(measured_after(protocol::CeilingsPolicy::cached), 2);
    EXPECT_EQ(measured_after(protocol::CeilingsPolicy::cached), 2);
    EXPECT_EQ(measured_after(protocol::CeilingsPolicy::again), 4);
    for (const auto& entry : std::filesystem::directory_iterator(machine.folders().cache)) {
        platform::write_file(entry.path(), R"({"ceilings":{"cpu":)");
    }
    EXPECT_EQ(measured_after(protocol::CeilingsPolicy::cached), 6);
    machine.rewrite({.hardware = Hardware::laptop});
    EXPECT_EQ(measured_after(protocol::CeilingsPolicy::cached), 8);
}

TEST(Engine, NamesADamagedCeilingsFileAndReplacesIt) {
    const ScriptedMachine machine;
    const Ceilings sound = WatchedEngine(machine).run(small_run).recording.ceilings;
    for (const std::string damage : {"", "\xff\xfe", R"({"ceilings":{"cpu":)", R"({"offers":[]})"}) {
        for (const auto& entry : std::filesystem::directory_iterator(machine.folders().cache)) {
            platform::write_file(entry.path(), damage);
        }
        const JobEvents events = WatchedEngine(machine).run(small_run);
        EXPECT_THAT(events.warnings, testing::ContainsRegex("ceilings-gpu-.* are damaged")) << damage;
        EXPECT_TRUE(events.recording.ceilings == sound);
    }
    EXPECT_THAT(WatchedEngine(machine).run(small_run).warnings, testing::Not(HasSubstr("damaged")));
}

TEST(Engine, RunsWithoutCeilingsThatCannotBeMeasured) {
    const JobEvents events = run_on({.faults = {{FaultKind::crash_in_ceilings, Device::gpu}}}, small_run);
    EXPECT_THAT(events.warnings, HasSubstr("GPU's ceilings could not be measured"));
    EXPECT_FALSE(events.recording.ceilings.gpu);
    EXPECT_EQ(events.where(&Result::ok).size(), 12U);
}

TEST(Engine, WithoutAGpuMeasuresTheCpuAndSaysWhatToDo) {
    const std::vector<std::pair<Script, std::string>> causes{
        {{.hardware = Hardware::no_gpu}, "no NVIDIA driver"},
        {{.hardware = Hardware::built_without_cuda}, "install the CUDA toolkit"},
        {{.hardware = Hardware::no_cuda_libraries},
         "cannot load libcublas.so.13. If this machine has an NVIDIA card, install"},
        {{.faults = {{FaultKind::crash_at_start, Device::gpu}}}, "scripted crash"},
    };
    for (const auto& [script, reason] : causes) {
        const JobEvents events = run_on(script, small_run);
        EXPECT_EQ(events.finished.ending, protocol::Ending::done);
        EXPECT_THAT(events.recording.machine.no_gpu_reason, HasSubstr(reason));
        EXPECT_EQ(events.recording.results.size(), 3U);
        const protocol::Finished gpu_only = run_on(script, {.operation = "dot", .device = "gpu"}).finished;
        EXPECT_EQ(gpu_only.ending, protocol::Ending::failed);
        EXPECT_THAT(gpu_only.reason, HasSubstr(reason));
    }
}

TEST(Engine, FollowsTheChoiceOfGpu) {
    const ScriptedMachine machine;
    WatchedEngine engine(machine);
    EXPECT_FALSE(engine.run({.operation = "dot", .size = "8", .gpu = "1"}).recording.machine.gpu);
    EXPECT_TRUE(engine.run({.operation = "dot", .size = "8", .gpu = "0"}).recording.machine.gpu);
}

TEST(Engine, SaysThatTheCpuRunnerIsMissing) {
    const ScriptedMachine machine;
    std::filesystem::remove(machine.folders().runners / "breakeven-runner-x86-64");
    const protocol::Finished finished = WatchedEngine(machine).run(small_run).finished;
    EXPECT_EQ(finished.ending, protocol::Ending::failed);
    EXPECT_THAT(finished.reason, HasSubstr("CPU runner is missing"));
}

TEST(Engine, AFaultCostsOneCase) {
    const std::vector<std::tuple<FaultKind, Status, std::string>> faults{
        {FaultKind::crash, Status::crashed, "scripted crash"},
        {FaultKind::rubbish, Status::crashed, "On entry to DGEMM"},
        {FaultKind::impossible_time, Status::crashed, "impossible result"},
        {FaultKind::sticky_error, Status::failed, "illegal address"},
        {FaultKind::wrong_result, Status::wrong, "wrong"},
    };
    for (const auto& [kind, status, message] : faults) {
        const JobEvents events = run_on({.faults = {{kind, Device::gpu, 32, "*", "pinned"}}}, small_run);
        EXPECT_EQ(events.finished.ending, protocol::Ending::done);
        EXPECT_EQ(events.recording.results.size(), 12U);
        ASSERT_EQ(events.untimed().size(), 1U);
        EXPECT_EQ(events.untimed()[0].status, status);
        EXPECT_THAT(events.untimed()[0].message, HasSubstr(message));
    }
}

TEST(Engine, AGpuThatFillsUpCostsOnlyTheCasesThatDoNotFit) {
    Script script;
    for (const Index size : {256, 384, 512}) {
        script.faults.push_back({FaultKind::out_of_memory, Device::gpu, size});
    }
    const JobEvents events = run_on(script, {.operation = "gemm", .size = "16..512", .device = "gpu"});
    EXPECT_EQ(events.finished.ending, protocol::Ending::done);
    ASSERT_EQ(events.recording.results.size(), 33U);
    for (const Result& result : events.recording.results) {
        EXPECT_EQ(result.status, result.measured.size < 256 ? Status::ok : Status::skipped);
    }
    EXPECT_FALSE(std::ranges::is_partitioned(events.recording.results, &Result::ok)); // Some came after a skipped one.
}

TEST(Engine, ARunnerThatGoesMissingEndsTheRunWithTheReason) {
    const ScriptedMachine machine({.faults = {{FaultKind::crash, Device::cpu, 64}}});
    WatchedEngine engine(machine);
    engine->add({protocol::Job::survey});
    engine.wait();
    std::filesystem::remove(machine.folders().runners / "breakeven-runner-x86-64");
    const JobEvents events = engine.run(small_run);
    EXPECT_THAT(events.finished.reason, HasSubstr("CPU runner is missing"));
    EXPECT_EQ(events.where(&Result::ok).size(), 7U);
}

TEST(Engine, EndsARunnerThatHangsAndSparesItTheLargerSizes) {
    input::TypedPlan typed = small_run;
    typed.case_limit = "50 ms";
    const JobEvents events = run_on({.faults = {{FaultKind::hang, Device::cpu, 16}}}, typed);
    EXPECT_EQ(events.finished.ending, protocol::Ending::done);
    ASSERT_EQ(events.untimed().size(), 3U);
    EXPECT_THAT(events.untimed()[0].message, HasSubstr("did not answer within"));
    EXPECT_EQ(events.untimed()[1].status, Status::skipped);
}

TEST(Engine, RepeatedFailureEndsTheRunWithTheReason) {
    const ScriptedMachine machine({.faults = {{FaultKind::crash, Device::gpu}}});
    WatchedEngine engine(machine);
    const JobEvents events = engine.run(small_run);
    EXPECT_EQ(events.finished.ending, protocol::Ending::failed);
    EXPECT_THAT(events.finished.reason, HasSubstr("6 faults in a row. The CUDA runner crashed"));
    machine.rewrite({});
    EXPECT_EQ(engine.run(small_run).where(&Result::ok).size(), 12U);
}

TEST(Engine, StopsInsideACallThatNeverEnds) {
    const ScriptedMachine machine({.faults = {{FaultKind::hang, Device::gpu, 16}}});
    WatchedEngine engine(machine);
    engine->add({protocol::Job::run, input::parse_plan(small_run)});
    engine->add({protocol::Job::run, input::parse_plan(small_run)});
    wait_until([&] { return machine.cases_asked() == 2; });
    const int hung = machine.requests().back().process_id;
    engine->stop();
    const JobEvents events = engine.wait();
    EXPECT_EQ(events.finished.ending, protocol::Ending::stopped);
    EXPECT_EQ(events.recording.results.size(), 1U);
    EXPECT_EQ(engine.wait().finished.ending, protocol::Ending::stopped);
    wait_until_ended({hung});
    EXPECT_EQ(engine.run({.operation = "dot", .size = "8"}).finished.ending, protocol::Ending::done);
}

TEST(Engine, StopsAndClosesAtAnyMoment) {
    const ScriptedMachine silent({.faults = {{FaultKind::hang_at_start, Device::gpu}}});
    const ScriptedMachine slow({.pause_seconds = 0.02});
    for (int milliseconds = 0; milliseconds < 60; milliseconds += 6) {
        WatchedEngine engine(milliseconds % 12 == 0 ? silent : slow);
        engine->add({protocol::Job::run, scoreboard_plan()});
        std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds));
        engine->stop();
        EXPECT_EQ(engine.wait().finished.ending, protocol::Ending::stopped);
        engine->add({protocol::Job::survey});
    }
}

TEST(Engine, WarnsOfAnotherRun) {
    const ScriptedMachine machine({.faults = {{FaultKind::hang, Device::cpu, 16}}});
    WatchedEngine first(machine);
    first->add({protocol::Job::run, input::parse_plan(small_run)});
    wait_until([&] { return machine.cases_asked() == 1; });
    EXPECT_THAT(WatchedEngine(machine).run({.operation = "dot", .size = "8"}).warnings, HasSubstr("Another Breakeven"));
    WatchedEngine second(machine);
    second->add({protocol::Job::survey, {}, protocol::CeilingsPolicy::again});
    EXPECT_THAT(second.wait().warnings, HasSubstr("Another Breakeven"));
    first->stop();
    EXPECT_THAT(first.wait().warnings, testing::Not(HasSubstr("Another Breakeven")));
}

} // namespace
} // namespace breakeven::schedule
