#pragma once

#include <cstdint>

#include "engine/model/problem.h"

// Random numbers as a function of their position, so that any number of threads writes the same inputs.
namespace breakeven::operations {

/// SplitMix64's output at `index`, in the sequence that `seed` picks.
constexpr std::uint64_t random_bits(std::uint64_t seed, Index index) {
    std::uint64_t bits = (seed + 1) * 0xD1B54A32D192ED03 + static_cast<std::uint64_t>(index) * 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
}

/// Uniform between -1 and 1.
constexpr double noise(std::uint64_t seed, Index index) {
    return static_cast<double>(static_cast<std::int64_t>(random_bits(seed, index))) * 0x1p-63;
}

} // namespace breakeven::operations
