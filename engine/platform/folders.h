#pragma once

#include <filesystem>

namespace breakeven::platform {

/// The folder above the one that holds this program.
std::filesystem::path installation_folder();

/// $XDG_CACHE_HOME/breakeven, or ~/.cache/breakeven. Empty without a home, and then nothing is cached.
std::filesystem::path default_cache_folder();

struct Folders {
    std::filesystem::path runners = installation_folder() / "libexec" / "breakeven";
    std::filesystem::path cache = default_cache_folder();
};

} // namespace breakeven::platform
