// Σ x. Breakeven makes the inputs and checks the result.
#include <breakeven.h>

constexpr auto OPERATION = "sum";

using breakeven::Index;

template <class T>
void cpu(breakeven::Call<T> call) {
    double sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
    for (Index i = 0; i < call.rows; ++i) {
        sum += call.in(0)[i];
    }
    *call.out(0) = T(sum);
}
