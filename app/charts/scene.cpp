#include "app/charts/scene.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "engine/analysis/rates.h"
#include "engine/report/text/labels.h"
#include "engine/report/text/phrases.h"

namespace breakeven::charts {
namespace {

/// As many as there are line styles.
constexpr std::size_t most_overlaid = 12;

/// Someone who names implementations or thread counts wants to see them.
bool was_asked_for(const Scene& scene, const analysis::Curves& curves, const Variant& variant) {
    const Study* study = curves.study;
    if (study == nullptr) {
        return false;
    }
    const auto is_rival = [&](const auto& entry) {
        return entry.first.device == variant.device && entry.first.implementation->by_user() &&
               entry.first.implementation != variant.implementation;
    };
    const auto is_imported_rival = [&](const auto& entry) {
        return entry.first.device == variant.device && entry.first.implementation != variant.implementation;
    };
    const bool chosen = !study->implementations.empty() ||
                        (curves.recording->is_imported() && curves.variants.size() <= most_overlaid &&
                         std::ranges::any_of(curves.variants, is_imported_rival)) ||
                        (variant.implementation->by_user() && std::ranges::any_of(curves.variants, is_rival));
    if (variant.device == Device::gpu) {
        return chosen && variant.transfer == scene.transfer;
    }
    const auto next = curves.variants.upper_bound(variant);
    const bool most_threads = next == curves.variants.end() || next->first.device != Device::cpu ||
                              next->first.implementation != variant.implementation;
    return !study->threads.empty() || (chosen && most_threads);
}

/// Imported shapes that form no ladder may be very many, and their times far apart. A run's fixed shape has no place on
/// the size axis of its sweep.
bool needs_another_chart(const analysis::Curves& curves, const analysis::Curves& selected) {
    return (curves.recording->is_imported() && !curves.series.swept() &&
            curves.series.shape != selected.series.shape) ||
           (curves.recording == selected.recording && curves.series.swept() != selected.series.swept());
}

std::string best_gpu_label(const analysis::Curves& curves, Transfer transfer) {
    if (curves.user_devices.contains(Device::gpu)) {
        return fmt::format("Yours, {}", transfer == Transfer::unknown ? "on the GPU" : name_of(transfer));
    }
    return transfer == Transfer::unknown ? "GPU" : fmt::format("GPU {}", name_of(transfer));
}

std::string error_note(const Scene& scene, const analysis::Curves& curves) {
    const analysis::Curve& curve = curves.gpu(scene.transfer);
    return curve.empty() || !curve.back()->error ? "" : fmt::format(" (error {:.0e})", *curve.back()->error);
}

/// The largest size with both sides to compare, or else with any time.
Index default_size(const analysis::Curves& curves, Transfer transfer) {
    const analysis::Curve& gpu = curves.gpu(transfer);
    const auto both = std::find_if(gpu.rbegin(), gpu.rend(), [&](const Result* result) {
        return analysis::at_size(curves.cpu_best, result->measured.size) != nullptr;
    });
    return both == gpu.rend() ? curves.sizes.back() : (*both)->measured.size;
}

Index nearest_size(const std::vector<Index>& sizes, Index wanted) {
    return std::ranges::min(sizes, {}, [&](Index size) {
        return std::abs(std::log(static_cast<double>(size) / static_cast<double>(wanted)));
    });
}

/// Empty if the track has no GPU times, or they are of an unnamed GPU.
std::string gpu_name_of(const Track& track) {
    const std::optional<Gpu>& gpu = track.curves.recording->machine.gpu;
    return gpu && (track.curves.recording->has_named_card() || !track.curves.gpu_best.empty()) ? gpu->name : "";
}

bool is_coarse(const Track& track) {
    const Precision& precision = track.curves.series.precision;
    return precision->stored_as || precision->accumulated_in;
}

} // namespace

void add_tracks(Scene& scene, const recording::Recording& recording, const std::string& run) {
    for (analysis::Curves& curves : analysis::curves_of(recording)) {
        scene.tracks.push_back({std::move(curves), run});
    }
}

void focus_on(Scene& scene, std::optional<Transfer> transfer, std::optional<Index> size) {
    scene.track = scene.track < scene.tracks.size() ? scene.track : 0;
    const analysis::Curves& curves = scene.curves();
    const bool offered = transfer && std::ranges::count(curves.transfers, *transfer) > 0;
    scene.transfer = offered ? *transfer : analysis::headline_transfer(curves);
    scene.size = 0;
    if (!curves.sizes.empty()) {
        scene.size = size ? nearest_size(curves.sizes, *size) : default_size(curves, scene.transfer);
    }
}

Index nearest_size_in(const Scene& scene, Transfer transfer) {
    std::vector<Index> sizes;
    std::ranges::transform(scene.curves().gpu(transfer), std::back_inserter(sizes),
                           [](const Result* result) { return result->measured.size; });
    return sizes.empty() ? scene.size : nearest_size(sizes, scene.size);
}

std::optional<Pick> pick_of(const Scene& scene) {
    return scene.size > 0 ? std::optional(Pick{.size = scene.size, .transfer = scene.transfer}) : std::nullopt;
}

ColourRole colour_role_of(Transfer transfer) {
    constexpr std::array roles{ColourRole::pageable,   ColourRole::pinned,   ColourRole::staged,
                               ColourRole::overlapped, ColourRole::resident, ColourRole::pageable};
    return roles.at(static_cast<std::size_t>(transfer));
}

std::vector<NamedCurve> named_curves(const Scene& scene, const analysis::Curves& curves) {
    std::vector<NamedCurve> named{
        {.label = curves.user_devices.contains(Device::cpu) ? "Yours, on the CPU" : "CPU, best",
         .colour_role = ColourRole::cpu,
         .curve = &curves.cpu_best}};
    if (!curves.cpu_reference.empty()) {
        named.push_back({.label = report::reference_label(curves),
                         .colour_role = ColourRole::cpu_reference,
                         .curve = &curves.cpu_reference});
    }
    named.push_back(
        {.label = "Built-in best, CPU", .colour_role = ColourRole::cpu_reference, .curve = &curves.cpu_builtin});
    for (const auto& [transfer, curve] : curves.gpu_best) {
        named.push_back({.label = best_gpu_label(curves, transfer),
                         .colour_role = colour_role_of(transfer),
                         .transfer = transfer,
                         .curve = &curve});
    }
    std::map<ColourRole, std::size_t> markers;
    for (const auto& [transfer, curve] : curves.gpu_builtin) {
        if (!curve.empty()) {
            named.push_back({.label = fmt::format("Built-in best, {}", name_of(transfer)),
                             .colour_role = ColourRole::other_cpu,
                             .marker = ++markers[ColourRole::other_cpu],
                             .transfer = transfer,
                             .curve = &curve,
                             .detail = true,
                             .shown = transfer == scene.transfer});
        }
    }
    for (const auto& [variant, curve] : curves.variants) {
        const ColourRole colour_role = variant.transfer ? colour_role_of(*variant.transfer) : ColourRole::other_cpu;
        named.push_back({.label = report::label_of(variant),
                         .colour_role = colour_role,
                         .marker = ++markers[colour_role],
                         .transfer = variant.transfer,
                         .curve = &curve,
                         .detail = true,
                         .shown = was_asked_for(scene, curves, variant) && curve != curves.cpu_reference});
    }
    std::erase_if(named, [](const NamedCurve& line) { return line.curve->empty(); });
    for (NamedCurve& line : named) {
        line.shown = line.shown != scene.toggled_lines.contains(line.label);
    }
    return named;
}

std::vector<std::size_t> overlaid_tracks(const Scene& scene) {
    std::vector<std::size_t> group;
    for (std::size_t track = 0; track < scene.tracks.size(); ++track) {
        const analysis::Curves& curves = scene.tracks[track].curves;
        if (track != scene.track && (curves.series.operation != scene.curves().series.operation ||
                                     curves.sizes.empty() || needs_another_chart(curves, scene.curves()))) {
            continue;
        }
        if (group.size() == most_overlaid) {
            if (track > scene.track) {
                break;
            }
            group.clear();
        }
        group.push_back(track);
    }
    return group;
}

bool has_one_size(const Scene& scene) {
    return std::ranges::all_of(overlaid_tracks(scene),
                               [&](std::size_t track) { return scene.tracks[track].curves.sizes.size() <= 1; });
}

std::vector<std::string> track_labels(const Scene& scene, const std::vector<std::size_t>& tracks) {
    const auto any = [&](auto holds) {
        return std::ranges::any_of(tracks, [&](std::size_t track) { return holds(scene.tracks[track]); });
    };
    const auto differs = [&](auto Series::* field) {
        return any([&](const Track& track) { return track.curves.series.*field != scene.curves().series.*field; });
    };
    const bool several_runs =
        any([&](const Track& track) { return track.curves.recording != scene.curves().recording; });
    const bool any_coarse = any(is_coarse);
    const bool several_operations = differs(&Series::operation);
    const bool several_shapes = differs(&Series::shape);
    const bool several_batches = differs(&Series::batch);
    const bool several_transposes = differs(&Series::transpose);
    const bool several_matrices = differs(&Series::matrix);
    const bool several_situations = differs(&Series::situation);

    std::vector<std::string> labels;
    for (const std::size_t index : tracks) {
        const Track& track = scene.tracks[index];
        const Series& series = track.curves.series;
        std::string label = several_runs ? run_name(scene, track) + ": " : "";
        label += several_operations ? series.operation->id + ", " : "";
        label += several_shapes && (!several_operations || !series.swept()) ? to_string(series.shape) + ", " : "";
        label += several_batches ? fmt::format("batch {}, ", to_string(series.batch)) : "";
        label += several_matrices && series.operation->sparse ? report::label_of(series.matrix) + ", " : "";
        label += name_of(series.precision);
        label += several_transposes && series.transpose != Transpose::none
                     ? fmt::format(", {}", name_of(series.transpose))
                     : "";
        label += several_situations && series.situation != Situation{} ? ", " + report::label_of(series.situation) : "";
        labels.push_back(label + (any_coarse ? error_note(scene, track.curves) : ""));
    }
    return labels;
}

std::string gpu_to_name(const Scene& scene, const Track& track) {
    const std::string name = gpu_name_of(track);
    const auto is_of_other_gpu = [&](std::size_t index) {
        const std::string other = gpu_name_of(scene.tracks[index]);
        return !other.empty() && other != name;
    };
    return std::ranges::any_of(overlaid_tracks(scene), is_of_other_gpu) ? name : "";
}

std::string headline_naming_gpu(const Scene& scene, const std::string& headline) {
    const recording::Recording& recording = *scene.curves().recording;
    return recording.has_named_card() ? fmt::format("{}: {}", recording.machine.gpu->name, headline)
                                      : with_gpu_named(scene, headline);
}

std::string with_gpu_named(const Scene& scene, const std::string& text) {
    const std::string name = gpu_to_name(scene, scene.tracks[scene.track]);
    return text.empty() || text.starts_with(name) ? text : fmt::format("{}: {}", name, text);
}

std::string run_name(const Scene& scene, const Track& track) {
    const std::string name = gpu_to_name(scene, track);
    return name.empty() || name == track.run ? track.run : fmt::format("{} on {}", track.run, name);
}

const Track* baseline_of(const Scene& scene) {
    // A run comes before a modelled card, and the same series before another of the operation.
    const auto rank = [&](const analysis::Curves& other) {
        return std::pair(!other.recording->has_named_card(), other.series == scene.curves().series);
    };
    const Track* baseline = nullptr;
    for (std::size_t index = 0; index < scene.tracks.size(); ++index) {
        const analysis::Curves& other = scene.tracks[index].curves;
        if (other.recording != scene.curves().recording && !other.sizes.empty() &&
            !scene.hidden_tracks.contains(index) && other.series.operation == scene.curves().series.operation &&
            (baseline == nullptr || rank(other) > rank(baseline->curves))) {
            baseline = &scene.tracks[index];
        }
    }
    return baseline;
}

std::string baseline_name(const Scene& scene, const Track& baseline) {
    const Series& series = baseline.curves.series;
    // Where both are named cards, the headline says that they are modelled.
    const bool only_it_is_modelled =
        baseline.curves.recording->has_named_card() && !scene.curves().recording->has_named_card();
    const std::string differences =
        report::joined_parts({series == scene.curves().series ? "" : report::series_cell(series).detail,
                              only_it_is_modelled ? "modelled" : ""},
                             ", ");
    return run_name(scene, baseline) + (differences.empty() ? "" : fmt::format(" ({})", differences));
}

std::string against_baseline(const Scene& scene) {
    const Track* baseline = baseline_of(scene);
    if (baseline == nullptr) {
        return "";
    }
    std::string words;
    const auto compare = [&](std::string_view device, const analysis::Curve& reference,
                             const analysis::Curve& subject) {
        for (const analysis::Ratio& ratio : analysis::speedups_over_overlap(reference, subject)) {
            if (ratio.size == scene.size) {
                words += fmt::format("{}{} {}", words.empty() ? "" : ", ", device, report::speedup_label(ratio));
            }
        }
    };
    const std::string gpu = gpu_to_name(scene, scene.tracks[scene.track]);
    const bool modelled = scene.curves().recording->has_named_card();
    compare(gpu.empty() ? "GPU" : gpu, baseline->curves.gpu(scene.transfer), scene.curves().gpu(scene.transfer));
    // A named card is set against the CPU times of the run that it was modelled for.
    if (!(modelled || baseline->curves.recording->has_named_card()) ||
        !std::ranges::equal(baseline->curves.cpu_best, scene.curves().cpu_best, {}, &Result::total_seconds,
                            &Result::total_seconds)) {
        compare("CPU", baseline->curves.cpu_best, scene.curves().cpu_best);
    }
    return words.empty() ? ""
                         : fmt::format("Against {}, at {}: {}.", baseline_name(scene, *baseline),
                                       report::size_label(scene.curves().series, scene.size), words);
}

} // namespace breakeven::charts
