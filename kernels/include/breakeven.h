#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

// What a .cpp or .cu file needs to be measured by Breakeven. It defines `cpu`, `gpu` or both, as templates or for one
// precision:
//
//     template <class T> void cpu(breakeven::Call<T> call);
//     void gpu(breakeven::Call<float> call);
//
// T is float or double, or where the operation has the type:
//
//     c64, c128   std::complex<float> and <double>; in a .cu file, cuda::std::complex
//     f16, bf16   _Float16 and breakeven::Bfloat16; in a .cu file, __half and __nv_bfloat16
//
// It may also define:
//
//     void describe(breakeven::Work& work);  // makes the file an operation of its own
//     constexpr auto OPERATION = "gemm";     // or says which built-in one it is a version of
//     constexpr auto SIZES = "64..4096";
//     constexpr bool row_major = true;       // matrices are column-major without it

#ifdef __CUDACC__
#define BREAKEVEN_ON_BOTH __host__ __device__
#else
#define BREAKEVEN_ON_BOTH
#endif

struct CUstream_st; // A cudaStream_t points to one.

namespace breakeven {

using Index = std::int64_t;

inline constexpr int most_operands = 8;

/// Whether the formula's first and second matrix are stored transposed.
struct Transposes {
    bool a = false;
    bool b = false;
    /// Whether they are conjugated too, as with the letter C.
    bool conjugate_a = false;
    bool conjugate_b = false;

    BREAKEVEN_ON_BOTH explicit operator bool() const { return a || b; }
};

/// bf16 in a .cpp file, since few compilers have one. Compute in float.
class Bfloat16 {
public:
    Bfloat16() = default;
    Bfloat16(float value) { // NOLINT(google-explicit-constructor)
        std::uint32_t wide = 0;
        std::memcpy(&wide, &value, sizeof wide);
        bits_ = static_cast<std::uint16_t>((wide + 0x7FFF + (wide >> 16 & 1)) >> 16);
    }
    operator float() const { // NOLINT(google-explicit-constructor)
        const std::uint32_t wide = std::uint32_t{bits_} << 16;
        float value = 0;
        std::memcpy(&value, &wide, sizeof value);
        return value;
    }

private:
    std::uint16_t bits_;
};

/// One call. Operands are in host memory in `cpu`, and in device memory in `gpu`. They are dense, and the members of a
/// batch follow each other.
template <class T>
struct Call {
    /// The size of your own operation. Of a built-in one, the same as `rows`.
    Index n = 1;
    /// The shape. With overlapped copies `gpu` is called on slices, which are not square.
    Index rows = 1;
    Index cols = 1;
    Index inner = 1;
    Index batch = 1;
    Transposes transpose;
    /// Work on any other stream is timed rightly too, but may cost two more waits.
    CUstream_st* stream = nullptr;

    /// Counted from 0, in the order of the formula or of `describe`. An in-out operand is among both.
    [[nodiscard]] BREAKEVEN_ON_BOTH const T* in(int index) const { return static_cast<const T*>(inputs[index]); }
    [[nodiscard]] BREAKEVEN_ON_BOTH T* out(int index) const { return static_cast<T*>(outputs[index]); }

    /// The inputs of `spmv` after its values: the column of each entry, and where each row starts. x is in(3).
    [[nodiscard]] BREAKEVEN_ON_BOTH const int* columns() const { return static_cast<const int*>(inputs[1]); }
    [[nodiscard]] BREAKEVEN_ON_BOTH const int* row_offsets() const { return static_cast<const int*>(inputs[2]); }
    /// The second output of `lu`: row i was exchanged with row pivots[i], counting from 1.
    [[nodiscard]] BREAKEVEN_ON_BOTH int* pivots() const { return static_cast<int*>(outputs[1]); }

    /// Memory beside the operands. Only the first call allocates; later ones get the same blocks, in the same order.
    [[nodiscard]] void* scratch(std::size_t bytes) const { return take_scratch(scratch_owner, bytes); }

    void* inputs[most_operands] = {};
    void* outputs[most_operands] = {};
    void* (*take_scratch)(void* owner, std::size_t bytes) = nullptr;
    void* scratch_owner = nullptr;
};

/// The operands of your own operation at size `n`, in elements. Inputs hold seeded noise between -1 and 1.
struct Work {
    Index n = 1;
    /// Of one call, if you know it.
    double flops = 0;
    /// How far an element of `gpu`'s result may be from `cpu`'s, relative to its size or to the mean size of all. With
    /// 0, 0.001 for float and 4e-8 for double.
    double tolerance = 0;

    void input(Index count) { add(count, true, false); }
    void output(Index count) { add(count, false, true); }
    /// An input that the call overwrites. It is put back outside the clock.
    void inout(Index count) { add(count, true, true); }

    struct Operand {
        Index count;
        bool is_input;
        bool is_output;
    };
    Operand operands[most_operands] = {};
    int operand_count = 0;

private:
    void add(Index count, bool is_input, bool is_output) {
        if (operand_count++ < most_operands) {
            operands[operand_count - 1] = {count, is_input, is_output};
        }
    }
};

} // namespace breakeven
