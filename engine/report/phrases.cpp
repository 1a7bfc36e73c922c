#include "engine/report/phrases.h"

#include <fmt/core.h>

#include "engine/report/labels.h"

namespace breakeven {

std::string joined_parts(const std::vector<std::string>& parts, std::string_view separator) {
    std::string text;
    for (const std::string& part : parts) {
        if (!part.empty()) {
            text.append(text.empty() ? "" : separator).append(part);
        }
    }
    return text;
}

std::string capitalised(std::string_view text) {
    std::string result(text);
    if (!result.empty() && result.front() >= 'a' && result.front() <= 'z') {
        result.front() = static_cast<char>(result.front() - 'a' + 'A');
    }
    return result;
}

std::string as_sentence(std::string_view text) {
    return std::string(text) + (text.empty() || text.ends_with('.') ? "" : ".");
}

std::string counted(double count, std::string_view noun) {
    return fmt::format("{} {}{}", format_count(count), noun, count == 1 ? "" : "s");
}

} // namespace breakeven
