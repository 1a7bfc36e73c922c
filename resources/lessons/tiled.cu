// A block loads a tile of A and one of B into shared memory, and uses each
// element 32 times.
#include <breakeven.h>

constexpr auto OPERATION = "gemm";
constexpr bool row_major = true;

template <class T>
__global__ void product(const T* a, const T* b, T* c, int rows, int cols,
                        int inner) {
    __shared__ T a_tile[32][32];
    __shared__ T b_tile[32][32];
    const int x = threadIdx.x;
    const int y = threadIdx.y;
    const int col = blockIdx.x * 32 + x;
    const int row = blockIdx.y * 32 + y;
    T sum = 0;
    for (int first = 0; first < inner; first += 32) {
        const bool in_a = row < rows && first + x < inner;
        const bool in_b = col < cols && first + y < inner;
        a_tile[y][x] = in_a ? a[row * inner + first + x] : 0;
        b_tile[y][x] = in_b ? b[(first + y) * cols + col] : 0;
        __syncthreads();
        for (int k = 0; k < 32; ++k) {
            sum += a_tile[y][k] * b_tile[k][x];
        }
        __syncthreads();
    }
    if (row < rows && col < cols) {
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
