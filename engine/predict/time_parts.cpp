#include "engine/predict/time_parts.h"

#include <algorithm>

#include "engine/predict/time_model.h"

namespace breakeven::predict {
namespace {

/// For a recording without ceilings. Launches and small copies take about this long on any card.
constexpr double typical_latency_seconds = 8e-6;

PhaseTime phase_time(double seconds, double latency_seconds, double floor_seconds) {
    return {seconds, std::min(seconds, std::max(seconds - latency_seconds, floor_seconds))};
}

} // namespace

double TimeParts::working_copy_seconds() const {
    return overlapped ? std::max(h2d.working_seconds, d2h.working_seconds) : h2d.working_seconds + d2h.working_seconds;
}

std::optional<TimeParts> time_parts_of(const Result& result, const recording::Recording& recording) {
    const auto& trace = result.trace;
    const auto& transfer = result.measured.transfer;
    if (!trace || !transfer || trace->wall_seconds <= 0) {
        return std::nullopt;
    }

    const auto& gpu = recording.ceilings.gpu;
    const double launch_seconds = gpu ? gpu->launch_seconds : typical_latency_seconds;
    const double copy_latency_seconds = gpu ? link_of(*gpu, *transfer).latency_seconds : typical_latency_seconds;
    const LeastTimes least = TimeModel(recording)
                                 .least_times(result.work, result.measured.series.precision, transfer)
                                 .value_or(LeastTimes{});

    const double total = result.total_seconds.median;
    TimeParts parts{.scale = total / trace->wall_seconds, .overlapped = transfer == Transfer::overlapped};
    const auto busy = [&](Phase phase) { return trace->busy_seconds(phase) * parts.scale; };
    parts.h2d = phase_time(busy(Phase::h2d), result.work.inputs * copy_latency_seconds, least.h2d_seconds);
    parts.kernel = phase_time(busy(Phase::kernel), launch_seconds, least.kernel_seconds());
    parts.d2h = phase_time(busy(Phase::d2h), result.work.outputs * copy_latency_seconds, least.d2h_seconds);
    const double working = parts.h2d.working_seconds + parts.kernel.working_seconds + parts.d2h.working_seconds;
    parts.latency_seconds = std::max(0.0, total - working);
    return parts;
}

} // namespace breakeven::predict
