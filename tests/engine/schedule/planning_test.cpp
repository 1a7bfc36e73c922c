#include <gmock/gmock.h>

#include "engine/input/typed_plan.h"
#include "engine/platform/load_monitor.h"
#include "engine/runners/runner_environment.h"
#include "engine/schedule/cost.h"
#include "engine/schedule/dropping.h"

namespace breakeven {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(RunnerEnvironment, ClearsWhatCouldHangOrSkewARunner) {
    const std::array<const char*, 9> inherited{"PATH=/bin",
                                               "OMP_DYNAMIC=true",
                                               "OMP_THREAD_LIMIT=1",
                                               "GOMP_SPINCOUNT=0",
                                               "OPENBLAS_CORETYPE=Prescott",
                                               "GOTO_NUM_THREADS=1",
                                               "NVIDIA_TF32_OVERRIDE=1",
                                               "CUBLAS_EMULATION_STRATEGY=eager"};
    EXPECT_THAT(runner_environment(Device::gpu, {4}, inherited.data()),
                ElementsAre("PATH=/bin", "OMP_WAIT_POLICY=passive"));
    EXPECT_THAT(runner_environment(Device::cpu, {1}, inherited.data()),
                ElementsAre("PATH=/bin", "OMP_PLACES=cores", "OMP_PROC_BIND=close"));
    EXPECT_EQ(runner_environment(Device::cpu, {4, true}, inherited.data()).back(), "OPENBLAS_CORETYPE=SkylakeX");
    EXPECT_EQ(runner_environment(Device::cpu, {3, true}, inherited.data()).back(), "OPENBLAS_CORETYPE=Zen");
    EXPECT_EQ(runner_environment(Device::cpu, {3}, inherited.data()).back(), "OPENBLAS_CORETYPE=Haswell");
    EXPECT_THAT(cpu_runner_names({3}), ElementsAre("breakeven-runner-x86-64-v3", "breakeven-runner-x86-64"));
}

TEST(ThreadSearch, TriesTheDefaultOneAndACountBetween) {
    EXPECT_THAT(searched_threads(1), ElementsAre(1));
    EXPECT_THAT(searched_threads(2), ElementsAre(2, 1));
    EXPECT_THAT(searched_threads(4), ElementsAre(4, 2, 1));
    EXPECT_THAT(searched_threads(64), ElementsAre(64, 8, 1));
}

class Dropping : public testing::Test {
protected:
    static Case lu(const char* implementation, int threads, Index size) {
        return {.series = {"lu", {swept_size}}, .size = size, .implementation = implementation, .threads = threads};
    }
    void add(const char* implementation, int threads, const History::Times& times) {
        for (const auto& [size, seconds] : times) {
            history.add(lu(implementation, threads, size), seconds);
        }
    }
    [[nodiscard]] bool drops(const char* implementation, int threads, Index size) const {
        return is_far_behind({lu(implementation, threads, size), Droppable::for_any_rival}, history);
    }

    History history{{}, 16};
};

TEST_F(Dropping, KeepsManyThreadsHoweverBadlyTheyStart) {
    add("eigen", 1, {{16, 1e-6}, {64, 1e-5}});
    add("openblas", 16, {{16, 1e-5}, {64, 1e-3}});
    EXPECT_FALSE(drops("openblas", 16, 256));
    EXPECT_TRUE(drops("openblas", 16, 32));
}

TEST_F(Dropping, KeepsWhatIsBehindButGaining) {
    add("eigen", 16, {{64, 1e-5}, {256, 1e-3}});
    add("openblas", 4, {{64, 1e-4}, {256, 3e-3}});
    add("openblas", 1, {{64, 2e-5}, {256, 3e-3}});
    EXPECT_FALSE(drops("openblas", 4, 1024));
    EXPECT_TRUE(drops("openblas", 1, 1024));
}

TEST_F(Dropping, KeepsAMiddleCountWhereTheLeadPassesOverIt) {
    add("openblas", 1, {{64, 1e-5}, {256, 1e-3}});
    add("openblas", 4, {{64, 3e-5}, {256, 3e-4}});
    add("openblas", 16, {{64, 6e-5}, {256, 1e-4}});
    EXPECT_FALSE(drops("openblas", 4, 128));
}

TEST_F(Dropping, KeepsFewThreadsThatLoseOnlyToALibraryNotYetUsingItsOwn) {
    // Times of gemm on a 16-thread Xeon, where Eigen on 4 threads was the best from 104 to 120.
    add("openblas", 16, {{16, 0.33e-6}, {64, 8.2e-6}});
    add("eigen", 4, {{16, 0.54e-6}, {64, 23e-6}});
    EXPECT_FALSE(drops("eigen", 4, 128));
    add("openblas", 16, {{96, 27e-6}, {128, 46e-6}});
    add("eigen", 4, {{96, 37e-6}, {128, 66e-6}});
    EXPECT_FALSE(drops("eigen", 4, 112));
}

TEST_F(Dropping, DropsOneThreadWhereverFourHaveLostToSixteen) {
    add("openblas", 1, {{64, 30e-6}, {256, 0.59e-3}});
    add("openblas", 4, {{64, 29e-6}, {256, 0.74e-3}, {1024, 17.8e-3}});
    add("openblas", 16, {{64, 31e-6}, {256, 0.82e-3}, {1024, 11.9e-3}, {2048, 58e-3}});
    EXPECT_FALSE(drops("openblas", 1, 512));
    EXPECT_TRUE(drops("openblas", 1, 1024));
    EXPECT_TRUE(drops("openblas", 1, 2048));
}

TEST_F(Dropping, DropsFewThreadsWhoseLongCallsPredictThemFarBehind) {
    add("openblas", 1, {{256, 0.6e-3}, {512, 4.2e-3}});
    add("eigen", 1, {{256, 0.8e-3}, {512, 6e-3}});
    EXPECT_FALSE(drops("eigen", 1, 2048));
    add("openblas", 16, {{2048, 0.25}});
    EXPECT_FALSE(drops("eigen", 1, 2048));
    add("openblas", 16, {{2048, 0.06}});
    EXPECT_TRUE(drops("eigen", 1, 2048));
}

TEST_F(Dropping, TrustsASmallerLagWhenThePredictionIsFromTheSizeBefore) {
    add("openblas", 1, {{384, 1.9e-3}, {512, 3.9e-3}});
    add("openblas", 16, {{768, 10e-3}});
    EXPECT_FALSE(drops("openblas", 1, 768));
    add("openblas", 16, {{768, 7e-3}});
    EXPECT_TRUE(drops("openblas", 1, 768));
}

TEST_F(Dropping, DoesNotHoldASharedCoreAgainstOneThread) {
    add("openblas", 1, {{384, 1.9e-3}});
    add("openblas", 16, {{768, 7e-3}});
    history.add(lu("openblas", 1, 512), 3.9e-3, /*on_shared_core=*/true);
    EXPECT_FALSE(drops("openblas", 1, 768));
}

TEST_F(Dropping, OnlySuspectsALeaderWhoseShortCallsPredictItBehind) {
    add("openblas", 1, {{64, 32e-6}, {256, 0.67e-3}});
    add("openblas", 16, {{64, 32e-6}, {256, 0.86e-3}, {1024, 12.7e-3}});
    EXPECT_FALSE(drops("openblas", 1, 1024));
    EXPECT_TRUE(may_be_outrun({lu("openblas", 1, 1024), Droppable::for_any_rival}, history));
    EXPECT_FALSE(may_be_outrun({lu("openblas", 1, 1024), Droppable::never}, history));
    EXPECT_FALSE(may_be_outrun({lu("openblas", 1, 512), Droppable::for_any_rival}, history));
    EXPECT_TRUE(may_be_outrun({lu("openblas", 1, 2048), Droppable::for_any_rival}, history)) << "too far to say";
}

TEST_F(Dropping, DropsThreadsBetweenTwoSizesThatOneThreadWinsClearly) {
    // Times of solve on a 16-thread Xeon, where Eigen on one thread came within 16% at 160.
    add("openblas", 1, {{128, 128e-6}, {192, 324e-6}});
    add("eigen", 1, {{128, 183e-6}, {192, 437e-6}});
    add("openblas", 4, {{128, 245e-6}, {192, 518e-6}});
    EXPECT_TRUE(drops("openblas", 4, 160));
    EXPECT_FALSE(drops("eigen", 1, 160));
}

TEST_F(Dropping, KeepsFewThreadsThatAreOnlyJustBehindInLongCalls) {
    // Times of qr on a 16-thread Xeon, where 4 threads went on to win at 768, in 47 ms.
    add("eigen", 16, {{256, 3.8e-3}, {512, 18.1e-3}, {768, 70e-3}});
    add("openblas", 4, {{256, 4.5e-3}, {512, 19.7e-3}});
    EXPECT_FALSE(drops("openblas", 4, 768));
}

TEST_F(Dropping, NeverYieldsToATeachingImplementation) {
    add("naive", 1, {{16, 1e-7}, {64, 1e-6}});
    add("openblas", 1, {{16, 1e-6}, {64, 1e-5}});
    EXPECT_FALSE(drops("openblas", 1, 32));
}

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

TEST(Cost, GrowsWithThePlanAndWarnsOfWhatIsSlowOrTooLarge) {
    const Machine machine{.cpu = {.threads = 4, .memory_bytes = 16'000'000'000}, .gpu = Gpu{}};
    const auto cost = [&](const TypedPlan& typed) { return estimate_cost(parse_plan(typed), machine, {}); };
    const Cost usual = cost({.operation = "gemm"});
    EXPECT_EQ(usual.host_bytes, 3.0 * 2048 * 2048 * 8);
    EXPECT_EQ(usual.gpu_bytes, usual.host_bytes);
    EXPECT_THAT(usual.warnings, ElementsAre());
    EXPECT_NEAR(cost({.operation = "gemm", .transpose = "all"}).seconds, 4 * usual.seconds, 1e-9);
    EXPECT_EQ(cost({.operation = "gemm", .device = "cpu"}).gpu_bytes, 0);
    EXPECT_THAT(cost({.operation = "gemm", .size = "1e6"}).warnings, ElementsAre(HasSubstr("do not fit")));
    EXPECT_THAT(cost({.operation = "gemm", .size = "20k"}).warnings, ElementsAre(HasSubstr("too slow")));
    EXPECT_THAT(cost({.operation = "qr", .shape = "3x3", .batch = "270k", .implementation = "looped"}).warnings,
                Contains(HasSubstr("GPU, looped")));
}

} // namespace
} // namespace breakeven
