// The words for the ranges of a verdict.
#include <fmt/args.h>

#include <algorithm>
#include <map>

#include "engine/model/text.h"
#include "engine/model/units.h"
#include "engine/report/answer/verdict_words.h"
#include "engine/report/text/labels.h"

namespace breakeven::report {
namespace {

Wording form_at_one_size(const analysis::Verdict& verdict) {
    if (verdict.last_lead() == nullptr && !verdict.modelled) {
        return {"neither is clearly faster at this size", "it is too close to call", "too close",
                "It is too close to call at {largest}, {mode}: {times}."};
    }
    const bool is_range = is_only_a_range(verdict.ratios.front());
    const std::string claim = is_range ? "GPU is {speedup}" : "{winner} is {factor} faster";
    return {is_range ? "the GPU is {speedup} at this size" : "{side} is {factor} faster at this size",
            "the GPU is {speedup}", "GPU {speedup}", "The " + claim + " at {largest}, {mode}: {times}."};
}

/// Whether the speed-up has grown by a quarter over the last doubling or so.
bool is_gaining(const std::vector<analysis::Ratio>& ratios) {
    const analysis::Ratio& last = ratios.back();
    const auto earlier = std::ranges::find_if(
        ratios.rbegin(), ratios.rend(), [&](const analysis::Ratio& ratio) { return 2 * ratio.size <= last.size; });
    return last.speedup.median > 1.25 * (earlier == ratios.rend() ? ratios.front() : *earlier).speedup.median;
}

/// Whether the sizes end in a stretch without a winner, of a doubling or more, over which the speed-up moves little.
bool stays_level(const analysis::Verdict& verdict) {
    const analysis::WinnerRange& end = verdict.ranges.back();
    const std::ranges::subrange inside(std::ranges::find(verdict.ratios, end.sizes.first, &analysis::Ratio::size),
                                       verdict.ratios.end());
    const auto [least, most] =
        std::ranges::minmax(inside, {}, [](const analysis::Ratio& ratio) { return ratio.speedup.median; });
    return !end.winner && !verdict.modelled && end.sizes.last >= 2 * end.sizes.first && !is_gaining(verdict.ratios) &&
           most.speedup.median < analysis::thresholds.decisive_lead * least.speedup.median;
}

/// The forms of a verdict's answer, whose blanks wording_of() fills. A headline may have 12 words beside {side}.
Wording form_of(const analysis::Verdict& verdict) {
    const analysis::WinnerRange* lead = verdict.last_lead();
    if (verdict.ratios.size() == 1) {
        return form_at_one_size(verdict);
    }
    const bool mixed = verdict.outcome == analysis::Outcome::mixed;
    if (lead == nullptr && stays_level(verdict)) {
        return {"the two are about as fast at the sizes measured", "the two are about as fast", "about as fast",
                "The two are about as fast from {all}, {mode}.{why_level}{swings}"};
    }
    if (!mixed && stays_level(verdict)) {
        return {"{side} {mostly}wins {won}; then they stay level", "the two are level from {level}",
                "level from {level}",
                "The {winner} wins {crossed}up to {last}, {mode}; above that the two stay level, as far as "
                "{largest}.{why_level}{swings}"};
    }
    if (lead == nullptr) {
        return {verdict.modelled ? "the model cannot tell which is faster at the sizes measured"
                                 : "neither is steadily faster at the sizes measured",
                "it is too close to call", "no steady winner",
                "It is too close to call from {all}, {mode}.{why_level}{swings}"};
    }
    const std::string changes = "The winner changes with the size, {mode}: {changes}.";
    if (verdict.ranges.back().level) {
        return {verdict.modelled ? "{side} {mostly}wins {won}; then it's unclear"
                                 : "{side} {mostly}wins {won}; then neither does",
                "it is too close to call from {level}", "no steady winner from {level}",
                mixed ? changes
                      : "The {winner} wins {crossed}up to {last}, {mode}; above that, as far as {largest}, it is too "
                        "close to call.{why_level}{swings}"};
    }
    if (mixed) {
        return {"the winner changes with the size, and ends as {side}",
                "the winner varies, and is {mostly}the {winner} from {from}", "mixed, {mostly}{winner} from {from}",
                changes};
    }
    if (lead->crossing && lead->crossing->tie) {
        return {"{side} is {steadily} faster only from {about}",
                "there is no steady winner from {interval}, and then the GPU {mostly}wins",
                "tie at {interval}, then {mostly}GPU",
                "There is no steady winner from {interval}, {mode}; {beyond} the GPU wins.{swings}"};
    }
    if (lead->crossing) {
        return {verdict.modelled ? "{side} becomes {mostly}faster {from}" : "{side} is {mostly}faster from {about}",
                "the GPU {mostly}wins from {from}", "{mostly}GPU from {from}", "The GPU wins {crossing}, {mode}."};
    }
    if (lead->winner == Device::gpu && verdict.ranges.front().level) {
        return {"{side} is {mostly}faster from {first}; below that, neither is", "the GPU {mostly}wins from {first}",
                "{mostly}GPU from {first}", "The GPU wins from {first}, {mode}. At {largest} the GPU is {speedup}."};
    }
    if (lead->winner == Device::gpu) {
        return {"{side} is faster at {share} measured", "the GPU wins at {share} measured", "GPU at {share}",
                "The GPU wins at the sizes measured, {all}, {mode}. At {largest} the GPU is {speedup}."};
    }
    if (verdict.limiting_ceiling) {
        return {"{side} is {mostly}faster, and no larger size will change that", "the CPU {always} wins",
                "CPU {always}", "The CPU wins, {mode}, and no larger size will change that: {ceiling}."};
    }
    return {"{side} is faster at {share} measured, up to {largest}",
            "the CPU {mostly}wins up to {largest}, the largest measured", "{mostly}CPU, measured to {largest}",
            "The CPU wins up to {largest}, the largest measured, {mode}. There the GPU is {speedup}{gaining}."};
}

/// "n ≈ 190". A model gives only the interval: "somewhere between n = 170 and 215".
std::string place_of(const Series& series, const analysis::Verdict& verdict, const analysis::Crossing& crossing) {
    return verdict.modelled ? "somewhere between " + replaced(band_label(series, crossing), " to ", " and ")
                            : crossing_label(series, crossing);
}

/// "from n ≈ 190 (170 to 215)"
std::string from_crossing(const Series& series, const analysis::Verdict& verdict, const analysis::Crossing& crossing) {
    return "from " + place_of(series, verdict, crossing) + (verdict.modelled ? "" : " (" + band_label(crossing) + ")");
}

/// "at n = 16", "from n = 16 to 64"
std::string over_sizes(const Series& series, SizeRange sizes) {
    return (sizes.first == sizes.last ? "at " : "from ") + sizes_label(series, sizes);
}

std::string changes_of_winner(const Series& series, const analysis::Verdict& verdict) {
    std::vector<std::string> changes;
    for (const analysis::WinnerRange& range : verdict.ranges) {
        if (range.crossing || (range.winner && changes.empty())) {
            changes.push_back(
                fmt::format("the {} {}{}", label_of(*range.winner), changes.empty() ? "wins " : "",
                            range.crossing ? from_crossing(series, verdict, *range.crossing) : "at first"));
        }
    }
    return joined_parts(changes, ", ");
}

/// What holds the GPU level with the CPU at the largest size: the largest part of its time.
std::string why_level_sentence(const Series& series, const analysis::Verdict& verdict) {
    const analysis::Ratio& largest = verdict.ratios.back();
    if (!verdict.diagnosis || verdict.modelled || !largest.subject->trace) {
        return "";
    }
    const analysis::Diagnosis& gpu = *verdict.diagnosis;
    const auto [seconds, part] = std::max({std::pair{gpu.copy_seconds, std::string_view("on copies")},
                                           {gpu.kernel_seconds, "in its routine"},
                                           {gpu.waiting_seconds, "on launching and waiting"}});
    const double gpu_seconds = largest.subject->total_seconds.median;
    return fmt::format(" At {} the CPU takes {}, and the GPU spends {} of its {} {}{}.",
                       size_label(series, largest.size), format_seconds(largest.reference->total_seconds.median),
                       format_seconds(std::min(seconds, gpu_seconds)), format_seconds(gpu_seconds), part,
                       is_gaining(verdict.ratios) ? ", but is still gaining" : "");
}

std::string ceiling_reason(const analysis::LimitingCeiling& ceiling) {
    using enum analysis::LimitingCeiling::Kind;
    if (ceiling.kind == arithmetic) {
        return fmt::format("the GPU's arithmetic ends at {}, and the CPU reaches {}", format_flops(ceiling.gpu_rate),
                           format_flops(ceiling.cpu_rate));
    }
    return fmt::format("{} at {}, and the CPU gets through it at {} or more",
                       ceiling.kind == link ? "the data crosses the link" : "the GPU reads the data",
                       format_bytes_per_second(ceiling.gpu_rate), format_bytes_per_second(ceiling.cpu_rate));
}

/// Curves that stay close may be jagged, so that a tie on the whole is none at a given size. This names each device's
/// best size in a range without a winner, if both are clear, or else one that is far from level.
std::string swings_sentence(const Series& series, const analysis::Verdict& verdict,
                            const analysis::WinnerRange& range) {
    constexpr double far_from_level = 1.5;
    if (range.winner || verdict.modelled) {
        return "";
    }
    const std::ranges::subrange inside(std::ranges::find(verdict.ratios, range.sizes.first, &analysis::Ratio::size),
                                       std::ranges::find(verdict.ratios, range.sizes.last, &analysis::Ratio::size) + 1);
    const auto [cpu, gpu] =
        std::ranges::minmax(inside, {}, [](const analysis::Ratio& ratio) { return ratio.speedup.median; });
    if (is_only_a_range(cpu) || is_only_a_range(gpu)) {
        return "";
    }
    if (analysis::clear_winner(cpu) == Device::cpu && analysis::clear_winner(gpu) == Device::gpu) {
        return fmt::format(" Within that range, the CPU is {} faster at {}, and the GPU {} at {}.",
                           format_factor(cpu.lead()), size_label(series, cpu.size), format_factor(gpu.lead()),
                           size_label(series, gpu.size));
    }
    const analysis::Ratio& farthest = cpu.lead() > gpu.lead() ? cpu : gpu;
    return farthest.lead() < far_from_level
               ? ""
               : fmt::format(" The times are uneven there: the {} is {} faster at {}.",
                             farthest.speedup.median > 1 ? "GPU" : "CPU", format_factor(farthest.lead()),
                             size_label(series, farthest.size));
}

/// The sentences that own up to every size that the main sentence gives to a device which does not clearly win it.
std::string reservations(const Series& series, const analysis::Verdict& verdict) {
    std::string text;
    for (const analysis::WinnerRange& range : verdict.ranges) {
        if (range.level && (&range != &verdict.ranges.back() || verdict.outcome == analysis::Outcome::mixed)) {
            text += fmt::format(" Neither is steadily faster {}.", over_sizes(series, range.sizes));
        }
    }
    const auto lone = [&](std::string_view claim, const std::vector<Index>& sizes, const std::string& if_one) {
        const double others = static_cast<double>(sizes.size()) - 1;
        return sizes.empty() ? ""
                             : fmt::format(" {} at {}{}.", claim, size_label(series, sizes.front()),
                                           others == 0 ? if_one : " and " + counted(others, "other single size"));
    };
    return text + lone("Neither is clearly faster", verdict.unclear, "") +
           lone("It is the other way round", verdict.exceptions, " alone");
}

} // namespace

Wording wording_of(const analysis::Curves& curves, const analysis::Verdict& verdict) {
    const Series& series = curves.series;
    const analysis::Ratio& largest = verdict.ratios.back();
    const analysis::WinnerRange& lead = verdict.last_lead() != nullptr ? *verdict.last_lead() : verdict.ranges.back();
    const Device device = lead.winner.value_or(Device::gpu);
    const std::string winner(label_of(device));
    const analysis::Crossing crossing = lead.crossing.value_or(analysis::Crossing{});
    const analysis::WinnerRange& end = verdict.ranges.back();
    const Index last_won = (end.level && lead.winner ? *(&end - 1) : end).sizes.last;
    const bool wins_most =
        2 * std::ranges::count(verdict.ratios, lead.winner, analysis::clear_winner) > std::ssize(verdict.ratios);
    const Estimate& gpu_seconds = largest.subject->total_seconds;
    const double printed_speedup = ratio_as_printed(largest.reference->total_seconds.median, gpu_seconds.median);
    const std::map<std::string, std::string> blanks{
        {"winner", winner},
        {"side", curves.user_devices.contains(device) ? "your " + winner + " code" : "the " + winner},
        {"mode", std::string(situation_of(curves, verdict.transfer))},
        {"mostly", verdict.steady() ? "" : "mostly "},
        {"steadily", verdict.steady() ? "steadily" : "mostly"},
        {"always", verdict.steady() ? "always" : "mostly"},
        {"share", verdict.steady() ? "every size" : (wins_most ? "most sizes" : "some sizes")},
        {"all", sizes_label(series, {verdict.ratios.front().size, largest.size})},
        {"largest", size_label(series, largest.size)},
        {"won", over_sizes(series, {lead.sizes.first, last_won})},
        {"first", size_label(series, lead.sizes.first)},
        {"last", size_label(series, last_won)},
        {"level", size_label(series, end.sizes.first)},
        {"from", place_of(series, verdict, crossing)},
        {"about", about_size_label(series, crossing.size)},
        {"interval", band_label(series, crossing)},
        {"crossing", from_crossing(series, verdict, crossing)},
        {"crossed", lead.crossing ? from_crossing(series, verdict, crossing) + " " : ""},
        {"changes", changes_of_winner(series, verdict)},
        {"beyond", crossing.high < static_cast<double>(largest.size) ? "above that" : "at the largest size measured"},
        {"swings", swings_sentence(series, verdict, end.level || &lead == verdict.ranges.data() ? end : *(&lead - 1))},
        {"why_level", why_level_sentence(series, verdict)},
        {"speedup", speedup_label(largest)},
        {"factor", format_factor(std::max(printed_speedup, 1 / printed_speedup))},
        {"gaining", is_gaining(verdict.ratios) ? ", but gaining" : ""},
        {"ceiling", verdict.limiting_ceiling ? ceiling_reason(*verdict.limiting_ceiling) : ""},
        {"times", fmt::format("GPU {}, CPU {}",
                              verdict.modelled ? format_seconds_range(gpu_seconds) : format_seconds(gpu_seconds.median),
                              format_seconds(largest.reference->total_seconds.median))}};
    fmt::dynamic_format_arg_store<fmt::format_context> arguments;
    for (const auto& [name, words] : blanks) {
        arguments.push_back(fmt::arg(name.c_str(), words));
    }
    const Wording form = form_of(verdict);
    return {fmt::vformat(form.headline, arguments), fmt::vformat(form.clause, arguments),
            fmt::vformat(form.cell, arguments), fmt::vformat(form.sentence, arguments) + reservations(series, verdict)};
}

std::vector<Band> bands_of(const analysis::Curves& curves, const analysis::Verdict& verdict) {
    std::vector<Band> bands;
    for (const analysis::WinnerRange& range : verdict.ranges) {
        if (const std::optional<analysis::Crossing>& at = range.crossing) {
            const std::string place =
                verdict.modelled ? band_label(curves.series, *at) : crossing_label(curves.series, *at);
            bands.push_back({at->low, at->high, at->tie ? "no steady winner" : place, at->winner});
        } else if (range.level && verdict.ratios.size() > 1) {
            bands.push_back({static_cast<double>(range.sizes.first), static_cast<double>(range.sizes.last),
                             verdict.modelled ? "unclear" : "no steady winner", std::nullopt});
        }
    }
    return bands;
}

} // namespace breakeven::report
