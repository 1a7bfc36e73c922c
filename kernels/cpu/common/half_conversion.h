#pragma once

#include "engine/measure/parallel.h"
#include "engine/operations/half.h"
#include "kernels/cpu/common/routine.h"

// Few CPUs multiply 16-bit numbers, so products go through f32. The conversions are inside the clock.
namespace breakeven::cpu {

using operations::Bfloat16;
using operations::Half;

void convert(const Half* from, float* to, Index count);
void convert(const Bfloat16* from, float* to, Index count);
void convert(const float* from, Half* to, Index count);
void convert(const float* from, Bfloat16* to, Index count);

template <class From, class To>
void convert(const From* from, To* to, Index count, int threads) {
    constexpr Index worth_sharing = 1 << 15;
    if (threads == 1 || count < worth_sharing) {
        convert(from, to, count);
        return;
    }
    measure::on_threads(threads, [&](int thread) {
        const IndexRange share = share_of(count, thread, threads);
        convert(from + share.first, to + share.first, share.count);
    });
}

/// A product of two operands of the 16-bit type T, by a routine for f32. Null if that is.
template <class T>
ImplementationRow::Prepare through_f32(ImplementationRow::Prepare in_f32);

} // namespace breakeven::cpu
