#pragma once

#include <cstdlib>
#include <filesystem>

namespace breakeven::platform {

/// The folder above the one that holds this program.
inline std::filesystem::path installation_folder() {
    return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
}

/// $XDG_CACHE_HOME/breakeven, or ~/.cache/breakeven. Empty without a home, and then nothing is cached.
inline std::filesystem::path default_cache_folder() {
    if (const char* cache = std::getenv("XDG_CACHE_HOME"); cache != nullptr && cache[0] == '/') {
        return std::filesystem::path(cache) / "breakeven";
    }
    const char* home = std::getenv("HOME");
    return home == nullptr || home[0] == '\0' ? "" : std::filesystem::path(home) / ".cache" / "breakeven";
}

struct Folders {
    std::filesystem::path runners = installation_folder() / "libexec" / "breakeven";
    std::filesystem::path cache = default_cache_folder();
};

} // namespace breakeven::platform
