// The x with the least ‖A·x − b‖, by modified Gram-Schmidt. Breakeven makes
// the inputs and checks the result.
#include <breakeven.h>

constexpr auto OPERATION = "lstsq";

using breakeven::Index;

// One block, with one thread for each column.
template <class T>
__global__ void solve(breakeven::Call<T> call, T* r) {
    const Index m = call.rows, n = call.cols;
    // A and b may be overwritten.
    T* a = const_cast<T*>(call.in(0));
    T* b = const_cast<T*>(call.in(1));
    for (Index step = 0; step < n; ++step) {
        const T* q = a + step * m;
        for (Index col = step + 1 + threadIdx.x; col <= n;
             col += blockDim.x) {
            T* column = col < n ? a + col * m : b;
            double along = 0, squares = 0;
            for (Index row = 0; row < m; ++row) {
                along += double(q[row]) * column[row];
                squares += double(q[row]) * q[row];
            }
            const T part = r[step * (n + 1) + col] = T(along / squares);
            for (Index row = 0; row < m; ++row) {
                column[row] -= part * q[row];
            }
        }
        __syncthreads();
    }
    // R has ones on its diagonal.
    for (Index row = n - 1; threadIdx.x == 0 && row >= 0; --row) {
        T x = r[row * (n + 1) + n];
        for (Index col = row + 1; col < n; ++col) {
            x -= r[row * (n + 1) + col] * call.out(0)[col];
        }
        call.out(0)[row] = x;
    }
}

template <class T>
void gpu(breakeven::Call<T> call) {
    T* r = static_cast<T*>(
        call.scratch(call.cols * (call.cols + 1) * sizeof(T)));
    solve<<<1, 256, 0, call.stream>>>(call, r);
}
