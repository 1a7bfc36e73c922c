#include <fftw3.h>

#include "engine/measure/sampling.h"
#include "engine/model/fftw_planning.h"
#include "engine/platform/host_memory.h"
#include "kernels/cpu/common/routine.h"
#include "kernels/pick.h"

namespace breakeven::cpu {
namespace {

template <class T>
Routine planned_fftw(const Problem& problem, int threads, bool measures) {
    using Complex = std::conditional_t<std::is_same_v<T, float>, fftwf_complex, fftw_complex>;
    if (pick<T>(fftwf_init_threads, fftw_init_threads)() == 0) {
        throw std::runtime_error("FFTW could not start its threads");
    }
    pick<T>(fftwf_plan_with_nthreads, fftw_plan_with_nthreads)(threads);
    pick<T>(fftwf_set_timelimit, fftw_set_timelimit)(fftw_planning::most_seconds);
    // So that the time of planning is what a new program would take.
    pick<T>(fftwf_forget_wisdom, fftw_forget_wisdom)();

    const Index length = problem.rows * problem.cols;
    const std::array<fftw_iodim64, 2> sides{{{problem.cols, problem.rows, problem.rows}, {problem.rows, 1, 1}}};
    const fftw_iodim64 batch{problem.batch, length, length};
    // Measuring overwrites the arrays, so it gets some of its own, aligned as the operands are.
    std::array<platform::HostMemory, 2> memory;
    const Index bytes = problem.batch * length * Index{sizeof(Complex)};
    auto* const input = reinterpret_cast<Complex*>(memory[0].reserve(bytes));
    auto* const output = reinterpret_cast<Complex*>(memory[1].reserve(bytes));
    std::shared_ptr<std::remove_pointer_t<std::conditional_t<std::is_same_v<T, float>, fftwf_plan, fftw_plan>>> plan;
    const double seconds = measure::seconds_of([&] {
        plan.reset(
            pick<T>(fftwf_plan_guru64_dft, fftw_plan_guru64_dft)(2, sides.data(), 1, &batch, input, output,
                                                                 FFTW_FORWARD, measures ? FFTW_MEASURE : FFTW_ESTIMATE),
            pick<T>(fftwf_destroy_plan, fftw_destroy_plan));
    });
    if (!plan) {
        throw std::runtime_error("FFTW found no plan");
    }
    return {std::string(pick<T>("fftwf", "fftw")) + "_execute_dft, " +
                (measures && seconds < fftw_planning::most_seconds ? "measured plan" : fftw_planning::estimated),
            [plan](Buffers b, Index /*members*/) {
                pick<T>(fftwf_execute_dft, fftw_execute_dft)(plan.get(), b.as<Complex>(0), b.as<Complex>(1));
            },
            seconds};
}

template <class T>
Routine fftw(const Problem& problem, int threads) {
    Routine routine = planned_fftw<T>(problem, threads, /*measures=*/false);
    if (fftw_planning::can_measure(problem)) {
        routine.with_measured_plan = [=] { return planned_fftw<T>(problem, threads, /*measures=*/true); };
    }
    return routine;
}

const Implementations::Rows table_rows{
    {.operation = "fft",
     .name = "fftw",
     .threads = Threads::many,
     .routines = {.c64 = fftw<float>, .c128 = fftw<double>},
     .takes_whole_batch = true},
};

} // namespace
} // namespace breakeven::cpu
