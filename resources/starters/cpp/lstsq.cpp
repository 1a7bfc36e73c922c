// The x with the least ‖A·x − b‖, by modified Gram-Schmidt. Breakeven makes
// the inputs and checks the result.
#include <breakeven.h>

constexpr auto OPERATION = "lstsq";

using breakeven::Index;

template <class T>
void cpu(breakeven::Call<T> call) {
    T* r = static_cast<T*>(
        call.scratch(call.cols * (call.cols + 1) * sizeof(T)));
    const Index m = call.rows, n = call.cols;
    // A and b may be overwritten.
    T* a = const_cast<T*>(call.in(0));
    T* b = const_cast<T*>(call.in(1));
    for (Index step = 0; step < n; ++step) {
        const T* q = a + step * m;
#pragma omp parallel for
        for (Index col = step + 1; col <= n; ++col) {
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
    }
    // R has ones on its diagonal.
    for (Index row = n - 1; row >= 0; --row) {
        T x = r[row * (n + 1) + n];
        for (Index col = row + 1; col < n; ++col) {
            x -= r[row * (n + 1) + col] * call.out(0)[col];
        }
        call.out(0)[row] = x;
    }
}
