#pragma once

#include <cblas.h>
#include <lapacke.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <string>
#include <vector>

#include "engine/model/problem.h"
#include "kernels/pick.h"

// OpenBLAS and LAPACKE for code that is written once for both precisions. Only LAPACKE's `_work` forms are used: the
// others allocate, and scan for NaN, inside the clock.
namespace breakeven::cpu {

/// "dgemm" for double and "gemm".
template <class T>
std::string blas_name(const std::string& routine) {
    return pick<T>("s", "d") + routine;
}

/// BLAS takes 32-bit dimensions.
inline bool fits_blas(const Problem& problem) {
    return std::max({problem.rows, problem.cols, problem.inner}) <= INT_MAX;
}

struct BlasSizes {
    explicit BlasSizes(const Problem& problem)
        : m(static_cast<int>(problem.rows)), n(static_cast<int>(problem.cols)), k(static_cast<int>(problem.inner)) {}

    int m;
    int n;
    int k;
};

inline CBLAS_TRANSPOSE blas_transpose(bool transposed) {
    return transposed ? CblasTrans : CblasNoTrans;
}

inline void check_info(int info) {
    if (info != 0) {
        throw std::runtime_error("LAPACK failed with info = " + std::to_string(info));
    }
}

/// The workspace that `query(work, -1)` asks for. It answers in T, and f32 rounds large sizes down.
template <class T, class Query>
std::vector<T> workspace_for(const Query& query) {
    T size = 0;
    check_info(query(&size, -1));
    const double rounded_up = std::nextafter(size, std::numeric_limits<T>::max());
    if (rounded_up >= INT_MAX) {
        throw std::length_error("LAPACK's workspace would pass 2³¹ elements");
    }
    return std::vector<T>(static_cast<std::size_t>(std::ceil(rounded_up)));
}

} // namespace breakeven::cpu
