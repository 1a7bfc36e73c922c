#include "engine/measure/backend.h"

#include <fmt/core.h>

#include "engine/model/units.h"

namespace breakeven::measure {

void require_memory(double needed_bytes, double available_bytes, std::string_view memory) {
    if (needed_bytes > available_bytes) {
        throw Skip(fmt::format("needs {} of {} memory, and {} can be spared", format_bytes(needed_bytes), memory,
                               format_bytes(available_bytes)));
    }
}

} // namespace breakeven::measure
