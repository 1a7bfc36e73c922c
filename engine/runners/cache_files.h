#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "engine/model/machine.h"

namespace breakeven::runners {

/// For what holds only for this hardware, these libraries' versions, ours, and `subject`. Empty without a folder.
std::filesystem::path cache_file(const std::filesystem::path& folder, std::string_view kind, const Machine& machine,
                                 const std::string& subject);

/// Does nothing if it cannot, since what is cached can be measured again.
void write_cache_file(const std::filesystem::path& file, std::string_view bytes);

} // namespace breakeven::runners
