// Neighbouring threads take neighbouring columns, so a warp reads one run
// of memory. The sum stays in a register.
#include <breakeven.h>

constexpr auto OPERATION = "gemm";
constexpr bool row_major = true;

template <class T>
__global__ void product(const T* a, const T* b, T* c, int rows, int cols,
                        int inner) {
    const int col = blockIdx.x * blockDim.x + threadIdx.x;
    const int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < rows && col < cols) {
        T sum = 0;
        for (int k = 0; k < inner; ++k) {
            sum += a[row * inner + k] * b[k * cols + col];
        }
        c[row * cols + col] = sum;
    }
}

template <class T>
void gpu(breakeven::Call<T> call) {
    const dim3 blocks((call.cols + 31) / 32, (call.rows + 31) / 32);
    product<<<blocks, dim3(32, 32), 0, call.stream>>>(
        call.in(0), call.in(1), call.out(0), call.rows, call.cols,
        call.inner);
}
