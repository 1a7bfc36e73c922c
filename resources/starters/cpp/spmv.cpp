// y = A·x, with A in CSR. Breakeven makes the inputs and checks the result.
#include <breakeven.h>

constexpr auto OPERATION = "spmv";

using breakeven::Index;

template <class T>
void cpu(breakeven::Call<T> call) {
#pragma omp parallel for
    for (Index row = 0; row < call.rows; ++row) {
        T sum = 0;
        for (int entry = call.row_offsets()[row];
             entry < call.row_offsets()[row + 1]; ++entry) {
            sum += call.in(0)[entry] * call.in(3)[call.columns()[entry]];
        }
        call.out(0)[row] = sum;
    }
}
