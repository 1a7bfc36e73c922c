#include "engine/schedule/open_sizes.h"

#include <algorithm>

namespace breakeven::schedule {
namespace {

using Times = predict::History::Times;

template <class Counts>
Times best_times(const predict::History& history, const Series& series, const Counts& counts) {
    Times best;
    for (const auto& [variant, times] : history.variants_of(series)) {
        if (!variant.implementation->teaching && counts(variant)) {
            for (const auto& [size, seconds] : times) {
                double& least = best.try_emplace(size, seconds).first->second;
                least = std::min(least, seconds);
            }
        }
    }
    return best;
}

/// On the GPU in that mode, or with none on the CPU. Where a user's code has times, it alone counts.
Times times_in_verdict(const predict::History& history, const Series& series, std::optional<Transfer> transfer) {
    const Times of_user = best_times(history, series, [&](const Variant& variant) {
        return variant.transfer == transfer && variant.implementation->by_user();
    });
    return of_user.empty()
               ? best_times(history, series, [&](const Variant& variant) { return variant.transfer == transfer; })
               : of_user;
}

bool is_open_between(const Times& cpu, const Times& gpu, Index size, double lead) {
    std::optional<double> below;
    for (const auto& [measured, seconds] : gpu) {
        if (measured == size || !cpu.contains(measured)) {
            continue;
        }
        const double speedup = cpu.at(measured) / seconds;
        if (measured > size) {
            return !below || (std::min(*below, speedup) < lead && std::max(*below, speedup) > 1 / lead);
        }
        below = speedup;
    }
    return !below || *below < lead;
}

} // namespace

bool is_open(const predict::History& history, const SeriesGroup& group, Index size, double lead) {
    const Times cpu = times_in_verdict(history, group.cpu_series, std::nullopt);
    bool has_gpu_times = false;
    for (const Series& series : group.gpu_series) {
        for (const Transfer transfer : measurable_transfers) {
            const Times gpu = times_in_verdict(history, series, transfer);
            if (!gpu.empty() && is_open_between(cpu, gpu, size, lead)) {
                return true;
            }
            has_gpu_times = has_gpu_times || !gpu.empty();
        }
    }
    return !has_gpu_times;
}

bool is_slow_reference(const Case& to_measure, const predict::History& history) {
    constexpr double slow_seconds = 0.1;
    constexpr double behind = 1.3;
    const Times& own = history.times_of(to_measure);
    const auto above = own.upper_bound(to_measure.size);
    if (!to_measure.implementation->cpu_reference || above == own.begin() ||
        predict::least_case_seconds(to_measure, history.predict(to_measure)) < slow_seconds) {
        return false;
    }
    const auto& [size, seconds] = *std::prev(above);
    const Times rivals = best_times(history, to_measure.series, [&](const Variant& variant) {
        return variant.device == Device::cpu && variant.implementation != to_measure.implementation &&
               variant.implementation->author == Author::library && variant.threads >= to_measure.threads;
    });
    return rivals.contains(size) && seconds >= behind * rivals.at(size);
}

} // namespace breakeven::schedule
