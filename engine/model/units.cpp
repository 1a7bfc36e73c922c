#include "engine/model/units.h"

#include <fmt/core.h>

#include <cmath>
#include <initializer_list>
#include <string_view>

namespace breakeven::inline model {
namespace {

/// `value` is in the first unit, and each further unit is a thousand times the one before.
std::string in_best_unit(double value, std::initializer_list<std::string_view> units) {
    const auto* unit = units.begin();
    while (std::abs(value) >= 999.5 && unit + 1 != units.end()) {
        value /= 1000;
        ++unit;
    }
    std::string digits = fmt::format("{:.{}f}", value, std::abs(value) < 99.95 ? 1 : 0);
    if (digits.ends_with(".0")) {
        digits.resize(digits.size() - 2);
    }
    return fmt::format("{} {}", digits, *unit);
}

} // namespace

std::string format_seconds(double seconds) {
    return seconds == 0 ? "0 s" : in_best_unit(seconds * 1e9, {"ns", "µs", "ms", "s"});
}

std::string format_bytes(double bytes) {
    return in_best_unit(bytes, {"B", "kB", "MB", "GB", "TB", "PB", "EB"});
}

std::string format_bytes_per_second(double bytes_per_second) {
    return format_bytes(bytes_per_second) + "/s";
}

std::string format_flops(double flops) {
    return in_best_unit(flops, {"FLOP/s", "kFLOP/s", "MFLOP/s", "GFLOP/s", "TFLOP/s", "PFLOP/s"});
}

} // namespace breakeven::inline model
