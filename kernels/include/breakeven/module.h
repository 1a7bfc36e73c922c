#pragma once

#include <cstddef>
#include <cstdint>

// What a runner and a user's compiled file know of each other. The runner cannot include breakeven.h, whose names are
// the engine's too.
namespace breakeven::compiled {

inline constexpr int most_operands = 8;

struct Arguments {
    std::int64_t n, rows, cols, inner, batch;
    bool transposes_a, transposes_b, conjugates_a, conjugates_b;
    void* stream;
    void* inputs[most_operands];
    void* outputs[most_operands];
    void* (*take_scratch)(void* owner, std::size_t bytes);
    void* scratch_owner;
};

struct Description {
    double flops, tolerance;
    /// It may be more than there is room for.
    int operand_count;
    std::int64_t counts[most_operands];
    bool is_input[most_operands], is_output[most_operands];
};

/// Returns null, or why a launch failed.
using Function = const char* (*)(const Arguments&);

/// The file's `cpu` or its `gpu`.
struct Side {
    bool defined;
    /// For f32, f64, c64, c128, f16 and bf16. Null for one that the file lacks, or was not compiled for.
    Function functions[6];
};

struct Module {
    Side cpu, gpu;
    /// Null if the file has none.
    Description (*describe)(std::int64_t n);
    bool row_major;
    const char* compiler;
};

} // namespace breakeven::compiled
