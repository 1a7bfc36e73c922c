// Every report in JSON is in this one file, because the library takes long to compile.

#include <nlohmann/json.hpp>

#include "engine/model/text.h"
#include "engine/recording/json_values.h"
#include "engine/report/answer/command_words.h"
#include "engine/report/answer/verdict_words.h"
#include "engine/report/check_report.h"
#include "engine/report/explain.h"
#include "engine/report/machine_report.h"
#include "engine/report/point/point_words.h"
#include "engine/report/text/labels.h"

namespace breakeven::report {
namespace {

using Json = nlohmann::ordered_json;

/// In ASCII, so that no text from a recording can speak to a terminal.
std::string printed(const Json& json) {
    return json.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

template <class Value>
Json or_null(const std::optional<Value>& value) {
    return value ? Json(*value) : Json();
}

Json or_null(std::string_view text) {
    return text.empty() ? Json() : Json(text);
}

void add_ranges(Json& json, const analysis::Verdict& verdict) {
    json["ranges"] = Json::array();
    Json level;
    for (const analysis::WinnerRange& range : verdict.ranges) {
        Json sizes{{"low", range.sizes.first}, {"high", range.sizes.last}};
        level = range.level ? sizes : level;
        sizes["winner"] = range.winner ? Json(name_of(*range.winner)) : Json();
        json["ranges"].push_back(sizes);
    }
    json["crossings"] = Json::array();
    for (const analysis::Crossing& crossing : verdict.crossings()) {
        json["crossings"].push_back({{"size", std::llround(crossing.size)},
                                     {"low", std::llround(crossing.low)},
                                     {"high", std::llround(crossing.high)},
                                     {"winner", name_of(crossing.winner)},
                                     {"runs_together", crossing.tie}});
    }
    for (const auto& [key, part] :
         {std::pair{"crossover", "size"}, {"crossover_low", "low"}, {"crossover_high", "high"}}) {
        json[key] = verdict.crossover() ? json["crossings"].back()[part] : Json();
    }
    json["level"] = level;
    json["exceptions"] = verdict.exceptions;
    json["unclear"] = verdict.unclear;
    json["ahead_of_eigen_from"] = or_null(verdict.ahead_of_reference_from);
}

void add_reasons(Json& json, const PointReport& point) {
    json["why"] = or_null(point.why);
    json["library"] = or_null(point.library);
    json["code"] = Json::array();
    for (const Row& finding : point.code) {
        json["code"].push_back(finding.value);
    }
    json["advice"] = or_null(point.advice);
    json["reuse"] = or_null(point.reuse);
    json["link"] = or_null(point.link);
}

void add_largest_size(Json& json, const analysis::Curves& curves, const analysis::Verdict& verdict) {
    const auto last_of = [](const analysis::Curve& curve) { return curve.empty() ? nullptr : curve.back(); };
    const bool compared = !verdict.ratios.empty();
    const Result* cpu = compared ? verdict.ratios.back().reference : last_of(curves.cpu_best);
    const Result* gpu = compared ? verdict.ratios.back().subject : last_of(curves.gpu(verdict.transfer));
    const Result* either = gpu != nullptr ? gpu : cpu;
    const PointReport point =
        either != nullptr ? point_report(curves, verdict.transfer, either->measured.size) : PointReport{};
    json["largest_size"] = either != nullptr ? Json(either->measured.size) : Json();
    json["speedup"] = compared ? Json(verdict.ratios.back().speedup.median) : Json();
    json["speedup_low"] = compared ? Json(verdict.ratios.back().speedup.low) : Json();
    json["speedup_high"] = compared ? Json(verdict.ratios.back().speedup.high) : Json();
    json["limiter"] = verdict.diagnosis ? Json(name_of(verdict.diagnosis->limiter)) : Json();
    json["cpu_implementation"] = cpu != nullptr ? Json(cpu->measured.implementation->id) : Json();
    json["gpu_implementation"] = gpu != nullptr ? Json(gpu->measured.implementation->id) : Json();
    add_reasons(json, point);
    const ActivityCounts* inside = gpu != nullptr && gpu->trace && gpu->trace->inside ? &*gpu->trace->inside : nullptr;
    json["inside"] = inside != nullptr ? Json{{"launches", inside->launches},
                                              {"uploads", inside->uploads},
                                              {"downloads", inside->downloads},
                                              {"copied_bytes", inside->copied_bytes},
                                              {"waits", inside->waits}}
                                       : Json();
    json["arithmetic"] = either != nullptr ? Json(name_of(either->computed_in())) : Json();
    json["variation"] = either != nullptr && either->variation ? Json(name_of(*either->variation)) : Json();
    json["phase_clock"] = gpu != nullptr && gpu->trace ? Json(name_of(gpu->trace->phase_clock)) : Json();
}

/// Null where neither device has a time.
Json json_at(const analysis::Curves& curves, const analysis::Verdict& verdict, Index size) {
    const Result* cpu = analysis::at_size(curves.cpu_best, size);
    const Result* gpu = analysis::at_size(curves.gpu(verdict.transfer), size);
    if (cpu == nullptr && gpu == nullptr) {
        return {};
    }
    const auto ratio = std::ranges::find(verdict.ratios, size, &analysis::Ratio::size);
    // A reason for the CPU's time must not pass for one of a mode that lacks this size.
    const bool lacks_size = gpu == nullptr && !curves.gpu(verdict.transfer).empty();
    const PointReport point = lacks_size ? PointReport{} : point_report(curves, verdict.transfer, size);
    Json json{{"size", size},
              {"cpu_s", cpu != nullptr ? Json(cpu->total_seconds.median) : Json()},
              {"gpu_s", gpu != nullptr ? Json(gpu->total_seconds.median) : Json()},
              {"speedup", ratio != verdict.ratios.end() ? Json(ratio->speedup.median) : Json()}};
    add_reasons(json, point);
    return json;
}

/// Null unless a command was swept.
Json startup_json(const analysis::Curves& curves, const analysis::Verdict& verdict) {
    const std::optional<analysis::Startup> startup = analysis::startup_of(curves, verdict);
    if (!startup) {
        return {};
    }
    const auto& repayment = startup->repayment;
    return {{"cpu_s", or_null(startup->cpu_seconds)},
            {"gpu_s", or_null(startup->gpu_seconds)},
            {"repaid_at_size", repayment ? Json(repayment->size) : Json()},
            {"repaid_after_cpu_s", repayment ? Json(repayment->needed_cpu_seconds) : Json()},
            {"whole_run_wins_from", or_null(startup->whole_run_wins_from)}};
}

Json json_of(const analysis::Curves& curves, const analysis::Verdict& verdict) {
    const Series& series = curves.series;
    Json json{{"operation", series.operation->id},
              {"shape", to_string(series.shape)},
              {"batch", series.batch.swept ? Json(to_string(series.batch)) : Json(series.batch.factor)},
              {"precision", name_of(series.precision)},
              {"transpose", or_null(name_of(series.transpose))},
              {"transfer", name_of(verdict.transfer)},
              {"outcome", name_of(verdict.outcome)}};
    add_ranges(json, verdict);
    add_largest_size(json, curves, verdict);
    Json& doubts = json["doubts"] = verdict.doubt.wide_scatter ? Json::array({"wide_scatter"}) : Json::array();
    for (const Disturbance disturbance : verdict.doubt.disturbances) {
        doubts.push_back(name_of(disturbance));
    }
    json["headline"] = headline_of(curves, verdict);
    json["sentence"] = sentence_of(curves, verdict);
    json["winners"] = or_null(winners_sentences(curves, verdict));
    json["new_memory"] = or_null(new_memory_sentence(curves, verdict));
    json["keep"] = series.situation.keep;
    json["fresh_output"] = series.situation.fresh_output;
    json["matrix"] = or_null(to_string(series.matrix));
    json["notes"] = or_null(operation_notes(curves, verdict));
    json["startup"] = startup_json(curves, verdict);
    return json;
}

/// With the keys of a recording, but in their own order, and with null for what a recording leaves out.
template <class T>
Json in_full(const T& value) {
    using recording::json::fields;
    using recording::json::is_a;
    if constexpr (is_a<T, std::optional>) {
        return value ? in_full(*value) : nullptr;
    } else if constexpr (std::is_same_v<T, std::vector<CopyRate>>) {
        auto all = Json::array();
        std::ranges::transform(value, std::back_inserter(all), in_full<CopyRate>);
        return all;
    } else if constexpr (std::is_same_v<T, std::string>) {
        return or_null(value);
    } else if constexpr (std::is_arithmetic_v<T>) {
        return value;
    } else if constexpr (Named<T>) {
        return name_of(value);
    } else {
        Json object;
        fields(value, [&](const char* key, const auto& member) { object[key] = in_full(member); });
        return object;
    }
}

/// For each series, the paragraphs with which the terminal's report of it ends.
Json answer_json(const std::vector<analysis::Curves>& all) {
    Json answer = Json::array();
    for (const analysis::Curves& curves : all) {
        std::vector<std::string> paragraphs;
        for (const Block& block : answer_blocks(curves)) {
            if (const auto* paragraph = std::get_if<Paragraph>(&block)) {
                paragraphs.push_back(paragraph->text);
            }
        }
        answer.push_back({{"series", label_of(curves.series)}, {"paragraphs", paragraphs}});
    }
    return answer;
}

} // namespace

std::string explain_json(const recording::Recording& recording, std::optional<Index> size) {
    Json verdicts = Json::array();
    const std::string ending = sentence_of(recording.completion);
    std::vector<std::string> notes(ending.empty() ? 0 : 1, ending);
    if (recording.is_imported()) {
        std::ranges::copy(recording.machine.warnings, std::back_inserter(notes));
    }
    if (const std::string which = which_namesake(recording); !which.empty()) {
        notes.push_back(fmt::format("The modelled {} is, {}.", recording.machine.gpu->name, which));
    }
    const std::vector<analysis::Curves> all = analysis::curves_of(recording);
    for (const analysis::Curves& curves : all) {
        // Each series's caveat begins with how the run ended.
        const Summary summary = summary_of(curves);
        const std::string caveat =
            joined_parts({summary.named_card, std::string(trimmed(summary.caveat.substr(ending.size())))}, " ");
        if (!caveat.empty()) {
            notes.push_back(all.size() == 1 ? caveat : label_of(curves.series) + ": " + caveat);
        }
        for (const analysis::Verdict& verdict : analysis::verdicts_of(curves)) {
            verdicts.push_back(json_of(curves, verdict));
            if (size) {
                verdicts.back()["at_size"] = json_at(curves, verdict, *size);
            }
        }
    }
    const bool complete = recording.completion == recording::Completion{} &&
                          std::ranges::all_of(recording.results, [](const Result& result) {
                              return result.ok() || result.status == Status::skipped;
                          });
    return printed({{"kind", "sweep"},
                    {"headline", all.empty() ? Json() : Json(summary_of(all.front()).headline)},
                    {"answer", answer_json(all)},
                    {"origin", recording.origin()},
                    {"machine", label_of(recording.machine)},
                    {"complete", complete},
                    {"notes", notes},
                    {"verdicts", verdicts}});
}

std::string check_json(const analysis::Assessment& assessment, const std::string& provenance) {
    const analysis::Expectation& nearest = assessment.nearest;
    std::vector<std::string_view> causes = names_in(assessment.other_causes);
    if (assessment.cause != analysis::LikelyCause::none) {
        causes.insert(causes.begin(), name_of(assessment.cause));
    }
    return printed({{"outcome", name_of(assessment.outcome)},
                    {"problem", problem_of(assessment.claim)},
                    {"sentence", sentence_of(assessment)},
                    {"claimed_s", assessment.claim.seconds},
                    {"least_s", or_null(assessment.least_seconds)},
                    {"causes", causes},
                    {"nearest_s", nearest.seconds},
                    {"nearest_low_s", nearest.range ? Json(nearest.range->low) : Json()},
                    {"nearest_high_s", nearest.range ? Json(nearest.range->high) : Json()},
                    {"nearest_transfer", nearest.transfer ? Json(name_of(*nearest.transfer)) : Json()},
                    {"modelled", nearest.modelled},
                    {"against", provenance}});
}

std::string machine_json(const Machine& machine, const Ceilings& ceilings) {
    Json gpu = in_full(machine.gpu);
    if (machine.gpu) {
        gpu["modelled"] = machine.has_named_card();
    }
    return printed({{"cpu", in_full(machine.cpu)},
                    {"gpu", gpu},
                    {"no_gpu_reason", or_null(machine.no_gpu_reason)},
                    {"gpu_names", machine.gpu_names},
                    {"ceilings", in_full(ceilings)},
                    {"library_versions", machine.library_versions},
                    {"warnings", warnings_of(machine)}});
}

} // namespace breakeven::report
