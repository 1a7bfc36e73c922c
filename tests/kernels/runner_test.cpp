#include "engine/runners/runner.h"

#include <gmock/gmock.h>

#include <cstdlib>
#include <filesystem>

#include "engine/operations/operation.h"
#include "kernels/link_width.h"
#include "tests/support/builtin.h"
#include "tests/support/waiting.h"

// The real runners, in what conformance leaves out.
namespace breakeven {
namespace {

using testing::HasSubstr;

Case square_gemm(Index size, const std::string& implementation, int threads) {
    return {
        .series = {operation_named("gemm"), {swept_size, swept_size, swept_size}, {}, catalogue::f64, Transpose::nn},
        .size = size,
        .implementation = implementation_named(implementation),
        .threads = threads};
}

TEST(Runners, NameOnlyKnownImplementationsAndCoverEveryOperation) {
    runners::Runner cpu{runners::cpu_runner()};
    for (const Shared<Operation>& operation : builtin_operations()) {
        const std::vector<std::string>& names = cpu.greeting().implementations.at(operation->id);
        EXPECT_THAT(names, testing::Contains(testing::AnyOf("eigen", "std", "fftw"))) << operation->id;
    }
    runners::Runner gpu{runners::cuda_runner()};
    for (runners::Runner* runner : {&cpu, &gpu}) {
        for (const auto& [operation, names] : runner->greeting().implementations) {
            EXPECT_NE(operations::builtin_catalogue().operations.find(operation), nullptr) << operation;
            for (const std::string& name : names) {
                EXPECT_NE(runner->greeting().catalogue.implementation(name)->author, Author::unknown) << name;
            }
        }
    }
}

TEST(CpuRunner, UsesTheBestInstructionsThatTheHostHas) {
    const Cpu cpu = runners::Runner(runners::cpu_runner()).greeting().machine.cpu;
    if (__builtin_cpu_supports("x86-64-v4")) {
        EXPECT_EQ(cpu.instruction_set, "AVX-512");
        EXPECT_EQ(cpu.blas_kernel, "SkylakeX");
    } else if (__builtin_cpu_supports("x86-64-v3")) {
        EXPECT_EQ(cpu.instruction_set, "AVX2");
        EXPECT_THAT(cpu.blas_kernel, testing::AnyOf("Haswell", "Zen"));
    } else {
        EXPECT_EQ(cpu.instruction_set, "SSE2");
    }
}

TEST(CpuRunner, LeavesNoThreadSpinningForTheGpuToMeet) {
    runners::Runner runner{runners::cpu_runner()};
    const int threads = runner.greeting().machine.cpu.threads;
    const auto count_threads = [tasks = "/proc/" + std::to_string(runner.process_id().value()) + "/task"] {
        return std::distance(std::filesystem::directory_iterator(tasks), {});
    };
    const auto idle = count_threads();
    EXPECT_EQ(runner.measure(square_gemm(300, "openblas", threads), {}).result.status, Status::ok);
    test::wait_until([&] { return count_threads() <= idle; }); // The kernel lists an ended thread a moment longer.
    EXPECT_EQ(count_threads(), idle);
}

TEST(CpuRunner, DoesNotHangOnSettingsThatStarveOpenBlasOfThreads) {
    const std::map<const char*, const char*> settings{
        {"OMP_DYNAMIC", "true"}, {"OMP_THREAD_LIMIT", "1"}, {"OMP_MAX_ACTIVE_LEVELS", "0"}};
    for (const auto& [name, value] : settings) {
        setenv(name, value, 1);
        runners::Runner runner{runners::cpu_runner()};
        unsetenv(name);
        const Case threaded = square_gemm(300, "openblas", runner.greeting().machine.cpu.threads);
        EXPECT_EQ(runner.measure(threaded, {}, {.seconds = 60}).result.status, Status::ok) << name;
    }
}

TEST(CpuRunner, SkipsWhatItCannotDoAndSaysWhy) {
    runners::Runner runner{runners::cpu_runner()};
    EXPECT_THAT(runner.measure(square_gemm(8, "cublas", 1)).result.message, HasSubstr("cublas is not offered"));
    EXPECT_THAT(runner.measure(square_gemm(8, "naive", 2)).result.message, HasSubstr("one thread"));
    EXPECT_THAT(runner.measure(square_gemm(8, "eigen", 100'000)).result.message, HasSubstr("100000 threads"));
    EXPECT_THAT(runner.measure(square_gemm(1'000'000, "eigen", 1)).result.message, HasSubstr("24 TB of host memory"));
    EXPECT_EQ(runner.measure(square_gemm(8, "eigen", 1)).result.status, Status::ok);
}

TEST(CpuRunner, KnowsHowManyThreadsOpenBlasWasBuiltFor) {
    runners::Runner cpu{runners::cpu_runner()};
    for (const protocol::Offer& offer : cpu.offers(square_gemm(64, "eigen", 1).series, 64)) {
        EXPECT_EQ(offer.most_threads.value_or(0) >= 2, offer.implementation == "openblas") << offer.implementation;
    }
}

TEST(LinkWidth, ANarrowSlotIsStatedAndOnlyANarrowingLinkIsADisturbance) {
    LinkWidth laptop(16, 8);
    EXPECT_FALSE(laptop.has_narrowed(8));
    EXPECT_EQ(laptop.text(), "×8, in a slot narrower than the card's ×16");
    EXPECT_TRUE(laptop.has_narrowed(4));
    EXPECT_FALSE(laptop.has_narrowed(16));
    EXPECT_EQ(laptop.text(), "×16");
}

TEST(CpuRunner, MeasuresEveryCeiling) {
    const CpuCeilings ceilings = runners::Runner(runners::cpu_runner()).ceilings().cpu.value();
    EXPECT_GE(ceilings.roofs.f64_flops, ceilings.one_thread.f64_flops);
    for (const Roofs& roofs : {ceilings.roofs, ceilings.one_thread}) {
        EXPECT_THAT(
            (std::array{roofs.memory_bytes_per_second, roofs.cache_bytes_per_second, roofs.f32_flops, roofs.f64_flops}),
            testing::Each(testing::AllOf(testing::Gt(0), testing::Lt(1e15))));
    }
}

TEST(CudaRunner, GreetsWithAGpuOrWithWhatIsMissing) {
    const Machine machine = runners::Runner(runners::cuda_runner()).greeting().machine;
    EXPECT_NE(machine.gpu.has_value(), !machine.no_gpu_reason.empty());
    EXPECT_FALSE(runners::Runner(runners::cuda_runner(999)).greeting().machine.gpu);
}

TEST(CudaRunner, SkipsWhatDoesNotFitAndGoesOn) {
    runners::Runner runner{runners::cuda_runner()};
    const Machine machine = runner.greeting().machine;
    if (!machine.gpu) {
        GTEST_SKIP() << machine.no_gpu_reason;
    }
    Case dot{.series = {operation_named("dot"), {swept_size}, {}, catalogue::f64},
             .size = machine.gpu->memory_bytes / 16,
             .device = Device::gpu,
             .implementation = implementation_named("cublas")};
    for (const Transfer transfer : {Transfer::pinned, Transfer::resident}) {
        dot.transfer = transfer;
        const Result result = runner.measure(dot).result;
        EXPECT_EQ(result.status, Status::skipped);
        EXPECT_THAT(result.message, testing::ContainsRegex("needs .*B of (host|pinned|GPU) memory"));
    }
    dot.size = 1000;
    EXPECT_EQ(runner.measure(dot).result.status, Status::ok);
}

} // namespace
} // namespace breakeven
