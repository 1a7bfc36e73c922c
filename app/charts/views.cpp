#include "app/charts/views.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/charts/columns.h"
#include "app/charts/size_charts.h"
#include "engine/analysis/causes/reuse.h"
#include "engine/analysis/causes/startup.h"
#include "engine/model/units.h"
#include "engine/predict/time_model.h"
#include "engine/predict/time_parts.h"
#include "engine/report/answer/verdict_words.h"
#include "engine/report/tables.h"
#include "engine/report/text/labels.h"
#include "engine/report/text/phrases.h"

namespace breakeven::charts {
namespace {

void add_bar(Chart& chart, const Scene& scene, const Result& result, double x) {
    if (const std::optional<predict::TimeParts> parts = predict::time_parts_of(result, *scene.curves().recording)) {
        const double total = result.total_seconds.median;
        const double scale = predict::over_known(scene.absolute_breakdown ? total : 1, parts->sum_seconds());
        chart.bars.push_back(
            {x,
             result.measured.size,
             *result.measured.transfer,
             {parts->h2d_seconds * scale, parts->kernel_seconds * scale, parts->d2h_seconds * scale,
              parts->waiting_seconds * scale},
             (result.is_range() ? "≈" : "") + format_seconds(total),
             result.is_range() ? "Modelled" : fmt::format("Timed by {}", report::label_of(result.trace->phase_clock))});
    }
}

/// Stacked on a linear axis, because a stack misleads on a logarithmic one.
Chart breakdown_chart(const Scene& scene) {
    const analysis::Curves& curves = scene.curves();
    const bool by_events = std::ranges::any_of(curves.gpu(scene.transfer), [](const Result* result) {
        return result->trace && result->trace->phase_clock == PhaseClock::events;
    });
    std::string_view clock = by_events && !curves.recording->has_named_card() ? " (timed by events)" : "";
    clock = analysis::is_of_command(curves) ? " (waiting includes the host's work)" : clock;
    Chart chart{.title = "Where the GPU's time goes",
                .brief_title = by_events && !curves.recording->has_named_card() ? "GPU time, by events" : "GPU time",
                .x = size_axis(curves),
                .y = {.title = "Time", .unit = Unit::seconds, .logarithmic = false},
                .absence = gpu_absence(curves),
                .modelled = curves.recording->has_named_card() || curves.recording->has_what_if()};
    for (std::size_t part = 0; part < bar_colours.size(); ++part) {
        chart.key.push_back({bar_colours.at(part), bar_names.at(part)});
    }
    if (!curves.gpu(scene.transfer).empty()) {
        chart.absence = "The phases of these calls were not timed.";
    }
    if (!scene.absolute_breakdown) {
        chart.y = {"Share", Unit::share, false, AxisRange{0, 1}, {{0, "0%"}, {0.5, "50%"}, {1, "100%"}}};
    }
    if (has_one_size(scene) && !curves.gpu_best.empty()) {
        // With one size, the modes take the place of the sizes.
        chart.x = {.logarithmic = false, .range = AxisRange{0.5, static_cast<double>(curves.gpu_best.size()) + 0.5}};
        for (const auto& [transfer, curve] : curves.gpu_best) {
            chart.x.ticks.push_back(
                {static_cast<double>(chart.x.ticks.size() + 1), std::string(report::label_of(transfer))});
            add_bar(chart, scene, *curve.front(), chart.x.ticks.back().value);
        }
        chart.title += clock;
        chart.title = with_gpu_named(scene, chart.title);
        return chart;
    }
    chart.title = with_gpu_named(scene, scene.transfer == Transfer::unknown
                                            ? chart.title.append(clock)
                                            : fmt::format("{}, {}{}", chart.title, name_of(scene.transfer), clock));
    for (const Result* result : curves.gpu(scene.transfer)) {
        add_bar(chart, scene, *result, static_cast<double>(result->measured.size));
    }
    return chart;
}

Chart reuse_chart(const Scene& scene) {
    const analysis::Curves& curves = scene.curves();
    // Resident data has no copies to pay for, so the question is put to the headline's mode.
    const Transfer transfer =
        scene.transfer == Transfer::resident ? analysis::headline_transfer(curves) : scene.transfer;
    Chart chart{.x = {.title = "Calls on the same data", .unit = Unit::size},
                .y = {.title = "Total time", .unit = Unit::seconds},
                .absence = gpu_absence(curves)};
    const Index size = nearest_size_in(scene, transfer);
    const std::optional<analysis::Reuse> reuse = analysis::reuse_of(curves, transfer, size);
    if (!reuse) {
        if (curves.recording->is_imported()) {
            chart.absence = "This view needs to know what part of a time is copies, which imported files do not say.";
        }
        return chart;
    }
    chart.title = with_gpu_named(scene, fmt::format("Copy once, call many times: {}, {}",
                                                    report::size_label(curves.series, size), name_of(transfer)));
    chart.brief_title = "Copy once, call many times";
    chart.x.unit = Unit::number;
    const std::vector<std::size_t> tracks = overlaid_tracks(scene);
    const auto variant = static_cast<std::size_t>(std::ranges::find(tracks, scene.track) - tracks.begin());
    const double most_calls = std::clamp(
        10 * std::max(reuse->calls_to_pay_startup().value_or(0), reuse->calls_to_pay_copies().value_or(0)), 1e3, 1e8);
    const auto add_line = [&](std::string label, ColourRole colour_role, auto seconds_of) {
        ChartLine line{.label = std::move(label), .colour_role = colour_role, .variant = variant, .modelled = true};
        for (int step = 0; std::pow(10, step / 10.0) <= most_calls; ++step) {
            const double calls = std::round(std::pow(10, step / 10.0));
            if (line.points.empty() || calls > line.points.back().x) {
                line.points.push_back({calls, seconds_of(calls)});
            }
        }
        chart.lines.push_back(std::move(line));
    };
    const auto add_band = [&](std::optional<double> calls, std::string_view what, ColourRole colour_role) {
        if (calls) {
            chart.bands.push_back(
                {{*calls, *calls}, fmt::format("{} paid by {}", what, report::counted(*calls, "call")), colour_role});
        }
    };
    add_line("CPU, best", ColourRole::cpu, [&](double calls) { return reuse->cpu_seconds(calls); });
    add_line("GPU with copies", colour_role_of(transfer), [&](double calls) { return reuse->gpu_seconds(calls); });
    add_band(reuse->calls_to_pay_copies(), "Copies", colour_role_of(transfer));
    if (reuse->startup_seconds) {
        add_line("GPU with start-up", ColourRole::roof,
                 [&](double calls) { return *reuse->startup_seconds + reuse->gpu_seconds(calls); });
        add_band(reuse->calls_to_pay_startup(), "Start-up", ColourRole::roof);
    }
    return chart;
}

std::vector<Chart> under_times(const Scene& scene, Chart lower) {
    Chart times = in_columns_if_one_size(scene, time_chart(scene));
    if (lower.x.logarithmic) {
        times.x.title.clear();
    }
    return {std::move(times), std::move(lower)};
}

std::vector<Chart> charts_of(const Scene& scene, View view) {
    switch (view) {
        case View::time:
            // Imported times have no phases.
            return scene.curves().gpu_best.empty() ||
                           scene.curves().gpu_best.begin()->second.front()->provenance == Provenance::imported
                       ? std::vector{in_columns_if_one_size(scene, time_chart(scene))}
                       : under_times(scene, breakdown_chart(scene));
        case View::speedup:
            return {in_columns_if_one_size(scene, speedup_chart(scene))};
        case View::throughput:
            return {in_columns_if_one_size(scene, throughput_chart(scene))};
        case View::roofline:
            return {roofline_chart(scene)};
        case View::reuse:
            return {reuse_chart(scene)};
        case View::compare:
            return under_times(scene, in_columns_if_one_size(scene, ratio_chart(scene)));
        case View::breakdown:
            return {breakdown_chart(scene)};
        case View::table:
        case View::scoreboard:
            break;
    }
    return {};
}

std::vector<VariantKey> variant_keys(const Scene& scene, const std::vector<Chart>& charts) {
    const std::vector<std::string> labels = track_labels(scene, overlaid_tracks(scene));
    std::vector<VariantKey> keys;
    for (std::size_t variant = 0; variant < labels.size() && !charts.empty(); ++variant) {
        if (std::ranges::count(charts.front().lines, variant, &ChartLine::variant) > 0) {
            keys.push_back({variant, labels[variant]});
        }
    }
    if (has_one_size(scene)) {
        return {};
    }
    return keys.size() > 1 || scene.curves().series.precision->stored_as ? keys : std::vector<VariantKey>{};
}

std::string footer_of(const Scene& scene, const Figure& figure) {
    const Track& selected = scene.tracks[scene.track];
    std::string footer = report::provenance_of(*selected.curves.recording) + ".";
    const std::vector<std::size_t> tracks = overlaid_tracks(scene);
    std::set<const recording::Recording*> named{selected.curves.recording};
    for (const ChartLine& line : figure.charts.empty() ? std::vector<ChartLine>{} : figure.charts.front().lines) {
        const Track& other = scene.tracks[tracks.at(line.variant)];
        if (named.insert(other.curves.recording).second) {
            const recording::Recording& recording = *other.curves.recording;
            // A named card's provenance already starts with its name.
            const bool is_card = recording.has_named_card() && other.run == recording.machine.gpu->name;
            footer += fmt::format(" {}{}.", is_card ? "" : other.run + ": ", report::provenance_of(recording));
        }
    }
    if (figure.table && figure.table->has_doubt()) {
        return footer + " A question mark means doubt.";
    }
    for (const Chart& chart : figure.charts) {
        for (const ChartLine& line : chart.lines) {
            if (line.prominent &&
                std::ranges::any_of(line.points, [](const ChartPoint& point) { return point.doubt.has_value(); })) {
                return footer + " Hollow points are doubtful.";
            }
        }
    }
    return footer;
}

} // namespace

std::string title_of(View view) {
    constexpr std::array titles{"Time",    "Speed-up", "Throughput", "Roofline",  "Reuse",
                                "Compare", "Table",    "Breakdown",  "Scoreboard"};
    return titles.at(static_cast<std::size_t>(view));
}

Figure figure_of(const Scene& scene, View view) {
    Figure figure{.charts = charts_of(scene, view)};
    for (bool marked = false; Chart & chart : figure.charts) {
        chart.modelled =
            !marked && !chart.empty() && (chart.modelled || std::ranges::any_of(chart.lines, &ChartLine::modelled));
        marked = marked || chart.modelled;
    }
    figure.variants = variant_keys(scene, figure.charts);
    if (view == View::table) {
        figure.table = report::times_table(scene.curves());
    } else if (view == View::scoreboard) {
        figure.table = report::brief_scoreboard_table(analysis::curves_of(*scene.curves().recording));
    }
    return figure;
}

Figure upper_chart_alone(Figure figure) {
    if (figure.charts.size() > 1) {
        if (figure.charts.front().x.title.empty()) {
            figure.charts.front().x.title = figure.charts.back().x.title;
        }
        figure.charts.resize(1);
    }
    return figure;
}

Figure captioned(Figure figure, const Scene& scene, View view) {
    const bool of_all = view == View::scoreboard;
    const report::Summary summary = report::summary_of(scene.curves());
    std::string change;
    if (const Track* baseline = baseline_of(scene); baseline != nullptr && view == View::compare) {
        change = against_baseline(scene);
        change = change.empty() ? with_gpu_named(scene, "Against " + baseline_name(scene, *baseline)) : change;
    }
    figure.title = change.empty() ? headline_naming_gpu(scene, of_all ? "Is the GPU worth it?" : summary.headline)
                                  : report::marked_if_modelled(*scene.curves().recording, change);
    figure.subtitle =
        of_all ? title_of(view) : fmt::format("{}: {}", title_of(view), report::label_of(scene.curves().series));
    figure.footer =
        report::joined_parts({footer_of(scene, figure), of_all ? "" : with_gpu_named(scene, summary.sentence),
                              of_all ? "" : summary.winners},
                             " ");
    return figure;
}

} // namespace breakeven::charts
