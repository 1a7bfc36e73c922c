#pragma once

// Breakeven compiles this before a user's file, and BREAKEVEN_ENTRY after it. All that can be is here, out of reach of
// the file's macros.
#include <breakeven.h>
#include <breakeven/module.h>

#include <type_traits>
#include <utility>

#ifdef BREAKEVEN_CUDA
#include <cuda_runtime_api.h>
#endif

// These headers are slow to compile, so each type is here only when it is asked for.
#if defined(BREAKEVEN_C64) || defined(BREAKEVEN_C128)
#ifdef BREAKEVEN_CUDA
#include <cuda/std/complex>
#define BREAKEVEN_COMPLEX ::cuda::std::complex
#else
#include <complex>
#define BREAKEVEN_COMPLEX std::complex
#endif
#endif
#if defined(BREAKEVEN_CUDA) && (defined(BREAKEVEN_F16) || defined(BREAKEVEN_BF16))
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#define BREAKEVEN_HALF __half
#define BREAKEVEN_BFLOAT16 __nv_bfloat16
#else
#define BREAKEVEN_HALF _Float16
#define BREAKEVEN_BFLOAT16 Bfloat16
#endif

namespace breakeven::compiled {

namespace defaults {
constexpr bool row_major = false;
}

template <class Caller, class Argument, class = void>
struct Takes : std::false_type {};

template <class Caller, class Argument>
struct Takes<Caller, Argument, decltype(Caller::call(std::declval<Argument&>()))> : std::true_type {};

template <class Caller, class T>
constexpr bool has = Takes<Caller, Call<T>>::value;

template <class Caller, class T>
const char* call(const Arguments& given) {
    Call<T> call{given.n,
                 given.rows,
                 given.cols,
                 given.inner,
                 given.batch,
                 {given.transposes_a, given.transposes_b, given.conjugates_a, given.conjugates_b},
                 static_cast<CUstream_st*>(given.stream)};
    for (int index = 0; index < most_operands; ++index) {
        call.inputs[index] = given.inputs[index];
        call.outputs[index] = given.outputs[index];
    }
    call.take_scratch = given.take_scratch;
    call.scratch_owner = given.scratch_owner;
    Caller::call(call);
#ifdef BREAKEVEN_CUDA
    // The file has its own copy of CUDA's runtime, and only that one knows of a launch that failed.
    if (const cudaError_t error = given.stream == nullptr ? cudaSuccess : cudaGetLastError(); error != cudaSuccess) {
        return cudaGetErrorString(error);
    }
#endif
    return nullptr;
}

template <class Caller, class T, bool Wanted>
Function function_of() {
    if constexpr (Wanted && has<Caller, T>) {
        return call<Caller, T>;
    } else {
        return nullptr;
    }
}

template <class Caller>
Description describe(std::int64_t n) {
    Work work{};
    work.n = n;
    Caller::call(work);
    Description description{work.flops, work.tolerance, work.operand_count, {}, {}, {}};
    for (int index = 0; index < most_operands; ++index) {
        description.counts[index] = work.operands[index].count;
        description.is_input[index] = work.operands[index].is_input;
        description.is_output[index] = work.operands[index].is_output;
    }
    return description;
}

#define BREAKEVEN_TEXT(value) #value
#define BREAKEVEN_VERSION_TEXT(major, minor) BREAKEVEN_TEXT(major) "." BREAKEVEN_TEXT(minor)
#if defined(__CUDACC_VER_MAJOR__)
constexpr const char* compiler_name = "nvcc " BREAKEVEN_VERSION_TEXT(__CUDACC_VER_MAJOR__, __CUDACC_VER_MINOR__);
#elif defined(__clang__)
constexpr const char* compiler_name = "Clang " BREAKEVEN_VERSION_TEXT(__clang_major__, __clang_minor__);
#else
constexpr const char* compiler_name = "GCC " BREAKEVEN_VERSION_TEXT(__GNUC__, __GNUC_MINOR__);
#endif

#ifndef BREAKEVEN_F32
#define BREAKEVEN_F32 0
#endif
#ifndef BREAKEVEN_F64
#define BREAKEVEN_F64 0
#endif

template <class Caller, bool F32, bool F64>
Side side_of() {
    Side side{has<Caller, float> || has<Caller, double>,
              {function_of<Caller, float, F32>(), function_of<Caller, double, F64>()}};
#ifdef BREAKEVEN_C64
    side.functions[2] = function_of<Caller, BREAKEVEN_COMPLEX<float>, true>();
#endif
#ifdef BREAKEVEN_C128
    side.functions[3] = function_of<Caller, BREAKEVEN_COMPLEX<double>, true>();
#endif
#ifdef BREAKEVEN_F16
    side.functions[4] = function_of<Caller, BREAKEVEN_HALF, true>();
#endif
#ifdef BREAKEVEN_BF16
    side.functions[5] = function_of<Caller, BREAKEVEN_BFLOAT16, true>();
#endif
    for (const Function function : side.functions) {
        side.defined = side.defined || function != nullptr;
    }
    return side;
}

template <class Cpu, class Gpu, class Describe>
Module module_of(bool row_major) {
#ifdef BREAKEVEN_PRECISION_NAMED
    constexpr bool f32 = BREAKEVEN_F32 != 0;
    constexpr bool f64 = BREAKEVEN_F64 != 0;
#else
    // Double, unless a side has float alone.
    constexpr bool f32 = (has<Cpu, float> && !has<Cpu, double>) || (has<Gpu, float> && !has<Gpu, double>);
    constexpr bool f64 = !f32;
#endif
    Module found{side_of<Cpu, f32, f64>(), side_of<Gpu, f32, f64>(), nullptr, row_major, compiler_name};
    if constexpr (Takes<Describe, Work>::value) {
        found.describe = describe<Describe>;
    }
    return found;
}

} // namespace breakeven::compiled

/// Calls the file's function of that name, if it has one.
#define BREAKEVEN_CALLER(Caller, function)                                                                        \
    struct Caller {                                                                                               \
        template <class BreakevenArgument>                                                                        \
        static auto call(BreakevenArgument& breakeven_argument) -> decltype(void(function(breakeven_argument))) { \
            function(breakeven_argument);                                                                         \
        }                                                                                                         \
    };

// ::row_major finds the file's own before one that a using-directive brings.
#define BREAKEVEN_ENTRY                                                                                                \
    using namespace breakeven::compiled::defaults;                                                                     \
    BREAKEVEN_CALLER(BreakevenCpu, cpu)                                                                                \
    BREAKEVEN_CALLER(BreakevenGpu, gpu)                                                                                \
    BREAKEVEN_CALLER(BreakevenDescribe, describe)                                                                      \
    extern "C" __attribute__((visibility("default"))) void breakeven_module(                                           \
        breakeven::compiled::Module* breakeven_found) {                                                                \
        *breakeven_found = breakeven::compiled::module_of<BreakevenCpu, BreakevenGpu, BreakevenDescribe>(::row_major); \
    }
