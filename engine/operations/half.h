#pragma once

#include <bit>
#include <cstdint>

// The two 16-bit types, for storing alone. Both round to the nearest, and to the even one of two.
namespace breakeven::operations {

/// IEEE's binary16: 5 bits of exponent and 10 of mantissa.
class Half {
public:
    Half() = default;

    constexpr explicit Half(double value) {
        const auto single = std::bit_cast<std::uint32_t>(static_cast<float>(value));
        const std::uint32_t size = single & 0x7FFF'FFFF;
        std::uint32_t rounded = (size - 0x3800'0000 + 0xFFF + (size >> 13 & 1)) >> 13;
        if (size < 0x3880'0000) { // Adding a half leaves a subnormal's bits last, and rounded.
            rounded = std::bit_cast<std::uint32_t>(std::bit_cast<float>(size) + 0.5F) & 0x7FF;
        } else if (size >= 0x4780'0000) {
            rounded = size > 0x7F80'0000 ? 0x7E00 : 0x7C00;
        }
        bits_ = static_cast<std::uint16_t>((single >> 16 & 0x8000) | rounded);
    }

    constexpr operator float() const { // NOLINT(google-explicit-constructor)
        const std::uint32_t shifted = std::uint32_t{bits_ & 0x7FFFU} << 13;
        const float size = shifted >= 0x0F80'0000 ? std::bit_cast<float>(shifted | 0x7F80'0000)
                                                  : std::bit_cast<float>(shifted) * 0x1p112F;
        return bits_ >= 0x8000 ? -size : size;
    }

private:
    std::uint16_t bits_ = 0;
};

/// The upper half of a float.
class Bfloat16 {
public:
    Bfloat16() = default;

    constexpr explicit Bfloat16(double value) {
        const auto single = std::bit_cast<std::uint32_t>(static_cast<float>(value));
        const bool is_nan = (single & 0x7FFF'FFFF) > 0x7F80'0000;
        bits_ = static_cast<std::uint16_t>(is_nan ? 0x7FC0 : (single + 0x7FFF + (single >> 16 & 1)) >> 16);
    }

    constexpr operator float() const { // NOLINT(google-explicit-constructor)
        return std::bit_cast<float>(std::uint32_t{bits_} << 16);
    }

private:
    std::uint16_t bits_ = 0;
};

} // namespace breakeven::operations
