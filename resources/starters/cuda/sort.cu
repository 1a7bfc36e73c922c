// x in rising order, in place. Breakeven makes the inputs and checks the
// result.
#include <breakeven.h>

constexpr auto OPERATION = "sort";

using breakeven::Index;

// One step of a bitonic sort. Each key meets the one whose index differs in
// the bits of `mask`.
template <class T>
__global__ void order_pairs(T* x, Index n, Index mask) {
    const Index i = Index(blockIdx.x) * blockDim.x + threadIdx.x;
    const Index other = i ^ mask;
    if (i < other && other < n && x[other] < x[i]) {
        const T larger = x[i];
        x[i] = x[other];
        x[other] = larger;
    }
}

template <class T>
void gpu(breakeven::Call<T> call) {
    const auto step = [&](Index mask) {
        order_pairs<<<(call.rows + 255) / 256, 256, 0, call.stream>>>(
            call.out(0), call.rows, mask);
    };
    for (Index run = 1; run < call.rows; run *= 2) {
        step(2 * run - 1);
        for (Index apart = run / 2; apart > 0; apart /= 2) {
            step(apart);
        }
    }
}
