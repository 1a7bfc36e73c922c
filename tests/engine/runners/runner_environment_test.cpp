#include <gmock/gmock.h>

#include "engine/runners/runner_environment.h"

namespace breakeven::runners {
namespace {

using testing::ElementsAre;

TEST(RunnerEnvironment, ClearsWhatCouldHangOrSkewARunner) {
    const std::vector<std::string> inherited{"PATH=/bin",
                                             "OMP_DYNAMIC=true",
                                             "OMP_THREAD_LIMIT=1",
                                             "GOMP_SPINCOUNT=0",
                                             "OPENBLAS_CORETYPE=Prescott",
                                             "GOTO_NUM_THREADS=1",
                                             "NVIDIA_TF32_OVERRIDE=1",
                                             "CUBLAS_EMULATION_STRATEGY=eager"};
    EXPECT_THAT(runner_environment(Device::gpu, {4}, inherited), ElementsAre("PATH=/bin", "OMP_WAIT_POLICY=passive"));
    EXPECT_THAT(runner_environment(Device::cpu, {1}, inherited),
                ElementsAre("PATH=/bin", "OMP_PLACES=cores", "OMP_PROC_BIND=close"));
    EXPECT_EQ(runner_environment(Device::cpu, {4, true}, inherited).back(), "OPENBLAS_CORETYPE=SkylakeX");
    EXPECT_EQ(runner_environment(Device::cpu, {3, true}, inherited).back(), "OPENBLAS_CORETYPE=Zen");
    EXPECT_EQ(runner_environment(Device::cpu, {3}, inherited).back(), "OPENBLAS_CORETYPE=Haswell");
    EXPECT_THAT(cpu_runner_names({3}), ElementsAre("breakeven-runner-x86-64-v3", "breakeven-runner-x86-64"));
}

} // namespace

} // namespace breakeven::runners
