#pragma once

#include <filesystem>

namespace breakeven {

/// ../libexec/breakeven, from the folder of this program.
std::filesystem::path default_runner_folder();

/// $XDG_CACHE_HOME/breakeven, or ~/.cache/breakeven. Empty without a home, and then nothing is cached.
std::filesystem::path default_cache_folder();

struct Folders {
    std::filesystem::path runners = default_runner_folder();
    std::filesystem::path cache = default_cache_folder();
};

} // namespace breakeven
