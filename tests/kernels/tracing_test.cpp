// The phases that the real CUDA runner gives.
#include <cstdlib>

#include "engine/model/text.h"
#include "tests/kernels/conformance.h"

namespace breakeven {
namespace {

Case traced_case(const std::string& operation, Index size, Transfer transfer) {
    const Shared<Operation> row = operation_named(operation);
    return {{row, row->default_shape, {}, catalogue::f64, row->transposes.front()},
            size,
            Device::gpu,
            implementation_named("cublas"),
            transfer};
}

class Tracing : public testing::Test {
protected:
    void SetUp() override {
        const Machine& machine = runner.greeting().machine;
        if (!machine.gpu || !machine.warnings.empty()) {
            GTEST_SKIP() << machine.no_gpu_reason << joined(machine.warnings, " ");
        }
    }

    runners::Runner runner{runners::cuda_runner()};
};

TEST_F(Tracing, TheCardsClockNamesEachKernel) {
    // Several cases, since every second one attaches CUPTI anew, and the next finds it attached.
    for (const Transfer transfer : {Transfer::pageable, Transfer::pinned, Transfer::resident}) {
        const Trace trace = runner.measure(traced_case("gemm", 64, transfer)).result.trace.value();
        EXPECT_EQ(trace.phase_clock, PhaseClock::device);
        ASSERT_FALSE(trace.kernels.empty());
        const KernelLaunches& kernel = trace.kernels.front();
        EXPECT_THAT(kernel.name, testing::HasSubstr("gemm"));
        EXPECT_THAT(kernel.block, testing::ElementsAre(testing::Ge(32), testing::Ge(1), testing::Ge(1)));
        EXPECT_GT(kernel.registers, 0);
        EXPECT_LE(kernel.seconds, trace.busy_seconds(Phase::kernel) + 1e-8);
    }
}

TEST_F(Tracing, AKeptInputIsNotCopied) {
    Case gemv = traced_case("gemv", 1024, Transfer::pinned);
    const auto uploads = [&] {
        return std::ranges::count(runner.measure(gemv).result.trace.value().spans, Phase::h2d, &Span::phase);
    };
    EXPECT_EQ(uploads(), 2);
    gemv.series.situation.keep = {"A"};
    EXPECT_EQ(uploads(), 1);
}

TEST_F(Tracing, EventsStandInAndSaySo) {
    setenv("BREAKEVEN_PHASE_CLOCK", "events", 1);
    runners::Runner by_events{runners::cuda_runner()};
    unsetenv("BREAKEVEN_PHASE_CLOCK");
    EXPECT_THAT(by_events.greeting().machine.warnings, testing::ElementsAre(testing::HasSubstr("timed by events")));
    for (const Transfer transfer : {Transfer::pageable, Transfer::overlapped}) {
        const Result result = by_events.measure(traced_case("gemm", 1024, transfer)).result;
        expect_sound_trace(result);
        EXPECT_EQ(result.trace.value().phase_clock, PhaseClock::events);
    }
}

} // namespace
} // namespace breakeven
