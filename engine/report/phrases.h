#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace breakeven {

/// Leaves out the empty parts.
std::string joined_parts(const std::vector<std::string>& parts, std::string_view separator);

std::string capitalised(std::string_view text);

/// With a full stop, unless it is empty or has one.
std::string as_sentence(std::string_view text);

/// "1 call", "12 calls"
std::string counted(double count, std::string_view noun);

} // namespace breakeven
