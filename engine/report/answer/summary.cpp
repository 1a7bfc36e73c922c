#include <fmt/core.h>

#include <algorithm>

#include "engine/model/text.h"
#include "engine/model/units.h"
#include "engine/report/answer/command_words.h"
#include "engine/report/answer/verdict_words.h"
#include "engine/report/point/code_words.h"
#include "engine/report/text/labels.h"
#include "engine/report/text/phrases.h"

namespace breakeven::report {
namespace {

std::string other_modes_sentence(const analysis::Curves& curves, Transfer headline) {
    constexpr std::string_view said_once = "the GPU wins from";
    std::vector<std::string> clauses;
    std::string previous;
    for (const analysis::Verdict& verdict : analysis::verdicts_of(curves)) {
        if (verdict.transfer != headline && verdict.has_answer()) {
            const std::string clause = wording_of(curves, verdict).clause;
            clauses.push_back(
                fmt::format("{}, {}", situation_of(verdict.transfer),
                            previous.starts_with(said_once) ? replaced(clause, said_once, "from") : clause));
            previous = clause;
        }
    }
    return as_sentence(capitalised(joined_parts(clauses, "; ")));
}

std::string reference_sentence(const analysis::Curves& curves, const analysis::Verdict& verdict) {
    const std::vector<analysis::Ratio> ratios = analysis::speedups(curves.cpu_reference, curves.gpu(verdict.transfer));
    // Against a range, a size from which the GPU stays ahead would claim too much.
    if (ratios.empty() || !verdict.has_answer() || verdict.modelled) {
        return "";
    }
    const std::string reference = reference_label(curves);
    if (ratios.size() == 1) {
        return fmt::format("Against plain {}, the GPU is {}.", reference,
                           format_speedup(ratios.front().speedup.median));
    }
    if (verdict.ahead_of_reference_from) {
        const auto ahead = std::ranges::find(ratios, *verdict.ahead_of_reference_from, &analysis::Ratio::size);
        if (ahead != ratios.begin() && ahead->size > 2 * std::prev(ahead)->size) {
            return fmt::format("Against plain {}, the GPU is behind at {} and stays ahead from {} or before.",
                               reference, size_label(curves.series, std::prev(ahead)->size),
                               size_label(curves.series, ahead->size));
        }
        return fmt::format("Against plain {}, the GPU stays ahead from {}.", reference,
                           size_label(curves.series, *verdict.ahead_of_reference_from));
    }
    if (ratios.back().size < verdict.ratios.back().size && verdict.ranges.back().winner != Device::cpu) {
        return fmt::format("Plain {} is ahead of the GPU at {}, and was not measured above that.", reference,
                           size_label(curves.series, ratios.back().size));
    }
    return fmt::format("Even plain {} is ahead of the GPU at {}.", reference,
                       size_label(curves.series, ratios.back().size));
}

std::string untimed_caveat(const analysis::Curves& curves) {
    static constexpr std::array<std::string_view, names_of<Status>.size()> status_words{
        "", "skipped", "with a wrong result", "failed", "crashed"};
    std::vector<std::string> counts;
    for (const Status status : {Status::wrong, Status::crashed, Status::failed, Status::skipped}) {
        if (const auto count = std::ranges::count(curves.untimed, status, &Result::status); count > 0) {
            counts.push_back(counted(static_cast<double>(count), "case") + " " +
                             std::string(status_words.at(static_cast<std::size_t>(status))));
        }
    }
    return counts.empty() ? "" : fmt::format("Left out: {}.", joined_parts(counts, ", "));
}

std::string short_sweep_caveat(const analysis::Curves& curves, const analysis::Verdict& verdict) {
    const recording::Recording& recording = *curves.recording;
    // That choice was for the card that was measured, and may be too early for a modelled one.
    const bool ended_by_choice = recording.plan.coverage == Coverage::adaptive && !verdict.modelled &&
                                 !recording.has_what_if() && curves.untimed.empty() &&
                                 recording.completion.state == recording::Completion::State::done;
    if (curves.study == nullptr || !curves.series.swept() || !verdict.has_answer() || ended_by_choice) {
        return "";
    }
    const Sizes& sizes = curves.study->sizes;
    const auto* list = std::get_if<std::vector<Index>>(&sizes);
    const Index reached = verdict.ratios.back().size;
    const bool is_short =
        list != nullptr ? !list->empty() && reached < list->back() : reached < std::get<SizeRange>(sizes).last;
    return is_short ? fmt::format("Nothing above {} has a time on both devices.", size_label(curves.series, reached))
                    : "";
}

std::string narrowed_choice_caveat(const analysis::Curves& curves, const analysis::Verdict& verdict) {
    if (curves.study == nullptr || !verdict.has_answer()) {
        return "";
    }
    const auto& named = curves.study->implementations;
    const bool all_ran = named.empty() || std::ranges::find(named, "all") != named.end();
    if (all_ran && curves.study->threads.empty()) {
        return "";
    }
    return fmt::format("Only the {} asked for ran, so {} may not be at its best.",
                       all_ran ? "thread counts" : "implementations", all_ran ? "the CPU" : "either device");
}

std::string accuracy_caveat(const analysis::Curves& curves, const analysis::Verdict& verdict) {
    const Precision& precision = curves.series.precision;
    if (precision->accumulated_in && !curves.series.operation->own && !verdict.ratios.empty() &&
        verdict.ratios.back().subject->error) {
        return fmt::format("{} gives up accuracy: its error is {:.0e}.", precision->id,
                           *verdict.ratios.back().subject->error);
    }
    if (!precision->stored_as || verdict.ratios.empty()) {
        return "";
    }
    const auto& gpu_error = verdict.ratios.back().subject->error;
    const auto& cpu_error = verdict.ratios.back().reference->error;
    return gpu_error && cpu_error
               ? fmt::format("{} gives up accuracy: its error is {:.0e}, and that of the CPU's {} {:.0e}.",
                             precision->id, *gpu_error, stored_type(precision)->id, *cpu_error)
               : fmt::format("{} gives up accuracy, and is compared with the CPU's {}.", precision->id,
                             stored_type(precision)->id);
}

std::string unused_routine_caveat(const analysis::Curves& curves) {
    if (curves.cpu_best_with_ours.empty()) {
        return "";
    }
    const Result& counted = *curves.cpu_best.back();
    const double seconds = curves.cpu_best_with_ours.back()->total_seconds.median;
    return is_about_as_fast(counted.total_seconds.median / seconds)
               ? ""
               : fmt::format(
                     "This is library against library: Breakeven's own CPU routine takes {} at {}, but its GPU kernel "
                     "is not modelled.",
                     format_seconds(seconds), size_label(curves.series, counted.measured.size));
}

std::string quick_caveat(const analysis::Curves& curves) {
    return curves.recording->plan.coverage == Coverage::quick
               ? "This was a quick run: a full one measures more and larger sizes, and narrows the answer."
               : "";
}

std::string card_sentence(const analysis::Curves& curves) {
    if (!curves.recording->has_named_card()) {
        return "";
    }
    if (curves.recording->what_if.link_speed != 1) {
        return "The card's times are modelled, not measured.";
    }
    const std::string& link = curves.recording->machine.gpu->link;
    return fmt::format("The card's times are modelled, not measured, for {}.",
                       link.empty() ? "its own link" : "a slot that gives it " + link);
}

/// What the time of a user's own operation on a named card rests on.
std::string port_caveat(const analysis::Curves& curves, const analysis::Verdict& verdict) {
    const analysis::Curve& gpu = curves.gpu(verdict.transfer);
    if (gpu.empty() || !gpu.back()->is_range() || !curves.series.operation->own) {
        return "";
    }
    const Result& largest = *gpu.back();
    return largest.understood_share
               ? fmt::format(
                     "The card's times are for a port of your code: at {}, {} of its CPU time is understood as work "
                     "that could move, and the rest stays.",
                     size_label(curves.series, largest.measured.size), format_percent(*largest.understood_share))
               : "The card's times are for a kernel with the flops and bytes that your file states, and hold only if "
                 "its work can run in parallel.";
}

} // namespace

Summary summary_of(const analysis::Curves& curves) {
    const analysis::Verdict verdict = analysis::verdict_of(curves, analysis::headline_transfer(curves));
    const Machine& machine = curves.recording->machine;

    return {.headline = headline_of(curves, verdict),
            .has_answer = verdict.has_answer(),
            .cause_and_advice = cause_and_advice_sentences(curves, verdict),
            .sentence = sentence_of(curves, verdict),
            .winners = winners_sentences(curves, verdict),
            .code = joined_parts({code_summary(curves, verdict), startup_sentences(curves, verdict)}, " "),
            .other_modes = marked_if_modelled(*curves.recording, other_modes_sentence(curves, verdict.transfer)),
            .against_reference = reference_sentence(curves, verdict),
            .no_gpu = verdict.outcome == analysis::Outcome::no_gpu && !curves.cpu_best.empty()
                          ? as_sentence(machine.no_gpu_reason)
                          : "",
            .named_card = card_sentence(curves),
            .caveat = joined_parts(
                {sentence_of(curves.recording->completion), quick_caveat(curves), port_caveat(curves, verdict),
                 unused_routine_caveat(curves), code_caveat(curves), new_memory_sentence(curves, verdict),
                 sentence_of(verdict.doubt), accuracy_caveat(curves, verdict), operation_notes(curves, verdict),
                 narrowed_choice_caveat(curves, verdict), short_sweep_caveat(curves, verdict), untimed_caveat(curves)},
                " ")};
}

std::string reasons_for(const Doubt& doubt) {
    static constexpr std::array<std::string_view, names_of<Disturbance>.size()> causes{
        "other programs were using the CPU",
        "other programs were using the GPU",
        "the GPU was throttled by heat or power",
        "the link ran below its full speed",
        "the CPU's core was shared with other work, which slows it",
        "the machine was too busy for clean times on all its cores"};
    std::vector<std::string> reasons;
    reasons.reserve(doubt.disturbances.size() + 1);
    for (const Disturbance disturbance : doubt.disturbances) {
        reasons.emplace_back(causes.at(static_cast<std::size_t>(disturbance)));
    }
    if (doubt.wide_scatter) {
        reasons.emplace_back("the samples scatter widely");
    }
    return joined_parts(reasons, "; ");
}

std::string sentence_of(const Doubt& doubt) {
    return doubt.any() ? fmt::format("In doubt: {}.", reasons_for(doubt)) : "";
}

} // namespace breakeven::report
