#include <cufft.h>
#include <fmt/format.h>

#include "engine/measure/backend.h"
#include "engine/measure/sampling.h"
#include "engine/platform/shared_library.h"
#include "kernels/cuda/routine.h"

namespace breakeven::cuda {
namespace {

/// Loaded by the first transform, so that no other run waits for it or needs it.
const platform::SharedLibrary& cufft_library() {
    try {
        static const platform::SharedLibrary library(fmt::format("libcufft.so.{}", CUFFT_VER_MAJOR));
        return library;
    } catch (const std::runtime_error& error) {
        throw measure::Skip(fmt::format("cuFFT could not be loaded: {}", error.what()));
    }
}

#define BREAKEVEN_CUFFT(function) cufft_library().find<decltype(function)>(#function)

void check_cufft(cufftResult status, std::source_location where = std::source_location::current()) {
    if (status != CUFFT_SUCCESS) {
        fail(status == CUFFT_ALLOC_FAILED, fmt::format("cuFFT status {}", static_cast<int>(status)), where);
    }
}

template <class T>
Routine cufft(Context& gpu, const Problem& problem, const Buffers& /*buffers*/) {
    const auto execute = pick<T>(nullptr, nullptr, BREAKEVEN_CUFFT(cufftExecC2C), BREAKEVEN_CUFFT(cufftExecZ2Z));
    // The side that varies slowest comes first, and one of length 1 would make it a slower 2D plan.
    std::vector<long long> sides{std::max(problem.rows, problem.cols)}; // NOLINT(google-runtime-int)
    if (problem.rows > 1 && problem.cols > 1) {
        sides = {problem.cols, problem.rows};
    }
    cufftHandle plan = 0;
    check_cufft(BREAKEVEN_CUFFT(cufftCreate)(&plan));
    const std::shared_ptr<void> owner(nullptr,
                                      [plan, destroy = BREAKEVEN_CUFFT(cufftDestroy)](void*) { destroy(plan); });
    check_cufft(BREAKEVEN_CUFFT(cufftSetAutoAllocation)(plan, 0));
    std::size_t bytes = 0;
    const double seconds = measure::seconds_of([&] {
        check_cufft(BREAKEVEN_CUFFT(cufftMakePlanMany64)(
            plan, static_cast<int>(sides.size()), sides.data(), nullptr, 1, 0, nullptr, 1, 0,
            std::is_same_v<T, cuComplex> ? CUFFT_C2C : CUFFT_Z2Z, problem.batch, &bytes));
    });
    check_cufft(BREAKEVEN_CUFFT(cufftSetWorkArea)(plan, gpu.take(std::max<Index>(1, static_cast<Index>(bytes)))));
    check_cufft(BREAKEVEN_CUFFT(cufftSetStream)(plan, gpu.stream()));
    return {.name = std::is_same_v<T, cuComplex> ? "cufftExecC2C" : "cufftExecZ2Z",
            .launch = [owner, plan, execute](
                          const Buffers& b) { check_cufft(execute(plan, b.as<T>(0), b.as<T>(1), CUFFT_FORWARD)); },
            .planning_seconds = seconds};
}

const Implementations::Rows table_rows{
    {"fft", "cufft", {.c64 = cufft<cuComplex>, .c128 = cufft<cuDoubleComplex>}},
};

} // namespace
} // namespace breakeven::cuda
