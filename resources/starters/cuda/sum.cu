// Σ x. Breakeven makes the inputs and checks the result.
#include <breakeven.h>

#include <algorithm>

constexpr auto OPERATION = "sum";

using breakeven::Index;

template <class T>
__global__ void add_up(breakeven::Call<T> call) {
    T sum = 0;
    for (Index i = Index(blockIdx.x) * blockDim.x + threadIdx.x;
         i < call.rows; i += Index(gridDim.x) * blockDim.x) {
        sum += call.in(0)[i];
    }
    for (int apart = 16; apart > 0; apart /= 2) {
        sum += __shfl_down_sync(~0U, sum, apart);
    }
    if (threadIdx.x % 32 == 0) {
        atomicAdd(call.out(0), sum);
    }
}

template <class T>
void gpu(breakeven::Call<T> call) {
    cudaMemsetAsync(call.out(0), 0, sizeof(T), call.stream);
    add_up<<<std::min<Index>((call.rows + 255) / 256, 512), 256, 0,
             call.stream>>>(call);
}
