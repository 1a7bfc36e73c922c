#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <type_traits>

#include "engine/measure/implementation_table.h"
#include "engine/operations/batch.h"
#include "kernels/cuda/context.h"
#include "kernels/pick.h"

namespace breakeven::cuda {

using operations::Buffers;

/// An implementation, ready for one problem. It knows nothing of transfers.
struct Routine {
    std::string name;
    /// Queues the work on the Context's stream.
    std::function<void(const Buffers&)> launch;
    /// One call for each member of a batch.
    bool looped = false;
    std::optional<double> planning_seconds;
};

/// Takes workspace and does all else that belongs outside the clock. The buffers are those that launch() will get.
using Prepare = Routine (*)(Context&, const Problem&, const Buffers&);

/// One row of the CUDA runner's table.
struct ImplementationRow {
    std::string_view operation;
    std::string_view name;
    operations::ForEachType<std::function<std::remove_pointer_t<Prepare>>> routines;
    /// Null for every problem.
    std::function<bool(const Problem&)> applies;
    /// Its routine takes the operands in host memory, copies them itself, and returns when it is done.
    bool takes_host_memory = false;

    [[nodiscard]] Routine prepare(Context& gpu, const Problem& problem, const Buffers& buffers) const {
        return routines[problem.precision](gpu, problem, buffers);
    }
};

/// One call of `single` for each member of the batch.
Routine loop_over_batch(Prepare single, Context& gpu, const Problem& problem, const Buffers& buffers);

/// One call of `batched` for each `most_members` of the batch, and one for the rest. They share their workspace, so
/// `batched` must take its addresses from the buffers of each launch.
Routine cut_batch(Prepare batched, Index most_members, Context& gpu, const Problem& problem, const Buffers& buffers);

template <Prepare Single>
Routine looped(Context& gpu, const Problem& problem, const Buffers& buffers) {
    return loop_over_batch(Single, gpu, problem, buffers);
}

template <class T>
inline constexpr cudaDataType data_type = pick<T>(CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F);

/// "cublasDgemm" for double, "cublas" and "gemm".
template <class T>
std::string library_name(const std::string& prefix, const std::string& routine) {
    return prefix + pick<T>("S", "D", "C", "Z") + routine;
}

/// For the first or the second matrix.
inline cublasOperation_t blas_operation(Transpose transpose, std::size_t matrix = 0) {
    const char letter = letter_of(transpose, matrix);
    return letter == 'N' ? CUBLAS_OP_N : (letter == 'T' ? CUBLAS_OP_T : CUBLAS_OP_C);
}

constexpr Index divide_up(Index count, Index each) {
    return (count + each - 1) / each;
}

using Implementations = measure::ImplementationTable<ImplementationRow>;

} // namespace breakeven::cuda
