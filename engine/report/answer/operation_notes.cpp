#include <fmt/format.h>

#include "engine/model/fftw_planning.h"
#include "engine/model/text.h"
#include "engine/model/units.h"
#include "engine/operations/operation.h"
#include "engine/report/answer/command_words.h"
#include "engine/report/answer/verdict_words.h"
#include "engine/report/text/labels.h"
#include "engine/report/text/phrases.h"

namespace breakeven::report {
namespace {

/// "2 ms on the CPU and 1 ms on the GPU", from each device's best result at the largest size that it has.
template <class Words>
std::string on_each_device(const analysis::Curves& curves, Transfer transfer, const Words& words_of) {
    std::vector<std::string> parts;
    for (const analysis::Curve* curve : {&curves.cpu_best, &curves.gpu(transfer)}) {
        if (const std::string words = curve->empty() ? "" : words_of(*curve->back()); !words.empty()) {
            parts.push_back(words + (curve == &curves.cpu_best ? " on the CPU" : " on the GPU"));
        }
    }
    return joined_parts(parts, " and ");
}

std::string alternative_note(const analysis::Curves& curves, Transfer transfer) {
    const std::string times = on_each_device(curves, transfer, [&](const Result& own) -> std::string {
        double least = HUGE_VAL;
        for (const Result* other : curves.alternative) {
            if (other->measured.size == curves.sizes.back() && own.measured.size == curves.sizes.back() &&
                other->measured.transfer == own.measured.transfer) {
                least = std::min(least, other->total_seconds.median);
            }
        }
        return std::isinf(least)
                   ? ""
                   : fmt::format("{} instead of {}", format_seconds(least), format_seconds(own.total_seconds.median));
    });
    return times.empty() ? ""
                         : fmt::format("If the result only multiplies a vector, use {}: at {} it takes {}.",
                                       curves.series.operation->cheaper_alternative,
                                       size_label(curves.series, curves.sizes.back()), times);
}

std::string planning_note(const analysis::Curves& curves, Transfer transfer) {
    const std::string times = on_each_device(curves, transfer, [](const Result& result) {
        return result.planning_seconds ? format_seconds(*result.planning_seconds) : "";
    });
    return times.empty() ? "" : fmt::format("Planning is not counted: once for the largest size, it took {}.", times);
}

/// Names the first size at which measuring FFTW's plan might turn the GPU's lead round.
std::string estimated_plan_note(const analysis::Curves& curves) {
    constexpr double most_gain = 2;
    for (const auto& [transfer, gpu] : curves.gpu_best) {
        for (const analysis::Ratio& ratio : analysis::speedups_over_cpu_best(curves, gpu)) {
            if (ratio.reference->routine.ends_with(fftw_planning::estimated) && ratio.speedup.median > 1 &&
                ratio.speedup.median < most_gain) {
                return fmt::format("At {}, FFTW's plan was only estimated. A measured one can halve the CPU's time.",
                                   size_label(curves.series, ratio.size));
            }
        }
    }
    return "";
}

std::string slow_length_note(const analysis::Curves& curves) {
    for (const Index size : curves.series.operation->fourier ? curves.sizes : std::vector<Index>{}) {
        const Problem problem = curves.series.at(size);
        if (const Index length = is_smooth(problem.rows) ? problem.cols : problem.rows; !is_smooth(length)) {
            return fmt::format(
                "A length with a prime factor above 7, such as {}, can take several times as long on either device. If "
                "you may pad it, try {}.",
                length, next_smooth(length));
        }
    }
    return "";
}

/// Names an absent library, without which the CPU's best has been seen at under 0.8 times PyTorch's speed.
std::string faster_library_note(const analysis::Curves& curves) {
    constexpr double shortest_seconds = 1e-3; // Nothing is known of shorter calls.
    if (curves.cpu_best.empty() || curves.cpu_best.back()->measured.implementation->by_user() ||
        curves.cpu_best.back()->total_seconds.median < shortest_seconds) {
        return "";
    }
    const Result& best = *curves.cpu_best.back();
    const operations::Traits traits = operations::traits_of(*curves.series.operation);
    const bool has_mkl = curves.recording->machine.library_versions.contains("MKL");
    if (best.measured.threads > 1 && best.measured.implementation->id == traits.outrun_by_mkl && !has_mkl) {
        return fmt::format(
            "On many threads, a faster CPU library exists: MKL, which PyTorch uses, can take half of {}'s time. After "
            "`pip install mkl`, it is measured too.",
            best.measured.implementation->label);
    }
    const bool ran_onednn =
        std::ranges::any_of(curves.variants, [](const auto& entry) { return entry.first.implementation == "onednn"; });
    const bool has_pytorch = has_mkl && contains(curves.recording->machine.library_versions.at("MKL"), "libtorch");
    return traits.suits_matrix_units && curves.series.precision->accumulated_in && !ran_onednn && !has_pytorch
               ? "For a CPU with 16-bit matrix instructions, such as AMX, a faster library exists: oneDNN. After `pip "
                 "install torch`, the one inside PyTorch is measured too."
               : "";
}

} // namespace

std::string operation_notes(const analysis::Curves& curves, const analysis::Verdict& verdict) {
    return joined_parts({alternative_note(curves, verdict.transfer), planning_note(curves, verdict.transfer),
                         estimated_plan_note(curves), slow_length_note(curves), faster_library_note(curves),
                         command_caveat(curves, verdict)},
                        " ");
}

} // namespace breakeven::report
