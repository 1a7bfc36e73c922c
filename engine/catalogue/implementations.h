#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace breakeven {

/// What an implementation's name means. Which operations have it is in the runners' tables.
struct ImplementationName {
    std::string_view id;
    std::string_view label;
    std::string_view description;
    /// Slow on purpose: runs only when asked for, and never counts in a verdict.
    bool teaching = false;
};

inline constexpr auto implementation_names = std::to_array<ImplementationName>({
    {"eigen", "Eigen", "Eigen as a user gets it"},
    {"openblas", "OpenBLAS", "OpenBLAS and LAPACK, on the right kernels for the processor"},
    {"cublas", "cuBLAS", "NVIDIA's BLAS"},
    {"cusolver", "cuSOLVER", "NVIDIA's factorisations"},
    {"tuned", "tuned", "Eigen spread over threads on the CPU; Breakeven's own kernels on the GPU"},
    {"direct", "direct", "distances from the differences of coordinates"},
    {"product", "product", "distances through a matrix product"},
    {"naive", "naive", "textbook loops: scalar on one CPU thread, uncoalesced on the GPU", true},
    {"coalesced", "coalesced", "the naive kernel with neighbouring threads on neighbouring memory", true},
    {"tiled", "tiled", "the coalesced kernel with tiles in shared memory", true},
    {"divergent", "divergent", "the same arithmetic, with neighbouring threads on different branches", true},
    {"looped", "looped", "one library call for each member of a batch", true},
});

/// Null for a name that this version does not know, as a recording may hold.
constexpr const ImplementationName* find_implementation(std::string_view id) {
    const auto* found = std::ranges::find(implementation_names, id, &ImplementationName::id);
    return found == implementation_names.end() ? nullptr : found;
}

constexpr bool is_teaching(std::string_view id) {
    const ImplementationName* name = find_implementation(id);
    return name != nullptr && name->teaching;
}

} // namespace breakeven
