#include "engine/model/shape.h"

namespace breakeven {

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

} // namespace breakeven
