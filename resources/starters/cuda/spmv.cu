// y = A·x, with A in CSR. Breakeven makes the inputs and checks the result.
#include <breakeven.h>

constexpr auto OPERATION = "spmv";

using breakeven::Index;

// One thread for each row.
template <class T>
__global__ void multiply(breakeven::Call<T> call) {
    const Index row = Index(blockIdx.x) * blockDim.x + threadIdx.x;
    if (row < call.rows) {
        T sum = 0;
        for (int entry = call.row_offsets()[row];
             entry < call.row_offsets()[row + 1]; ++entry) {
            sum += call.in(0)[entry] * call.in(3)[call.columns()[entry]];
        }
        call.out(0)[row] = sum;
    }
}

template <class T>
void gpu(breakeven::Call<T> call) {
    multiply<<<(call.rows + 255) / 256, 256, 0, call.stream>>>(call);
}
