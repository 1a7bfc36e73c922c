#include "engine/operations/half.h"

#include <gtest/gtest.h>

#include <cmath>

namespace breakeven::operations {
namespace {

template <class T>
void expect_nearest_and_even(std::uint16_t largest_finite) {
    const auto value_of = [](int bits) {
        return static_cast<float>(std::bit_cast<T>(static_cast<std::uint16_t>(bits)));
    };
    const auto bits_of = [](double value) { return int{std::bit_cast<std::uint16_t>(T(value))}; };
    for (int bits = 0; bits < largest_finite; ++bits) {
        const double middle = (double{value_of(bits)} + value_of(bits + 1)) / 2;
        ASSERT_EQ(bits_of(value_of(bits)), bits);
        ASSERT_EQ(bits_of(-middle), 0x8000 + bits + bits % 2);
        ASSERT_EQ(bits_of(std::nextafter(static_cast<float>(middle), HUGE_VALF)), bits + 1);
    }
    EXPECT_EQ(bits_of(HUGE_VAL), largest_finite + 1);
    EXPECT_TRUE(std::isnan(value_of(0xFFFF)));
    EXPECT_EQ(value_of(bits_of(-1.5)), -1.5F);
}

TEST(HalfTypes, RoundToTheNearestAndToEven) {
    expect_nearest_and_even<Half>(0x7BFF);
    expect_nearest_and_even<Bfloat16>(0x7F7F);
    EXPECT_EQ(static_cast<float>(Half(65504)), 65504);
}

} // namespace
} // namespace breakeven::operations
