#include "engine/schedule/skipping.h"

#include <fmt/core.h>

#include "engine/model/units.h"

namespace breakeven::schedule {

std::optional<std::string> too_large(const Case& to_measure, const Machine& machine) {
    const double bytes = work_of(to_measure.problem()).operand_bytes;
    const auto beyond = [&](Index memory_bytes, std::string_view owner) -> std::optional<std::string> {
        if (memory_bytes == 0 || bytes <= static_cast<double>(memory_bytes)) {
            return std::nullopt;
        }
        return fmt::format("Too large: its operands take {}, and the {} has {} of memory.", format_bytes(bytes), owner,
                           format_bytes(static_cast<double>(memory_bytes)));
    };
    const auto on_gpu = to_measure.device == Device::gpu ? beyond(machine.gpu->memory_bytes, "GPU") : std::nullopt;
    return on_gpu ? on_gpu : beyond(machine.cpu.memory_bytes, "host");
}

std::optional<std::string> too_slow(const Case& to_measure, double call_seconds, double limit_seconds,
                                    const Machine& machine, const predict::TimeModel& model) {
    // The watchdog times kernels one by one, so neither the copies nor a loop of short calls can trip it.
    constexpr double watchdog_seconds = 1;
    if (to_measure.device == Device::gpu && machine.gpu->has_watchdog) {
        const Index calls = to_measure.implementation->looped ? to_measure.problem().batch : 1;
        const double kernel_seconds = (call_seconds - model.copy_seconds(to_measure.problem(), *to_measure.transfer)) /
                                      static_cast<double>(calls);
        if (kernel_seconds > watchdog_seconds) {
            return fmt::format(
                "Too slow for a GPU that drives a display: a call is predicted to take {}, and the driver's watchdog "
                "may end it.",
                format_seconds(kernel_seconds));
        }
    }
    if (const double seconds = predict::least_case_seconds(to_measure, call_seconds); seconds > limit_seconds) {
        return fmt::format(
            "Too slow: predicted to take {} at {} a call, past the case limit of {}. Raise it (--case-limit) to "
            "measure this.",
            format_seconds(seconds), format_seconds(call_seconds), format_seconds(limit_seconds));
    }
    return std::nullopt;
}

} // namespace breakeven::schedule
