#include "kernels/cuda/routine.h"

namespace breakeven::cuda {
namespace {

template <class T>
struct Spmv {
    Spmv(Context& gpu, const Problem& p, const Buffers& b)
        : handle(create<decltype(handle)>(cusparseCreate)),
          a(create<decltype(a)>(cusparseCreateCsr, p.rows, p.cols, p.inner, b.address[2], b.address[1], b.address[0],
                                CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, data_type<T>)),
          x(create<decltype(x)>(cusparseCreateDnVec, p.cols, b.address[3], data_type<T>)),
          y(create<decltype(y)>(cusparseCreateDnVec, p.rows, b.address[4], data_type<T>)) {
        check(cusparseSetStream(handle.get(), gpu.stream()));
    }

    /// cusparseSpMV and its bufferSize function differ only in their last argument.
    void call(auto function, auto last) const {
        static constexpr T one = 1;
        static constexpr T zero = 0;
        check(function(handle.get(), CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a.get(), x.get(), &zero, y.get(),
                       data_type<T>, CUSPARSE_SPMV_ALG_DEFAULT, last));
    }

    Owned<cusparseHandle_t, cusparseDestroy> handle;
    Owned<cusparseSpMatDescr_t, cusparseDestroySpMat> a;
    Owned<cusparseDnVecDescr_t, cusparseDestroyDnVec> x;
    Owned<cusparseDnVecDescr_t, cusparseDestroyDnVec> y;
};

/// Without cusparseSpMV_preprocess: a matrix that is copied in each call is a new one each time.
template <class T>
Routine cusparse_spmv(Context& gpu, const Problem& problem, const Buffers& buffers) {
    const auto spmv = std::make_shared<Spmv<T>>(gpu, problem, buffers);
    std::size_t bytes = 0;
    spmv->call(cusparseSpMV_bufferSize, &bytes);
    return {"cusparseSpMV",
            [spmv, work = gpu.take(static_cast<Index>(bytes))](const Buffers&) { spmv->call(cusparseSpMV, work); }};
}

const Implementations::Rows table_rows{
    {"spmv", "cusparse", {cusparse_spmv<float>, cusparse_spmv<double>}},
};

} // namespace
} // namespace breakeven::cuda
