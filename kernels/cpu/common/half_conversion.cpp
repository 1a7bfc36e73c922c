#include "kernels/cpu/common/half_conversion.h"

#include <immintrin.h>

#include "engine/catalogue/scalar_types.h"
#include "engine/platform/host_memory.h"
#include "kernels/product_sides.h"

namespace breakeven::cpu {
namespace {

constexpr Index f16c_lanes = 8;

/// How many of the elements the F16C instructions can take.
Index count_for_f16c(Index count) {
    return __builtin_cpu_supports("f16c") ? count - count % f16c_lanes : 0;
}

[[gnu::target("f16c")]] void convert_with_f16c(const Half* from, float* to, Index count) {
    for (Index i = 0; i < count; i += f16c_lanes) {
        _mm256_storeu_ps(to + i, _mm256_cvtph_ps(_mm_loadu_si128(reinterpret_cast<const __m128i*>(from + i))));
    }
}

[[gnu::target("f16c")]] void convert_with_f16c(const float* from, Half* to, Index count) {
    for (Index i = 0; i < count; i += f16c_lanes) {
        _mm_storeu_si128(reinterpret_cast<__m128i*>(to + i),
                         _mm256_cvtps_ph(_mm256_loadu_ps(from + i), _MM_FROUND_TO_NEAREST_INT));
    }
}

template <class From, class To>
void convert_each(const From* from, To* to, Index first, Index end) {
#pragma omp simd
    for (Index i = first; i < end; ++i) {
        to[i] = static_cast<To>(from[i]);
    }
}

template <class From, class To>
void convert_f16(const From* from, To* to, Index count) {
    const Index vectorised = count_for_f16c(count);
    if (vectorised > 0) {
        convert_with_f16c(from, to, vectorised);
    }
    convert_each(from, to, vectorised, count);
}

} // namespace

void convert(const Half* from, float* to, Index count) {
    convert_f16(from, to, count);
}

void convert(const Bfloat16* from, float* to, Index count) {
    convert_each(from, to, 0, count);
}

void convert(const float* from, Half* to, Index count) {
    convert_f16(from, to, count);
}

void convert(const float* from, Bfloat16* to, Index count) {
    convert_each(from, to, 0, count);
}

template <class T>
ImplementationRow::Prepare through_f32(ImplementationRow::Prepare in_f32) {
    if (in_f32 == nullptr) {
        return nullptr;
    }
    return [in_f32 = std::move(in_f32)](const Problem& problem, int threads) {
        Problem widened = problem;
        widened.precision = catalogue::f32;
        widened.batch = 1;
        const Routine product = in_f32(widened, threads);
        const ProductSides s = product_sides(problem);
        const std::array counts{s.m * s.k, s.k * s.n, s.m * s.n};
        const auto memory = std::make_shared<std::array<platform::HostMemory, 3>>();
        Buffers wide;
        for (std::size_t operand = 0; operand < counts.size(); ++operand) {
            wide.address.at(operand) = memory->at(operand).reserve(counts.at(operand) * Index{sizeof(float)});
        }
        return each_member(problem, "to f32, " + product.name + ", and back",
                           [memory, wide, counts, threads, compute = product.compute](const Buffers& b) {
                               convert(b.as<T>(0), wide.as<float>(0), counts[0], threads);
                               convert(b.as<T>(1), wide.as<float>(1), counts[1], threads);
                               compute(wide, 1);
                               convert(wide.as<float>(2), b.as<T>(2), counts[2], threads);
                           });
    };
}

template ImplementationRow::Prepare through_f32<Half>(ImplementationRow::Prepare);
template ImplementationRow::Prepare through_f32<Bfloat16>(ImplementationRow::Prepare);

} // namespace breakeven::cpu
