#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

namespace breakeven::inline model {

/// Any size, count or offset. Operands pass 2³¹ elements.
using Index = std::int64_t;

/// One dimension of a shape, or a batch: a number (`32`) or a multiple of the swept size (`n`, `16n`).
struct Extent {
    Index factor = 1;
    bool swept = false;

    [[nodiscard]] constexpr Index at(Index size) const { return swept ? factor * size : factor; }
    auto operator<=>(const Extent&) const = default;
};

inline constexpr Extent swept_size{.factor = 1, .swept = true};

/// Rows, columns and inner dimension, as many as the operation has.
using Shape = std::vector<Extent>;

std::string to_string(Extent extent);
std::string to_string(const Shape& shape); ///< "16nxn"
/// The reverse, in any letter case and spacing. Empty for any other text.
Shape shape_from_string(std::string_view text);

/// Whether it has no prime factor above 7.
constexpr bool is_smooth(Index length) {
    for (const Index prime : {2, 3, 5, 7}) {
        while (length > 1 && length % prime == 0) {
            length /= prime;
        }
    }
    return length == 1;
}

/// The least length from this one on that has no prime factor above 7.
constexpr Index next_smooth(Index length) {
    Index least = 2 * length;
    for (Index of_7 = 1; of_7 < least; of_7 *= 7) {
        for (Index of_5 = of_7; of_5 < least; of_5 *= 5) {
            for (Index of_3 = of_5; of_3 < least; of_3 *= 3) {
                Index smooth = of_3;
                while (smooth < length) {
                    smooth *= 2;
                }
                least = smooth < least ? smooth : least;
            }
        }
    }
    return least;
}

/// The sizes from `first` to `last`, both included.
struct SizeRange {
    Index first = 1;
    Index last = 1;

    bool operator==(const SizeRange&) const = default;
};

} // namespace breakeven::inline model
