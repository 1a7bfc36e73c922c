#include "engine/analysis/curves.h"

#include "engine/operations/operation.h"

#include <algorithm>
#include <cstdlib>
#include <ranges>
#include <utility>

#include "engine/model/statistics.h"

namespace breakeven::analysis {
namespace {

Index size_of(const Result* result) {
    return result->measured.size;
}

/// Sorts by size and keeps, at each size, the result with the least `cost`.
template <class Cost>
void keep_least(Curve& curve, Cost cost) {
    std::ranges::sort(curve, {}, [&](const Result* result) { return std::pair(size_of(result), cost(result)); });
    curve.erase(std::ranges::unique(curve, {}, size_of).begin(), curve.end());
}

template <class T>
void sort_unique(std::vector<T>& values) {
    std::ranges::sort(values);
    values.erase(std::ranges::unique(values).begin(), values.end());
}

void add(Curves& curves, const Result& result) {
    const Case& measured = result.measured;
    if (measured.transfer) {
        curves.transfers.push_back(*measured.transfer);
    }
    if (measured.implementation->by_user()) {
        curves.user_devices.insert(measured.device);
    }
    if (result.had(Disturbance::too_busy) && !measured.implementation->teaching) {
        curves.busy_sizes.insert(measured.size);
    }
    if (!result.ok()) {
        curves.untimed.push_back(&result);
        return;
    }
    curves.sizes.push_back(measured.size);
    curves.variants[variant_of(measured)].push_back(&result);
    if (measured.implementation->teaching) {
        return;
    }
    if (measured.device == Device::cpu) {
        curves.cpu_best.push_back(&result);
        if (measured.implementation->cpu_reference) {
            curves.cpu_reference.push_back(&result);
        }
    } else if (measured.transfer) {
        curves.gpu_best[*measured.transfer].push_back(&result);
    }
}

/// Moves all but the user's results out of the curve.
Curve take_builtin(Curve& curve) {
    const auto others =
        std::ranges::partition(curve, [](const Result* result) { return result->measured.implementation->by_user(); });
    Curve taken(others.begin(), others.end());
    curve.erase(others.begin(), others.end());
    keep_least(taken, [](const Result* result) { return result->total_seconds.median; });
    return taken;
}

void set_user_code_apart(Curves& curves) {
    if (curves.user_devices.contains(Device::cpu)) {
        curves.cpu_builtin = take_builtin(curves.cpu_best);
        curves.cpu_reference.clear();
    }
    if (curves.user_devices.contains(Device::gpu)) {
        for (auto& [transfer, curve] : curves.gpu_best) {
            curves.gpu_builtin[transfer] = take_builtin(curve);
        }
        std::erase_if(curves.gpu_best, [](const auto& mode) { return mode.second.empty(); });
    }
}

bool is_ours(const Result* result) {
    return result->measured.implementation->author == Author::ours;
}

/// Replaces each result of our own routines by the best library's, where there is one.
void replace_ours(const Curves& curves, Curve& best) {
    for (const Result*& result : best) {
        const Result* library = best_library_result(curves, result->measured);
        result = is_ours(result) && library != nullptr ? library : result;
    }
}

void arrange(Curves& curves) {
    set_user_code_apart(curves);
    const auto seconds = [](const Result* result) { return result->total_seconds.median; };
    const int default_threads = curves.recording->machine.cpu.threads;
    keep_least(curves.cpu_reference,
               [&](const Result* result) { return std::abs(result->measured.threads.value_or(1) - default_threads); });
    keep_least(curves.cpu_best, seconds);
    for (auto& [transfer, curve] : curves.gpu_best) {
        keep_least(curve, seconds);
    }
    for (auto& [variant, curve] : curves.variants) {
        keep_least(curve, seconds);
    }
    // A named card is modelled with NVIDIA's batched routines, which it would be unfair to set against our own.
    if (curves.recording->has_named_card() && curves.series.batch != Extent{}) {
        curves.cpu_best_with_ours = curves.cpu_best;
        replace_ours(curves, curves.cpu_best);
    }
    sort_unique(curves.sizes);
    sort_unique(curves.transfers);
    if (curves.transfers.empty()) {
        curves.transfers.push_back(Transfer::pageable);
    }
}

/// The series in the order first met.
class CurvesBySeries {
public:
    explicit CurvesBySeries(const recording::Recording& recording) : recording_(&recording) {}

    Curves* find(const Series& series) {
        const auto found = places_.find(series);
        return found == places_.end() ? nullptr : &all_[found->second];
    }

    Curves& find_or_add(const Series& series) {
        const auto [place, is_new] = places_.try_emplace(series, all_.size());
        if (is_new) {
            all_.push_back({.recording = recording_, .series = series});
        }
        return all_[place->second];
    }

    std::vector<Curves> take() { return std::move(all_); }

private:
    const recording::Recording* recording_;
    std::map<Series, std::size_t> places_;
    std::vector<Curves> all_;
};

void add_planned(CurvesBySeries& by_series, const Study& study) {
    for (const Series& series : study.series()) {
        Curves& curves = by_series.find_or_add(series);
        curves.study = &study;
        curves.transfers.insert(curves.transfers.end(), study.transfers.begin(), study.transfers.end());
    }
}

void add_cpu_result(CurvesBySeries& by_series, const Result& result) {
    const Series& series = result.measured.series;
    bool shared = false;
    for (const Precision& precision : series.operation->precisions) {
        Series on_gpu = series;
        on_gpu.precision = precision;
        if (Curves* curves = precision->stored_as == series.precision ? by_series.find(on_gpu) : nullptr) {
            add(*curves, result);
            shared = true;
        }
    }
    // It may have been measured only to be compared with those.
    if (!shared || by_series.find(series) != nullptr) {
        add(by_series.find_or_add(series), result);
    }
}

/// Gives each series the results of its cheaper alternative, which gets no curves unless it was planned too.
void attach_alternatives(std::vector<Curves>& all, const recording::Recording& recording) {
    std::set<Series> attached;
    for (Curves& curves : all) {
        const std::optional<Study> study =
            curves.study == nullptr ? std::nullopt : operations::alternative_to(*curves.study);
        for (const Series& series : study ? study->series() : std::vector<Series>{}) {
            if (series.precision != curves.series.precision) {
                continue;
            }
            attached.insert(series);
            for (const Result& result : recording.results) {
                if (result.ok() && result.measured.series == series) {
                    curves.alternative.push_back(&result);
                }
            }
        }
    }
    std::erase_if(all,
                  [&](const Curves& curves) { return curves.study == nullptr && attached.contains(curves.series); });
}

template <class Filter>
std::vector<Curves> curves_of_results(const recording::Recording& recording, const Filter& is_wanted) {
    CurvesBySeries by_series(recording);
    for (const Study& study : recording.plan.studies) {
        add_planned(by_series, study);
    }
    // The GPU's come first, so that every series of theirs exists by the time its CPU results do.
    std::vector<const Result*> on_cpu;
    for (const Result& result : recording.results | std::views::filter(is_wanted)) {
        if (result.measured.device == Device::gpu) {
            add(by_series.find_or_add(result.measured.series), result);
        } else {
            on_cpu.push_back(&result);
        }
    }
    for (const Result* result : on_cpu) {
        add_cpu_result(by_series, *result);
    }
    std::vector<Curves> all = by_series.take();
    attach_alternatives(all, recording);
    std::ranges::for_each(all, arrange);
    return all;
}

} // namespace

const Result* at_size(const Curve& curve, Index size) {
    const auto found = std::ranges::lower_bound(curve, size, {}, size_of);
    return found != curve.end() && size_of(*found) == size ? *found : nullptr;
}

const Curve& Curves::gpu(Transfer transfer) const {
    static const Curve none;
    const auto found = gpu_best.find(transfer);
    return found == gpu_best.end() ? none : found->second;
}

std::vector<Curves> curves_of(const recording::Recording& recording) {
    return curves_of_results(recording, [](const Result& /*result*/) { return true; });
}

std::optional<Curves> curves_at_size(const recording::Recording& recording, const Series& series, Index size) {
    const Series on_cpu = series.on_cpu();
    std::vector<Curves> all = curves_of_results(recording, [&](const Result& result) {
        // A user's code at any size keeps the built-in routines from counting as that device's best.
        const Case& measured = result.measured;
        return (measured.size == size || measured.implementation->by_user()) &&
               measured.series == (measured.device == Device::cpu ? on_cpu : series);
    });
    const auto found = std::ranges::find(all, series, &Curves::series);
    return found == all.end() ? std::nullopt : std::optional(std::move(*found));
}

const Curves* find_series(const std::vector<Curves>& all, const Series& series) {
    const auto found = std::ranges::find(all, series, &Curves::series);
    return found == all.end() ? nullptr : &*found;
}

const Work& measured_work(const Curves& curves, Index size) {
    const auto has_it = [&](const auto& variant) { return at_size(variant.second, size) != nullptr; };
    return at_size(std::ranges::find_if(curves.variants, has_it)->second, size)->work;
}

std::optional<Work> work_at(const Curve& curve, Index size) {
    if (const Series& series = curve.front()->measured.series; series.operation->work != nullptr) {
        return work_of(series.at(size));
    }
    if (curve.size() < 2) {
        return std::nullopt;
    }
    const auto next = std::ranges::lower_bound(curve.begin() + 1, curve.end() - 1, size, {}, size_of);
    const Result& below = **std::prev(next);
    Work work = (*next)->work;
    for (const auto count : {&Work::flop_count, &Work::input_bytes, &Work::output_bytes, &Work::operand_bytes}) {
        work.*count = along_line(static_cast<double>(size), static_cast<double>(size_of(&below)), below.work.*count,
                                 static_cast<double>(size_of(*next)), work.*count);
    }
    return work;
}

const Result* best_library_result(const Curves& curves, const Case& measured) {
    const Result* library = nullptr;
    for (const auto& [variant, curve] : curves.variants) {
        const Result* result = variant.transfer == measured.transfer ? at_size(curve, measured.size) : nullptr;
        if (result != nullptr && !variant.implementation->teaching &&
            variant.implementation->author == Author::library &&
            (library == nullptr || result->total_seconds.median < library->total_seconds.median)) {
            library = result;
        }
    }
    return library;
}

const Result* slower_library_result(const Curves& curves, const Case& measured) {
    constexpr double notable_factor = 1.5;
    const auto curve = curves.variants.find(variant_of(measured));
    const Result* ours = curve == curves.variants.end() ? nullptr : at_size(curve->second, measured.size);
    if (ours == nullptr || ours->measured != measured || measured.implementation->author != Author::ours ||
        measured.implementation->teaching) {
        return nullptr;
    }
    const Result* library = best_library_result(curves, measured);
    return library != nullptr && library->total_seconds.median >= notable_factor * ours->total_seconds.median ? library
                                                                                                              : nullptr;
}

const Result& as_with_a_library(const Curves& curves, const Result& result) {
    const Result* library = slower_library_result(curves, result.measured);
    return library == nullptr ? result : *library;
}

Curves with_libraries_alone(Curves curves) {
    const auto keep_libraries = [&](Curve& curve) {
        replace_ours(curves, curve);
        std::erase_if(curve, is_ours);
    };
    keep_libraries(curves.cpu_best);
    for (auto& [transfer, curve] : curves.gpu_best) {
        keep_libraries(curve);
    }
    return curves;
}

Transfer headline_transfer(const Curves& curves) {
    if (!curves.gpu_best.empty()) {
        return curves.gpu_best.begin()->first;
    }
    return curves.transfers.empty() ? Transfer::pageable : curves.transfers.front();
}

} // namespace breakeven::analysis
