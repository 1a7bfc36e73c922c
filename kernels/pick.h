#pragma once

#include <tuple>
#include <type_traits>

namespace breakeven {

/// Chooses among a C library's forms of a function, so that its caller is written once. They are in BLAS's order:
/// f32, f64, and if T may be complex, c64 and c128.
template <class T, class... Forms>
constexpr auto pick(Forms... forms) {
    static_assert(sizeof(T) >= sizeof(float), "The 16-bit types have no such forms.");
    constexpr std::size_t place = std::is_floating_point_v<T> ? sizeof(T) / 8 : 2 + sizeof(T) / 16;
    return std::get<place>(std::tuple(forms...));
}

} // namespace breakeven
