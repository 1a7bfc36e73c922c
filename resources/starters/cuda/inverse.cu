// X = A⁻¹, by Gauss-Jordan elimination. Breakeven makes the inputs and
// checks the result.
#include <breakeven.h>

#include <cmath>

constexpr auto OPERATION = "inverse";

using breakeven::Index;

// One block for each matrix, and one thread for each column.
template <class T>
__global__ void invert(breakeven::Call<T> call) {
    const Index n = call.rows;
    // A may be overwritten.
    T* a = const_cast<T*>(call.in(0)) + blockIdx.x * n * n;
    T* x = call.out(0) + blockIdx.x * n * n;
    for (Index i = threadIdx.x; i < n * n; i += blockDim.x) {
        x[i] = i % (n + 1) == 0 ? 1 : 0;
    }
    for (Index step = 0; step < n; ++step) {
        __syncthreads();
        Index pivot = step;
        for (Index row = step + 1; row < n; ++row) {
            pivot =
                std::abs(a[step * n + row]) > std::abs(a[step * n + pivot])
                    ? row
                    : pivot;
        }
        // Column `step` of A holds the multipliers, so it is left as it is.
        const T* by = a + step * n;
        for (Index col = step + 1 + threadIdx.x; col < 2 * n;
             col += blockDim.x) {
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
void gpu(breakeven::Call<T> call) {
    invert<<<call.batch, 256, 0, call.stream>>>(call);
}
