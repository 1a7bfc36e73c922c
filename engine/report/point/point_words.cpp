#include "engine/report/point/point_words.h"

#include <fmt/format.h>

#include "engine/analysis/causes/advice.h"
#include "engine/analysis/verdict/log_speedups.h"
#include "engine/analysis/what_if.h"
#include "engine/model/text.h"
#include "engine/model/units.h"
#include "engine/predict/time_parts.h"
#include "engine/report/answer/command_words.h"
#include "engine/report/answer/verdict_words.h"
#include "engine/report/point/code_words.h"
#include "engine/report/text/labels.h"
#include "engine/report/text/phrases.h"

namespace breakeven::report {
namespace {

std::string time_of(std::string_view device, const Result* result) {
    if (result == nullptr) {
        return "";
    }
    Variant variant = variant_of(result->measured);
    variant.transfer.reset();
    const Estimate& seconds = result->total_seconds;
    return fmt::format("{} {} ({})", device,
                       result->is_range() ? format_seconds_range(seconds) : format_seconds(seconds.median),
                       label_of(variant));
}

std::string change_in(const analysis::Advice& advice) {
    static constexpr std::array<std::string_view, names_of<Transfer>.size()> modes{
        "Plain copies", "Pinned memory", "Staging the copies through pinned buffers",
        "Overlapping the copies with the kernel", "Keeping the data on the GPU"};
    const Case& changed = advice.changed;
    switch (advice.change) {
        case analysis::Advice::Change::transfer:
            return std::string(modes.at(static_cast<std::size_t>(*changed.transfer)));
        case analysis::Advice::Change::precision:
            return fmt::format("Computing in {}, if that is accurate enough", name_of(changed.series.precision));
        case analysis::Advice::Change::transpose:
            return fmt::format("Storing the data for transpose {}", name_of(changed.series.transpose));
        case analysis::Advice::Change::implementation:
            return fmt::format("The {} implementation", changed.implementation->label);
        case analysis::Advice::Change::replay_graph:
            return "Replaying many calls as a CUDA graph, for each call";
        case analysis::Advice::Change::queue_calls:
            break;
    }
    return "Queueing many calls before waiting, for each call";
}

std::string against_cpu(double speedup) {
    return fmt::format("{} {} the CPU", format_speedup(speedup), is_about_as_fast(speedup) ? "as" : "than");
}

std::string advice_for(const analysis::Curves& curves, const Result& gpu) {
    const std::optional<analysis::Advice> advice = analysis::advise(curves, gpu);
    if (!advice) {
        return "";
    }
    std::string comparison;
    if (advice->range && advice->cpu_seconds) {
        comparison = fmt::format(", which makes the GPU {}", format_speedup_over(*advice->cpu_seconds, *advice->range));
    } else if (advice->cpu_seconds) {
        const double speedup = ratio_as_printed(*advice->cpu_seconds, advice->seconds);
        comparison = (speedup > 1 || is_about_as_fast(speedup) ? ", " : ", still ") + against_cpu(speedup);
    }
    const std::string_view origin =
        advice->modelled || gpu.is_modelled() ? "modelled" : (gpu.is_measured() ? "measured" : "imported");
    return fmt::format(
        "{}: {}{}{}{}.", change_in(*advice),
        advice->range ? format_seconds_range(*advice->range) : format_seconds(advice->seconds),
        analysis::slower_library_result(curves, advice->changed) == nullptr ? "" : " with Breakeven's own kernel",
        comparison, origin_mark(gpu, origin));
}

std::string link_for(const analysis::Curves& curves, Transfer transfer, const Result& gpu) {
    const std::optional<analysis::Diagnosis> diagnosis = analysis::diagnose(curves, gpu);
    if (!diagnosis || (diagnosis->limiter != analysis::Limiter::h2d && diagnosis->limiter != analysis::Limiter::d2h)) {
        return "";
    }
    const auto needed = analysis::breakeven_link_bytes_per_second(curves, transfer, gpu.measured.size);
    return fmt::format(
        "{}{}.",
        needed ? "The GPU would be as fast as the CPU if the copies ran at " + format_bytes_per_second(*needed)
               : "No link would be fast enough: the GPU is behind even if the data takes no time to cross",
        origin_mark(gpu, "modelled"));
}

std::string library_beside(const analysis::Curves& curves, const Result& gpu, const Result* cpu) {
    const Result* library = analysis::slower_library_result(curves, gpu.measured);
    if (library == nullptr) {
        return "";
    }
    const double seconds = library->total_seconds.median;
    std::string comparison;
    if (cpu != nullptr) {
        const Result& rival = analysis::as_with_a_library(curves, *cpu);
        comparison = ", and is " + against_cpu(ratio_as_printed(rival.total_seconds.median, seconds)) +
                     (&rival == cpu ? "" : " with " + rival.measured.implementation->label);
    }
    return fmt::format("This is Breakeven's own kernel. {} takes {}, {} as long{}.",
                       library->measured.implementation->label, format_seconds(seconds),
                       format_factor(ratio_as_printed(seconds, gpu.total_seconds.median)), comparison);
}

std::string phases_of(const analysis::Curves& curves, const Result& gpu) {
    const std::optional<predict::TimeParts> parts = predict::time_parts_of(gpu, *curves.recording);
    if (!parts) {
        return "";
    }
    const auto part = [](std::string_view name, double seconds) {
        return seconds > 0 ? fmt::format("{} {}", name, format_seconds(seconds)) : "";
    };
    const double host_seconds = std::min(gpu.trace->host_seconds.value_or(0), parts->waiting_seconds);
    return fmt::format(
        "{}; {} by {}.",
        capitalised(joined_parts(
            {part("H2D", parts->h2d_seconds), part("kernel", parts->kernel_seconds), part("D2H", parts->d2h_seconds),
             part("launch and wait", parts->waiting_seconds - host_seconds), part("host work", host_seconds)},
            ", ")),
        gpu.is_range() ? "worked out" : "timed", gpu.is_range() ? "the model" : label_of(gpu.trace->phase_clock));
}

std::string samples_of(const Result& result) {
    return fmt::format("{}, median ±{}", result.sample_seconds.size(), format_percent(spread_of(result)));
}

void add_trust(std::vector<Row>& rows, const std::string& device, const Result& result) {
    rows.push_back(
        {device + " routine", result.routine.empty() ? result.measured.implementation->label : result.routine});
    if (result.is_range()) {
        rows.push_back({device + " time", "from its datasheet, not measured"});
        return;
    }
    if (!result.sample_seconds.empty()) {
        rows.push_back({device + " samples", samples_of(result)});
    }
    if (result.provenance == Provenance::imported) {
        rows.push_back({device + " time", "imported, and not checked"});
    }
    if (result.error) {
        rows.push_back(
            {device + " result checked", *result.error == 0 ? "no error" : fmt::format("error {:.0e}", *result.error)});
    }
    if (!result.error && result.measured.series.operation->own) {
        rows.push_back({device + " result checked", result.startup_seconds ? "no" : "only that it is whole"});
    }
    if (result.startup_seconds) {
        rows.push_back({device + " start-up", format_seconds(result.startup_seconds->median)});
    }
    if (result.import_seconds) {
        rows.push_back({device + " import", format_seconds(*result.import_seconds)});
    }
    if (result.planning_seconds) {
        rows.push_back({device + " planning", format_seconds(*result.planning_seconds)});
    }
    if (result.jit_seconds) {
        rows.push_back({device + " JIT", format_seconds(*result.jit_seconds)});
    }
    if (result.first_call_seconds) {
        rows.push_back({device + " first call", format_seconds(*result.first_call_seconds)});
    }
    if (result.queued_seconds) {
        rows.push_back({"Each of many queued calls", format_seconds(*result.queued_seconds)});
    }
    if (result.graph_seconds) {
        rows.push_back({"Each call of a CUDA graph", format_seconds(*result.graph_seconds)});
    }
    if (result.trace) {
        rows.push_back({"Phases timed by", std::string(label_of(result.trace->phase_clock))});
    }
    if (result.trace && !result.startup_seconds && result.trace->wall_seconds > result.total_seconds.median) {
        rows.push_back({"Tracing added", format_seconds(result.trace->wall_seconds - result.total_seconds.median)});
    }
}

/// Without its return type, namespace, template arguments and parameters, and cut to fit a narrow panel.
std::string short_kernel_name(std::string name) {
    constexpr std::size_t most_letters = 26;
    name = replaced(name, "(anonymous namespace)::", "");
    // CUTLASS has one kernel, whose template argument says what it does.
    const std::size_t argument = name.find("<cutlass_");
    name.erase(0, argument == std::string::npos ? 0 : argument + 1);
    name = name.substr(0, name.find_first_of("<>("));
    name.erase(0, name.find_last_of(" :") + 1);
    const bool ascii = std::ranges::all_of(name, [](char letter) { return letter > 0; });
    return name.size() > most_letters && ascii ? name.substr(0, most_letters - 1) + "…" : name;
}

std::string sides_of(std::vector<int> sides) {
    while (sides.size() > 1 && sides.back() == 1) {
        sides.pop_back();
    }
    return fmt::format("{}", fmt::join(sides, " × "));
}

/// A process pays for its first call once, at whatever size comes first.
std::optional<double> very_first_call_seconds(const analysis::Curves& curves, const Case& measured) {
    const std::vector<Result>& results = curves.recording->results;
    return std::ranges::find_if(results,
                                [&](const Result& result) {
                                    return result.ok() && result.measured.device == measured.device &&
                                           result.measured.implementation == measured.implementation;
                                })
        ->first_call_seconds;
}

std::string start_up_of(const analysis::Curves& curves, const Result* result) {
    if (result == nullptr || !(result->import_seconds || result->measured.implementation->by_user())) {
        return "";
    }
    if (result->startup_seconds) {
        return fmt::format("{}: start-up {}.", label_of(result->measured.device),
                           format_seconds(result->startup_seconds->median));
    }
    const std::optional<double> first = very_first_call_seconds(curves, result->measured);
    // As when it compiles again for each shape.
    const bool pays_again = result->first_call_seconds != first &&
                            result->first_call_seconds > std::max(1e-3, 2 * result->total_seconds.median);
    const auto part = [](std::string_view name, std::optional<double> seconds) {
        return seconds ? fmt::format("{} {}", name, format_seconds(*seconds)) : "";
    };
    return fmt::format(
        "{}: {}.", label_of(result->measured.device),
        joined_parts(
            {part("import", result->import_seconds), part("JIT", result->jit_seconds), part("first call", first),
             part("first call at this size", pays_again ? result->first_call_seconds : std::nullopt)},
            ", "));
}

std::string doubt_for(const Result* cpu, const Result* gpu) {
    Doubt doubt;
    for (const Result* result : {cpu, gpu}) {
        if (result != nullptr) {
            doubt.add(doubt_of(*result));
        }
    }
    return sentence_of(doubt);
}

/// For a size that lacks the mode in question: an adaptive run adds sizes for some modes alone.
std::string modes_timed_at(const analysis::Curves& curves, Index size) {
    std::vector<std::string> names;
    for (const auto& [transfer, gpu] : curves.gpu_best) {
        if (analysis::at_size(gpu, size) != nullptr) {
            names.emplace_back(name_of(transfer));
        }
    }
    return names.empty() ? "" : fmt::format("at this size the GPU has a time only for {}", joined(names, " and "));
}

void add_conditions(PointReport& report, const analysis::Curves& curves, const Result* cpu, const Result* gpu) {
    if (cpu != nullptr && cpu->measured.threads) {
        report.trust.push_back({"CPU", joined_parts({(cpu->measured.implementation->own_threads ? "up to " : "") +
                                                         counted(cpu->measured.threads.value_or(1), "thread"),
                                                     curves.recording->machine.cpu.instruction_set},
                                                    ", ")});
    }
    if (const Result* either = gpu != nullptr ? gpu : cpu;
        either != nullptr && either->provenance != Provenance::imported && !either->startup_seconds) {
        report.trust.push_back({"Caches", either->measured.cold ? "cold" : "warm"});
    }
    if (!curves.recording->ceilings.sound()) {
        report.trust.push_back(ceilings_caveat_row(curves.recording->ceilings));
    }
}

} // namespace

Row ceilings_caveat_row(const Ceilings& ceilings) {
    return {"Ceilings", ceilings.sound() ? "" : std::string(why_unsound(ceilings)) + ", so they may be too low"};
}

PointReport point_report(const analysis::Curves& curves, Transfer transfer, Index size) {
    const Result* cpu = analysis::at_size(curves.cpu_best, size);
    const Result* gpu = analysis::at_size(curves.gpu(transfer), size);
    PointReport report{
        .title = joined_parts({"At " + size_label(curves.series, size),
                               gpu != nullptr && transfer != Transfer::unknown ? std::string(name_of(transfer)) : ""},
                              ", "),
        .times = gpu != nullptr ? joined_parts({time_of("GPU", gpu), time_of("CPU", cpu)}, ", ")
                                : joined_parts({time_of("CPU", cpu), modes_timed_at(curves, size)}, "; "),
        .doubt = doubt_for(cpu, gpu),
        .start_up = joined_parts({start_up_of(curves, gpu), start_up_of(curves, cpu)}, " ")};
    for (const Result* result : {gpu, cpu}) {
        if (result != nullptr) {
            std::ranges::move(findings_in_words(curves, *result), std::back_inserter(report.code));
        }
    }
    if (gpu != nullptr) {
        report.why = why_of(curves, *gpu);
        report.phases = phases_of(curves, *gpu);
        report.library = library_beside(curves, *gpu, cpu);
        report.advice = advice_for(curves, *gpu);
        add_trust(report.trust, "GPU", *gpu);
        for (const KernelLaunches& kernel : gpu->trace ? gpu->trace->kernels : std::vector<KernelLaunches>{}) {
            report.kernels.push_back({short_kernel_name(kernel.name), description_of(kernel)});
        }
    }
    if (cpu != nullptr) {
        (gpu != nullptr ? report.why_cpu : report.why) = why_of(curves, *cpu);
        add_trust(report.trust, "CPU", *cpu);
    }
    add_conditions(report, curves, cpu, gpu);
    if (curves.busy_sizes.contains(size)) {
        report.doubt = sentence_of(Doubt{.disturbances = {Disturbance::too_busy}});
        report.advice = report.library = "";
    } else if (cpu != nullptr && gpu != nullptr) {
        const analysis::Ratio ratio = analysis::ratio_to_cpu_best(curves, *gpu);
        report.speedup = speedup_label(ratio);
        report.winner = analysis::clear_winner(ratio);
        const std::optional<analysis::Reuse> reuse = analysis::reuse_of(curves, transfer, size);
        report.reuse = reuse ? sentence_of(*reuse) : "";
        report.link = ratio.speedup.median < 1 ? link_for(curves, transfer, *gpu) : "";
    }
    return report;
}

std::string description_of(const KernelLaunches& kernel) {
    return fmt::format("{}{}; grid {}, block {}, {}, {} shared", format_seconds(kernel.seconds),
                       kernel.launches > 1 ? fmt::format(" in {} launches", format_count(kernel.launches)) : "",
                       sides_of(kernel.grid), sides_of(kernel.block), counted(kernel.registers, "register"),
                       kernel.shared_bytes > 0 ? format_bytes(kernel.shared_bytes) : "nothing");
}

std::string sentence_of(const analysis::Reuse& reuse) {
    const std::optional<double> for_copies = reuse.calls_to_pay_copies();
    if (!for_copies) {
        return fmt::format("No number of calls pays: each takes {} on the GPU with nothing to copy, and {} on the CPU.",
                           format_seconds(reuse.gpu_call_seconds), format_seconds(reuse.cpu_call_seconds));
    }
    std::string text = "The GPU is ahead from the first call";
    if (*for_copies > 1) {
        text = fmt::format("The GPU is ahead if {} {}",
                           reuse.copy_seconds > 0 ? "the data stays on it for" : "the host waits only once for",
                           counted(*for_copies, "call"));
    }
    if (const std::optional<double> for_startup = reuse.calls_to_pay_startup()) {
        const bool condition_unsaid = *for_copies <= 1 && reuse.copy_seconds > 0;
        text += fmt::format("; {}its start-up of {} takes {} to pay for",
                            condition_unsaid ? "if the data stays on it, " : "", format_seconds(*reuse.startup_seconds),
                            counted(*for_startup, "call"));
    }
    return text +
           (reuse.of_named_card ? " (roughly, from the middle of the range and a typical start-up)." : " (modelled).");
}

} // namespace breakeven::report
