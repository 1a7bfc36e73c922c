// Each thread keeps eight sums in registers, so one element of B that it
// reads from shared memory serves eight products.
#include <breakeven.h>

constexpr auto OPERATION = "gemm";
constexpr bool row_major = true;

template <class T>
__global__ void product(const T* a, const T* b, T* c, int rows, int cols,
                        int inner) {
    __shared__ T a_tile[32][32];
    __shared__ T b_tile[32][32];
    const int x = threadIdx.x;
    const int y = threadIdx.y * 8;
    const int col = blockIdx.x * 32 + x;
    const int row = blockIdx.y * 32 + y;
    T sums[8] = {};
    for (int first = 0; first < inner; first += 32) {
        for (int i = 0; i < 8; ++i) {
            const bool in_a = row + i < rows && first + x < inner;
            const bool in_b = col < cols && first + y + i < inner;
            a_tile[y + i][x] = in_a ? a[(row + i) * inner + first + x] : 0;
            b_tile[y + i][x] = in_b ? b[(first + y + i) * cols + col] : 0;
        }
        __syncthreads();
        for (int k = 0; k < 32; ++k) {
            const T from_b = b_tile[k][x];
            for (int i = 0; i < 8; ++i) {
                sums[i] += a_tile[y + i][k] * from_b;
            }
        }
        __syncthreads();
    }
    for (int i = 0; i < 8; ++i) {
        if (row + i < rows && col < cols) {
            c[(row + i) * cols + col] = sums[i];
        }
    }
}

template <class T>
void gpu(breakeven::Call<T> call) {
    const dim3 blocks((call.cols + 31) / 32, (call.rows + 31) / 32);
    product<<<blocks, dim3(32, 4), 0, call.stream>>>(call.in(0), call.in(1),
                                                     call.out(0), call.rows,
                                                     call.cols, call.inner);
}
