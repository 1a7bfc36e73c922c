// Every report in JSON is in this one file, because the library takes long to compile.

#include <nlohmann/json.hpp>

#include "engine/analysis/ties.h"
#include "engine/report/check_report.h"
#include "engine/report/explain.h"
#include "engine/report/labels.h"
#include "engine/report/machine_report.h"
#include "engine/report/point_words.h"
#include "engine/report/verdict_words.h"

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

/// Without the noise that logarithms leave in the last digits.
double tidy_size(double size) {
    return std::round(size * 100) / 100;
}

void add_crossings(Json& json, const analysis::Verdict& verdict) {
    json["crossings"] = Json::array();
    for (const analysis::Crossing& crossing : verdict.crossings) {
        json["crossings"].push_back({{"size", tidy_size(crossing.size)},
                                     {"low", tidy_size(crossing.low)},
                                     {"high", tidy_size(crossing.high)},
                                     {"winner", name_of(crossing.winner)},
                                     {"runs_together", analysis::is_tie(verdict, crossing)}});
    }
    const auto& crossover = verdict.crossover;
    json["crossover"] = crossover ? Json(tidy_size(crossover->size)) : Json();
    json["crossover_low"] = crossover ? Json(tidy_size(crossover->low)) : Json();
    json["crossover_high"] = crossover ? Json(tidy_size(crossover->high)) : Json();
    json["level"] = verdict.level ? Json{{"low", verdict.level->first}, {"high", verdict.level->last}} : Json();
    json["exceptions"] = verdict.exceptions;
    json["ahead_of_eigen_from"] = or_null(verdict.ahead_of_reference_from);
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
    json["limiter"] = verdict.diagnosis ? Json(name_of(verdict.diagnosis->limiter)) : Json();
    json["cpu_implementation"] = cpu != nullptr ? Json(cpu->measured.implementation->id) : Json();
    json["gpu_implementation"] = gpu != nullptr ? Json(gpu->measured.implementation->id) : Json();
    json["why"] = or_null(point.why);
    json["library"] = or_null(point.library);
    json["advice"] = or_null(point.advice);
    json["reuse"] = or_null(point.reuse);
    json["link"] = or_null(point.link);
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
    add_crossings(json, verdict);
    add_largest_size(json, curves, verdict);
    Json& doubts = json["doubts"] = verdict.doubt.wide_scatter ? Json::array({"wide_scatter"}) : Json::array();
    for (const Disturbance disturbance : verdict.doubt.disturbances) {
        doubts.push_back(name_of(disturbance));
    }
    json["sentence"] = sentence_of(curves, verdict);
    return json;
}

Json json_of(const Roofs& roofs) {
    return {{"memory_bytes_per_second", roofs.memory_bytes_per_second},
            {"cache_bytes_per_second", roofs.cache_bytes_per_second},
            {"f32_flops", roofs.f32_flops},
            {"f64_flops", roofs.f64_flops}};
}

Json json_of(const Link& link) {
    Json smaller = Json::array();
    for (const CopyRate& rate : link.smaller_h2d) {
        smaller.push_back({{"bytes", rate.bytes}, {"bytes_per_second", rate.bytes_per_second}});
    }
    return {{"h2d_bytes_per_second", link.h2d_bytes_per_second},
            {"d2h_bytes_per_second", link.d2h_bytes_per_second},
            {"latency_seconds", link.latency_seconds},
            {"smaller_h2d", smaller}};
}

Json json_of(const Ceilings& ceilings) {
    Json json{{"cpu", nullptr}, {"gpu", nullptr}};
    if (const auto& cpu = ceilings.cpu) {
        json["cpu"] = {
            {"roofs", json_of(cpu->roofs)}, {"one_thread", json_of(cpu->one_thread)}, {"disturbed", cpu->disturbed}};
    }
    if (const auto& gpu = ceilings.gpu) {
        json["gpu"] = {{"roofs", json_of(gpu->roofs)},
                       {"tf32_flops", or_null(gpu->tf32_flops)},
                       {"pinned", json_of(gpu->pinned)},
                       {"pageable", json_of(gpu->pageable)},
                       {"launch_seconds", gpu->launch_seconds},
                       {"startup_seconds", gpu->startup_seconds},
                       {"disturbed", gpu->disturbed}};
    }
    return json;
}

Json json_of(const Gpu& gpu) {
    return {{"name", gpu.name},
            {"index", gpu.index},
            {"compute_capability", gpu.compute_capability},
            {"link", or_null(gpu.link)},
            {"cache_bytes", gpu.cache_bytes},
            {"memory_bytes", gpu.memory_bytes},
            {"has_watchdog", gpu.has_watchdog}};
}

} // namespace

std::string explain_json(const recording::Recording& recording, recording::RunOrigin origin) {
    Json verdicts = Json::array();
    for (const analysis::Curves& curves : analysis::curves_of(recording)) {
        for (const analysis::Verdict& verdict : analysis::verdicts_of(curves)) {
            verdicts.push_back(json_of(curves, verdict));
        }
    }
    return printed({{"origin", name_of(origin)}, {"machine", label_of(recording.machine)}, {"verdicts", verdicts}});
}

std::string check_json(const analysis::Assessment& assessment, const std::string& provenance) {
    const analysis::Expectation& nearest = assessment.nearest;
    return printed({{"outcome", name_of(assessment.outcome)},
                    {"sentence", sentence_of(assessment)},
                    {"claimed_s", assessment.claim.seconds},
                    {"least_s", or_null(assessment.least_seconds)},
                    {"nearest_s", nearest.seconds},
                    {"nearest_transfer", nearest.transfer ? Json(name_of(*nearest.transfer)) : Json()},
                    {"modelled", nearest.modelled},
                    {"against", provenance}});
}

std::string machine_json(const Machine& machine, const Ceilings& ceilings) {
    const Cpu& cpu = machine.cpu;
    return printed({{"cpu",
                     {{"name", cpu.name},
                      {"threads", cpu.threads},
                      {"instruction_set", cpu.instruction_set},
                      {"blas_kernel", cpu.blas_kernel},
                      {"cache_bytes", cpu.cache_bytes},
                      {"memory_bytes", cpu.memory_bytes}}},
                    {"gpu", machine.gpu ? json_of(*machine.gpu) : Json()},
                    {"no_gpu_reason", or_null(machine.no_gpu_reason)},
                    {"gpu_names", machine.gpu_names},
                    {"ceilings", json_of(ceilings)},
                    {"library_versions", machine.library_versions},
                    {"warnings", warnings_of(machine)}});
}

} // namespace breakeven::report
