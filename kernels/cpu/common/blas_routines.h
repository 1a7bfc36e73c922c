#pragma once

#include <algorithm>
#include <climits>

#include "kernels/cpu/common/blas_library.h"
#include "kernels/cpu/common/routine.h"
#include "kernels/pick.h"

namespace breakeven::cpu {

/// "dgemm" for double and "gemm".
template <class T>
std::string blas_name(const std::string& routine) {
    return pick<T>("s", "d", "c", "z") + routine;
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

/// A row for each operation whose routines the library has. The library and the name must outlive them.
std::vector<ImplementationRow> blas_rows(const BlasLibrary& library, std::string_view name);

} // namespace breakeven::cpu
