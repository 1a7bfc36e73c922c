#include "kernels/cuda/routines/cublasxt.h"

#include <cublasXt.h>
#include <fmt/format.h>

#include <algorithm>

#include "engine/operations/batch.h"

namespace breakeven::cuda {
namespace {

using Handle = std::shared_ptr<cublasXtContext>;

/// Each tile of the result fetches its own rows of A and columns of B, so large tiles copy least. There must still be
/// a few for each card, for its copies to overlap its work.
int tile_side(const Problem& problem, std::size_t cards) {
    const double side = std::sqrt(static_cast<double>(problem.rows) * static_cast<double>(problem.cols) /
                                  (2.0 * static_cast<double>(cards)));
    return static_cast<int>(std::clamp<Index>(divide_up(std::llround(side), 256) * 256, 1024, 4096));
}

template <class T>
auto gemm_across(const Handle& handle, const std::vector<int>& cards) {
    return [=](Context& gpu, const Problem& p, const Buffers& /*buffers*/) -> Routine {
        check(cublasXtSetBlockDim(handle.get(), tile_side(p, cards.size())));
        const bool flip_a = transposes_a(p.transpose);
        const bool flip_b = transposes_b(p.transpose);
        return {fmt::format("{} on GPUs {}", library_name<T>("cublasXt", "gemm"), fmt::join(cards, ", ")),
                [=, &gpu](const Buffers& b) {
                    const T one = 1;
                    const T zero = 0;
                    check(pick<T>(cublasXtSgemm, cublasXtDgemm)(handle.get(), blas_operation(p.transpose, 0),
                                                                blas_operation(p.transpose, 1), p.rows, p.cols, p.inner,
                                                                &one, b.as<T>(0), flip_a ? p.inner : p.rows, b.as<T>(1),
                                                                flip_b ? p.cols : p.inner, &zero, b.as<T>(2), p.rows));
                    check(cudaSetDevice(gpu.index()));
                }};
    };
}

/// It has no batches and no tf32, and cannot be told that an operand is on a card.
bool suits_cublasxt(const Problem& problem) {
    return operations::is_single(problem) && !problem.precision->stored_as && problem.situation.keep.empty();
}

} // namespace

std::vector<ImplementationRow> cublasxt_rows(std::vector<int> cards) {
    const Handle handle = create<Owned<cublasXtHandle_t, cublasXtDestroy>>(cublasXtCreate);
    check(cublasXtDeviceSelect(handle.get(), static_cast<int>(cards.size()), cards.data()));
    check(cudaSetDevice(cards.front()));
    return {{"gemm",
             "cublasxt",
             {gemm_across<float>(handle, cards), gemm_across<double>(handle, cards)},
             suits_cublasxt,
             /*takes_host_memory=*/true}};
}

} // namespace breakeven::cuda
