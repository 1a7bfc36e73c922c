#include <cblas.h>
#include <lapacke.h>
#include <omp.h>
#include <sys/mman.h>

#include <cstring>
#include <stdexcept>

#include "tests/benchmark/references/bare.h"

// OpenBLAS called directly, and threaded loops that only stream. A is the size and B the threads.
namespace bare {
namespace {

constexpr Count arena_count = Count{1} << 27;

/// 1 GiB in huge pages, so that the reference is not the one with the handicap.
double* make_arena() {
    void* memory = mmap(nullptr, 8 * arena_count, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise(memory, 8 * arena_count, MADV_HUGEPAGE);
    auto* values = static_cast<double*>(memory);
    constexpr Count piece = 1 << 18;
#pragma omp parallel for
    for (Count first = 0; first < arena_count; first += piece) {
        fill(values + first, piece);
    }
    return values;
}

double lapack_seconds(const std::string& name, int n, double* arena) {
    const Count elements = Count{n} * n;
    const double* original = arena;
    double* a = arena + elements + 520;
    double* b = a + elements + 520;
    std::vector<int> pivots(n);
    const auto restore = [&] {
        std::memcpy(a, original, 8 * elements);
        std::memcpy(b, original, 8 * Count{n});
        for (Count i = 0; i < n && name == "cholesky"; ++i) {
            a[i * n + i] += n;
        }
    };
    if (name == "gemm") {
        return median_seconds(
            [&] { cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, original, n, a, n, 0, b, n); });
    }
    return median_seconds(restore, [&] {
        int info = 0;
        if (name == "lu") {
            info = LAPACKE_dgetrf_work(LAPACK_COL_MAJOR, n, n, a, n, pivots.data());
        } else if (name == "cholesky") {
            info = LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'L', n, a, n);
        } else {
            info = LAPACKE_dgesv_work(LAPACK_COL_MAJOR, n, 1, a, n, pivots.data(), b, n);
        }
        if (info != 0) {
            throw std::runtime_error(name + " failed");
        }
    });
}

/// A gemv reads its matrix as a sum does.
__attribute__((target_clones("avx512f", "avx2", "default"))) double stream(char kind, Count n, double* x, double* y,
                                                                           double* z) {
    double sum = 0;
    if (kind == 'd') {
#pragma omp simd reduction(+ : sum)
        for (Count i = 0; i < n; ++i) {
            sum += x[i] * y[i];
        }
    } else if (kind == 'g') {
#pragma omp simd reduction(+ : sum)
        for (Count i = 0; i < n; ++i) {
            sum += x[i];
        }
    } else if (kind == 'x') {
        std::transform(x, x + n, y, y, [](double a, double b) { return 0.75 * a + b; });
    } else if (kind == 'm') {
#pragma omp simd
        for (Count i = 0; i < n; ++i) {
            z[i] += x[i] * y[i];
        }
    } else {
        std::transform(x, x + n, y, z, std::plus{});
    }
    return sum;
}

double stream_seconds(const std::string& name, Count n, double* arena) {
    const char kind = name == "axpy" ? 'x' : name[0];
    return median_seconds([&] {
#pragma omp parallel
        {
            const Count share = n / omp_get_num_threads();
            double* x = arena + share * omp_get_thread_num();
            [[maybe_unused]] const volatile double kept = stream(kind, share, x, x + n, x + 2 * n);
        }
    });
}

} // namespace
} // namespace bare

int main() {
    double* arena = bare::make_arena();
    return bare::serve([&](const std::string& name, bare::Count size, bare::Count threads) {
        openblas_set_num_threads(static_cast<int>(threads));
        omp_set_num_threads(static_cast<int>(threads));
        const bool lapack = name == "gemm" || name == "lu" || name == "cholesky" || name == "solve";
        return lapack ? bare::lapack_seconds(name, static_cast<int>(size), arena)
                      : bare::stream_seconds(name, size, arena);
    });
}
