// x in rising order, in place. Breakeven makes the inputs and checks the
// result.
#include <breakeven.h>

#include <algorithm>

constexpr auto OPERATION = "sort";

using breakeven::Index;

template <class T>
void cpu(breakeven::Call<T> call) {
    std::sort(call.out(0), call.out(0) + call.rows);
}
