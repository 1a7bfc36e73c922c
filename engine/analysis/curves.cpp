#include "engine/analysis/curves.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "engine/catalogue/implementations.h"

namespace breakeven {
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
    if (!result.ok()) {
        curves.untimed.push_back(&result);
        return;
    }
    curves.sizes.push_back(measured.size);
    curves.variants[variant_of(measured)].push_back(&result);
    if (is_teaching(measured.implementation)) {
        return;
    }
    if (measured.device == Device::cpu) {
        curves.cpu_best.push_back(&result);
        if (measured.implementation == "eigen") {
            curves.eigen.push_back(&result);
        }
    } else if (measured.transfer) {
        curves.gpu_best[*measured.transfer].push_back(&result);
    }
}

void arrange(Curves& curves) {
    const auto seconds = [](const Result* result) { return result->total_seconds.median; };
    const int default_threads = curves.recording->machine.cpu.threads;
    keep_least(curves.eigen,
               [&](const Result* result) { return std::abs(result->measured.threads.value_or(1) - default_threads); });
    keep_least(curves.cpu_best, seconds);
    for (auto& [transfer, curve] : curves.gpu_best) {
        keep_least(curve, seconds);
    }
    for (auto& [variant, curve] : curves.variants) {
        keep_least(curve, seconds);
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
    explicit CurvesBySeries(const Recording& recording) : recording_(&recording) {}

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
    const Recording* recording_;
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
    if (series.precision == Precision::f32) {
        Series twin = series;
        twin.precision = Precision::tf32;
        if (Curves* curves = by_series.find(twin)) {
            add(*curves, result);
            if (by_series.find(series) == nullptr) {
                return; // It was measured only for its twin.
            }
        }
    }
    add(by_series.find_or_add(series), result);
}

} // namespace

const Result* at_size(const Curve& curve, Index size) {
    const auto found = std::ranges::lower_bound(curve, size, {}, size_of);
    return found != curve.end() && size_of(*found) == size ? *found : nullptr;
}

Variant variant_of(const Case& measured) {
    return {measured.device, measured.implementation, measured.transfer, measured.threads};
}

const Curve& Curves::gpu(Transfer transfer) const {
    static const Curve none;
    const auto found = gpu_best.find(transfer);
    return found == gpu_best.end() ? none : found->second;
}

std::vector<Curves> curves_of(const Recording& recording) {
    CurvesBySeries by_series(recording);
    for (const Study& study : recording.plan.studies) {
        add_planned(by_series, study);
    }
    // The GPU's come first, so that every tf32 series exists by the time its CPU results do.
    for (const Result& result : recording.results) {
        if (result.measured.device == Device::gpu) {
            add(by_series.find_or_add(result.measured.series), result);
        }
    }
    for (const Result& result : recording.results) {
        if (result.measured.device == Device::cpu) {
            add_cpu_result(by_series, result);
        }
    }
    std::vector<Curves> all = by_series.take();
    std::ranges::for_each(all, arrange);
    return all;
}

const Curves* find_series(const std::vector<Curves>& all, const Series& series) {
    const auto found = std::ranges::find(all, series, &Curves::series);
    return found == all.end() ? nullptr : &*found;
}

const Result* slower_library_result(const Curves& curves, const Case& measured) {
    constexpr double notable_factor = 1.5;
    const auto result_of = [&](const char* implementation) {
        const auto curve = curves.variants.find({Device::gpu, implementation, measured.transfer});
        return curve == curves.variants.end() ? nullptr : at_size(curve->second, measured.size);
    };
    const Result* ours =
        measured.series == curves.series && measured.implementation == "tuned" ? result_of("tuned") : nullptr;
    const Result* library = result_of("cublas");
    const bool outrun = ours != nullptr && library != nullptr &&
                        library->total_seconds.median >= notable_factor * ours->total_seconds.median;
    return outrun ? library : nullptr;
}

Transfer headline_transfer(const Curves& curves) {
    if (!curves.gpu_best.empty()) {
        return curves.gpu_best.begin()->first;
    }
    return curves.transfers.empty() ? Transfer::pageable : curves.transfers.front();
}

} // namespace breakeven
