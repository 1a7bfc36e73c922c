// X = A⁻¹, by Gauss-Jordan elimination. Breakeven makes the inputs and
// checks the result.
#include <breakeven.h>

#include <cmath>

constexpr auto OPERATION = "inverse";

using breakeven::Index;

template <class T>
void invert(T* a, T* x, Index n) {
    for (Index i = 0; i < n * n; ++i) {
        x[i] = i % (n + 1) == 0 ? 1 : 0;
    }
    for (Index step = 0; step < n; ++step) {
        Index pivot = step;
        for (Index row = step + 1; row < n; ++row) {
            pivot =
                std::abs(a[step * n + row]) > std::abs(a[step * n + pivot])
                    ? row
                    : pivot;
        }
        // Column `step` of A holds the multipliers, so it is left as it is.
        const T* by = a + step * n;
        for (Index col = step + 1; col < 2 * n; ++col) {
            T* column = col < n ? a + col * n : x + (col - n) * n;
            const T scaled = column[pivot] / by[pivot];
            for (Index row = 0; row < n; ++row) {
                column[row] -= by[row] * scaled;
            }
            column[pivot] = column[step];
            column[step] = scaled;
        }
    }
}

template <class T>
void cpu(breakeven::Call<T> call) {
    const Index n = call.rows;
#pragma omp parallel for
    for (Index member = 0; member < call.batch; ++member) {
        // A may be overwritten.
        invert(const_cast<T*>(call.in(0)) + member * n * n,
               call.out(0) + member * n * n, n);
    }
}
