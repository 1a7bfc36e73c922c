#include "engine/model/shape.h"

#include <charconv>

#include "engine/model/text.h"

namespace breakeven::inline model {

std::string to_string(Extent extent) {
    if (extent == swept_size) {
        return "n";
    }
    return std::to_string(extent.factor) + (extent.swept ? "n" : "");
}

std::string to_string(const Shape& shape) {
    std::string text;
    for (const Extent& extent : shape) {
        text += (text.empty() ? "" : "x") + to_string(extent);
    }
    return text;
}

Shape shape_from_string(std::string_view text) {
    Shape shape;
    for (const std::string& part : split(plain(text), 'x')) {
        Extent& extent = shape.emplace_back(Extent{.swept = part.ends_with('n')});
        const char* end = part.data() + part.size() - (extent.swept ? 1 : 0);
        if (const auto read = std::from_chars(part.data(), end, extent.factor);
            part != "n" && (read.ec != std::errc{} || read.ptr != end)) {
            return {};
        }
    }
    return shape;
}

} // namespace breakeven::inline model
