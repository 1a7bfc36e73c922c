#include "engine/report/tables.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "engine/model/units.h"
#include "engine/report/labels.h"
#include "engine/report/phrases.h"
#include "engine/report/verdict_words.h"

namespace breakeven {
namespace {

using Cells = std::vector<std::string>;

constexpr const char* largest_size_heading = "Largest size";
constexpr const char* doubt_mark = " ?";

std::string size_cell(const Series& series, Index size) {
    return series.swept() ? format_count(static_cast<double>(size)) : shape_label(series);
}

std::string time_cell(const Result* result) {
    return result == nullptr
               ? ""
               : format_seconds(result->total_seconds.median) + (doubt_of(*result).any() ? doubt_mark : "");
}

std::string speedup_cell(const Result* cpu, const Result* gpu) {
    return cpu != nullptr && gpu != nullptr ? format_speedup(ratio_of(*cpu, *gpu).speedup.median) : "";
}

void append(Cells& cells, const Cells& more) {
    cells.insert(cells.end(), more.begin(), more.end());
}

Cells phase_cells(const Result& result) {
    const std::optional<Breakdown> traced = breakdown_of(result);
    if (!traced) {
        return {"", "", ""};
    }
    const auto cell = [](double seconds) { return seconds > 0 ? format_seconds(seconds) : ""; };
    return {cell(traced->h2d_seconds), cell(traced->kernel_seconds), cell(traced->d2h_seconds)};
}

/// The size, both times, the speed-up and the limiter, at the largest size in the headline mode.
Cells largest_size_cells(const Curves& curves, bool with_gpu) {
    const Verdict verdict = verdict_of(curves, headline_transfer(curves));
    const Curve& lone = curves.gpu_best.empty() ? curves.cpu_best : curves.gpu(verdict.transfer);
    if (lone.empty()) {
        return {};
    }
    const Result* shown = verdict.ratios.empty() ? lone.back() : verdict.ratios.back().subject;
    const Index size = shown->measured.size;
    const Result* cpu = at_size(curves.cpu_best, size);
    const Result* gpu = at_size(curves.gpu(verdict.transfer), size);
    Cells cells{size_cell(curves.series, size), time_cell(cpu)};
    if (with_gpu) {
        append(cells, {time_cell(gpu), speedup_cell(cpu, gpu)});
    }
    const std::optional<Diagnosis> diagnosis = diagnose(curves, *shown);
    append(cells, {format_throughput(curves, *shown), diagnosis ? std::string(label_of(diagnosis->limiter)) : ""});
    return cells;
}

} // namespace

Table times_table(const Curves& curves) {
    Table table{.header = {size_axis_label(curves.series)}};
    if (!curves.cpu_best.empty()) {
        append(table.header, {"CPU, best", "by"});
    }
    if (!curves.eigen.empty()) {
        table.header.emplace_back("Eigen");
    }
    for (const auto& [transfer, curve] : curves.gpu_best) {
        append(table.header,
               {fmt::format("GPU, {}", name_of(transfer)), curves.cpu_best.empty() ? "Rate" : "Against the CPU"});
    }
    for (const Index size : curves.sizes) {
        const Result* cpu = at_size(curves.cpu_best, size);
        Cells cells{size_cell(curves.series, size)};
        if (!curves.cpu_best.empty()) {
            append(cells, {time_cell(cpu), cpu != nullptr ? label_of(variant_of(cpu->measured)) : ""});
        }
        if (!curves.eigen.empty()) {
            cells.push_back(time_cell(at_size(curves.eigen, size)));
        }
        for (const auto& [transfer, curve] : curves.gpu_best) {
            const Result* gpu = at_size(curve, size);
            const bool shows_rate = curves.cpu_best.empty() && gpu != nullptr;
            append(cells, {time_cell(gpu), shows_rate ? format_throughput(curves, *gpu) : speedup_cell(cpu, gpu)});
        }
        table.rows.push_back(std::move(cells));
    }
    return table;
}

Table cases_table(const Curves& curves) {
    const bool with_gpu = !curves.variants.empty() && curves.variants.rbegin()->first.device == Device::gpu;
    Table table{.header = {size_axis_label(curves.series), "Device", "Implementation", "Time", "Rate"}};
    append(table.header, with_gpu ? Cells{"H2D", "Kernel", "D2H", "Error", "Routine"} : Cells{"Error", "Routine"});
    std::multimap<Index, const Result*> by_size;
    for (const auto& [variant, curve] : curves.variants) {
        for (const Result* result : curve) {
            by_size.emplace(result->measured.size, result);
        }
    }
    for (const auto& [size, result] : by_size) {
        Cells cells{size_cell(curves.series, size), std::string(label_of(result->measured.device)),
                    label_of(variant_of(result->measured)), time_cell(result), format_throughput(curves, *result)};
        if (with_gpu) {
            append(cells, phase_cells(*result));
        }
        append(cells, {result->error ? fmt::format("{:.0e}", *result->error) : "", result->routine});
        table.rows.push_back(std::move(cells));
    }
    return table;
}

Table untimed_table(const Curves& curves) {
    std::map<std::tuple<Status, Variant, std::string>, SizeRange> groups;
    for (const Result* result : curves.untimed) {
        const Index size = result->measured.size;
        SizeRange& sizes =
            groups.try_emplace({result->status, variant_of(result->measured), result->message}, SizeRange{size, size})
                .first->second;
        sizes = {std::min(sizes.first, size), std::max(sizes.last, size)};
    }
    Table table{.header = {"Without a time", "Device", "Implementation", "Status", "Why"}};
    for (const auto& [key, sizes] : groups) {
        const auto& [status, variant, message] = key;
        table.rows.push_back({sizes_label(curves.series, sizes), std::string(label_of(variant.device)),
                              label_of(variant), std::string(name_of(status)), message});
    }
    return table;
}

Table scoreboard_table(const std::vector<Curves>& all) {
    std::set<Transfer> transfers;
    for (const Curves& curves : all) {
        for (const auto& [transfer, curve] : curves.gpu_best) {
            transfers.insert(transfer);
        }
    }
    const bool with_gpu = !transfers.empty();
    const std::string mode(with_gpu ? name_of(*transfers.begin()) : "");
    Table table{.header = {"Operation"}};
    for (const Transfer transfer : transfers) {
        table.header.emplace_back(label_of(transfer));
    }
    append(table.header, {largest_size_heading, "CPU"});
    if (with_gpu) {
        append(table.header, {"GPU, " + mode, capitalised(mode) + " against the CPU"});
    }
    append(table.header, {"Rate", with_gpu ? capitalised(mode) + " limited by" : "Limited by"});
    for (const Curves& curves : all) {
        Cells cells{label_of(curves.series)};
        for (const Transfer transfer : transfers) {
            const Verdict verdict = verdict_of(curves, transfer);
            cells.push_back(curves.gpu(transfer).empty() ? ""
                                                         : brief_of(verdict) + (verdict.doubt.any() ? doubt_mark : ""));
        }
        if (!with_gpu || curves.gpu_best.contains(*transfers.begin())) {
            append(cells, largest_size_cells(curves, with_gpu));
        }
        cells.resize(table.header.size());
        table.rows.push_back(std::move(cells));
    }
    return table;
}

Table brief_scoreboard_table(const std::vector<Curves>& all) {
    Table table = scoreboard_table(all);
    const auto first_figure = std::ranges::find(table.header, largest_size_heading) - table.header.begin();
    const auto drop_figures = [&](Cells& cells) { cells.erase(cells.begin() + first_figure, cells.end() - 1); };
    drop_figures(table.header);
    std::ranges::for_each(table.rows, drop_figures);
    return table;
}

bool has_doubt_marks(const Table& table) {
    return std::ranges::any_of(table.rows, [](const Cells& cells) {
        return std::ranges::any_of(cells, [](const std::string& cell) { return cell.ends_with(doubt_mark); });
    });
}

} // namespace breakeven
