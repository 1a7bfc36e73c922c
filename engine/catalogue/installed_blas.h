#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace breakeven::catalogue {

/// A library that is looked for where such libraries are usually installed.
struct InstalledBlas {
    std::string_view id;
    /// The starts of its files' names, the preferred first.
    std::array<std::string_view, 2> files;
};

inline constexpr auto installed_blas = std::to_array<InstalledBlas>({
    {"mkl", {"libmkl_rt.so"}},
    {"blis", {"libblis-mt.so", "libblis.so"}},
});

inline bool is_installed_blas(std::string_view id) {
    return std::ranges::count(installed_blas, id, &InstalledBlas::id) > 0;
}

} // namespace breakeven::catalogue
