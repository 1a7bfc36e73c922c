#include "engine/analysis/verdict/refine.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>
#include <utility>

#include "engine/analysis/verdict/crossings.h"
#include "engine/analysis/verdict/limiting_ceiling.h"
#include "engine/predict/time_model.h"

namespace breakeven::analysis {
namespace {

// Widths are in doublings of the size. Gaps narrower than these are within the drift between runs.
constexpr double finest_gap_in_crossing = 0.17;
constexpr double finest_gap_near_level = 0.29;
/// Over a wider gap than this, nothing shows that the curves stay close.
constexpr double finest_gap_in_tie = 0.7;
/// A curve is drawn well enough with one size for each doubling, and a gap's worth for that is this share of its width.
constexpr double finest_gap_in_curve = 1.1;
constexpr double worth_for_drawing = 0.1;

/// A gap between measured sizes that is worth splitting.
struct Gap {
    SizeRange sizes;
    double worth = 0;
};

double width_of(SizeRange gap) {
    return std::log2(static_cast<double>(gap.last) / static_cast<double>(gap.first));
}

/// The coarse sizes are the roundest, which suit the CPU best, so between two that it wins well the GPU may be ahead.
/// Over more than a doubling, the same holds of the GPU's lead.
bool is_near_level(const Ratio& ratio, double width) {
    return ratio.speedup.median > 1 / thresholds.safe_lead &&
           ratio.speedup.median < (width > finest_gap_in_curve ? thresholds.safe_lead : thresholds.near_lead);
}

std::vector<Gap> undecided_gaps(const std::vector<Ratio>& ratios) {
    std::vector<Gap> gaps;
    const std::vector<LogSpeedup> points = log_speedups_of(ratios);
    const std::vector<Lead> leads = leads_of(points);
    for (std::size_t index = 0; index + 1 < points.size(); ++index) {
        const LogSpeedup& from = points[index];
        const LogSpeedup& to = points[index + 1];
        const SizeRange sizes{from.size, to.size};
        const double width = width_of(sizes);
        const double middle = std::exp((from.position + to.position) / 2);
        const auto lead =
            std::ranges::find_if(leads, [&](const Lead& one) { return one.crossing && one.crossing->holds(middle); });
        if (lead != leads.end()) {
            // Where the curves stay close, more sizes cannot place the crossing, so a sharp one is served first.
            const double interval = std::log2(lead->crossing->high / lead->crossing->low);
            const double worth = width > finest_gap_in_tie ? width : width / std::max(1.0, interval);
            if (worth > finest_gap_in_crossing) {
                gaps.push_back({sizes, worth});
            }
        } else if (width > finest_gap_near_level &&
                   (from.ahead() != to.ahead() || is_near_level(ratios[index], width) ||
                    is_near_level(ratios[index + 1], width))) {
            gaps.push_back({sizes, width / 2}); // A lead may hide here.
        }
    }
    return gaps;
}

std::vector<Gap> gaps_too_wide_to_draw(const std::set<Index>& sizes) {
    std::vector<Gap> gaps;
    for (Index before = 0; const Index size : sizes) {
        if (const SizeRange gap{std::exchange(before, size), size};
            gap.first > 0 && width_of(gap) > finest_gap_in_curve) {
            gaps.push_back({gap, worth_for_drawing * width_of(gap)});
        }
    }
    return gaps;
}

/// The sizes with a result of any status. A mode that has times narrows them to its own, and the CPU's without a time.
std::set<Index> tried_sizes(const Curves& curves, std::optional<Transfer> transfer = {}) {
    std::set<Index> sizes;
    if (transfer && curves.gpu_best.contains(*transfer)) {
        for (const Result* result : curves.gpu(*transfer)) {
            sizes.insert(result->measured.size);
        }
    } else {
        sizes.insert(curves.sizes.begin(), curves.sizes.end());
    }
    for (const Result* untimed : curves.untimed) {
        if (!transfer || untimed->measured.transfer.value_or(*transfer) == *transfer) {
            sizes.insert(untimed->measured.size);
        }
    }
    return sizes;
}

bool gpu_ends_steadily_ahead(const std::vector<Ratio>& ratios) {
    const auto lapse = std::ranges::find_if(ratios.rbegin(), ratios.rend(),
                                            [](const Ratio& ratio) { return clear_winner(ratio) != Device::gpu; });
    return lapse != ratios.rbegin() && (ratios.back().speedup.median >= thresholds.safe_lead ||
                                        static_cast<double>(ratios.back().size) >=
                                            thresholds.steady_span * static_cast<double>(lapse.base()->size));
}

Beyond beyond_in_mode(const Curves& curves, const std::vector<Ratio>& ratios) {
    const Ratio& largest = ratios.back();
    if (gpu_ends_steadily_ahead(ratios)) {
        return Beyond::settled;
    }
    // Only a time of data that has left the CPU's cache shows how near the CPU comes to its memory's ceiling.
    const bool past_cache = !predict::TimeModel(*curves.recording).fits_in_cache(largest.subject->work, Device::cpu);
    if (past_cache && limiting_ceiling_beyond(curves, largest)) {
        return Beyond::settled;
    }
    return largest.lead() < thresholds.safe_lead ? Beyond::level : Beyond::open;
}

} // namespace

Index round_size_within(SizeRange gap, bool must_be_smooth) {
    const double ratio = static_cast<double>(gap.last) / static_cast<double>(gap.first);
    const auto along = [&](double share) { return static_cast<double>(gap.first) * std::pow(ratio, share); };
    for (auto step = static_cast<Index>(std::bit_floor(static_cast<std::uint64_t>(gap.last))); step > 1; step /= 2) {
        const Index size = std::llround(along(0.5) / static_cast<double>(step)) * step;
        if (static_cast<double>(size) >= along(0.3) && static_cast<double>(size) <= along(0.7) &&
            (!must_be_smooth || is_smooth(size))) {
            return size;
        }
    }
    const Index middle = std::llround(along(0.5));
    return !must_be_smooth || is_smooth(middle) ? middle : 0;
}

std::vector<WantedSize> sizes_wanted_in_gaps(const Curves& curves) {
    if (!curves.series.swept()) {
        return {};
    }
    std::vector<WantedSize> wanted;
    const auto want = [&](const std::vector<Gap>& gaps, Transfer transfer) {
        const std::set<Index> tried = tried_sizes(curves, transfer);
        for (const Gap& gap : gaps) {
            const Index size = round_size_within(gap.sizes, curves.series.operation->fourier);
            if (size > 0 && !tried.contains(size)) {
                wanted.push_back({size, std::min(gap.worth, 1.0), transfer});
            }
        }
    };
    for (const auto& [transfer, gpu] : curves.gpu_best) {
        want(undecided_gaps(speedups_over_cpu_best(curves, gpu)), transfer);
    }
    const Transfer drawn = curves.gpu_best.empty() ? Transfer::pageable : curves.gpu_best.begin()->first;
    want(gaps_too_wide_to_draw(tried_sizes(curves, drawn)), drawn);
    return wanted;
}

Beyond beyond_largest_size(const Curves& curves) {
    const std::set<Index> tried = tried_sizes(curves);
    Beyond beyond = curves.gpu_best.empty() ? Beyond::open : Beyond::settled;
    for (const auto& [transfer, gpu] : curves.gpu_best) {
        const std::vector<Ratio> ratios = speedups_over_cpu_best(curves, gpu);
        const bool has_largest = !ratios.empty() && ratios.back().size == *tried.rbegin();
        beyond = std::max(beyond, has_largest ? beyond_in_mode(curves, ratios) : Beyond::open);
    }
    return beyond;
}

} // namespace breakeven::analysis
