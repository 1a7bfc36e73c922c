#include "engine/platform/folders.h"

#include <cstdlib>

namespace breakeven::platform {

std::filesystem::path installation_folder() {
    return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
}

std::filesystem::path default_cache_folder() {
    if (const char* cache = std::getenv("XDG_CACHE_HOME"); cache != nullptr && cache[0] == '/') {
        return std::filesystem::path(cache) / "breakeven";
    }
    const char* home = std::getenv("HOME");
    return home == nullptr || home[0] == '\0' ? "" : std::filesystem::path(home) / ".cache" / "breakeven";
}

} // namespace breakeven::platform
