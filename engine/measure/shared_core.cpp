#include "engine/measure/shared_core.h"

#include <algorithm>
#include <cstdint>

#include "engine/measure/sampling.h"
#include "engine/model/statistics.h"

namespace breakeven::measure {
namespace {

constexpr std::uint64_t steps = 3000;

// The empty assembly keeps the compiler from folding or vectorising a loop.
void independent_steps() {
    std::uint64_t a = 0;
    std::uint64_t b = 0;
    std::uint64_t c = 0;
    std::uint64_t d = 0;
#pragma GCC unroll 4
    for (std::uint64_t step = 0; step < 2 * steps; ++step) {
        a += step;
        b ^= step;
        c -= step;
        d |= step;
        asm volatile("" : "+r"(a), "+r"(b), "+r"(c), "+r"(d));
    }
}

void chained_steps() {
    std::uint64_t value = 3;
    for (std::uint64_t step = 0; step < steps; ++step) {
        value *= value;
        asm volatile("" : "+r"(value));
    }
}

} // namespace

double read_contention() {
    const double before = seconds_of(chained_steps);
    const double independent = seconds_of(independent_steps);
    // An interrupt in a lone chain would pass for a quiet core.
    return independent / std::min(before, seconds_of(chained_steps));
}

bool SharedCoreDetector::was_shared(const std::vector<double>& contention) {
    constexpr double shared_from = 1.15;
    // No single reading decides, since a false quiet would put every later case in doubt.
    constexpr std::size_t fewest_to_show_quiet = 12;
    if (contention.size() >= fewest_to_show_quiet) {
        const double low = quantile(contention, 0.1);
        quiet_contention_ = std::min(low, quiet_contention_.value_or(low));
    }
    return quiet_contention_ && !contention.empty() && median(contention) > shared_from * *quiet_contention_;
}

} // namespace breakeven::measure
