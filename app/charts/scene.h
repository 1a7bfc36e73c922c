#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "app/charts/chart.h"
#include "engine/analysis/curves.h"
#include "engine/recording/recording.h"

namespace breakeven::charts {

/// One series of one run.
struct Track {
    analysis::Curves curves;
    std::string run;
};

/// Everything that decides what the charts show. It points into recordings that others own.
struct Scene {
    std::vector<Track> tracks;
    std::size_t track = 0;
    Transfer transfer = Transfer::pageable;
    Index size = 0;
    /// The labels of lines that are shown or hidden against their default.
    std::set<std::string> toggled_lines;
    std::set<std::size_t> hidden_tracks;
    bool absolute_breakdown = false;
    /// Of the throughput chart. Absent: the one that suits the operation.
    std::optional<Unit> rate;

    /// Needs a track.
    [[nodiscard]] const analysis::Curves& curves() const { return tracks[track].curves; }
};

/// A curve with its name and colour.
struct NamedCurve {
    std::string label;
    ColourRole colour_role = ColourRole::cpu;
    std::size_t marker = 0;
    std::optional<Transfer> transfer;
    const analysis::Curve* curve = nullptr;
    /// One implementation, as against the best of a device or plain Eigen.
    bool detail = false;
    bool shown = true;
};

/// One for each series of the recording, which must outlive them.
void add_tracks(Scene& scene, const recording::Recording& recording, const std::string& run);

/// Selects what the track has that is nearest to the wish; without one, the headline's mode and the largest size.
void focus_on(Scene& scene, std::optional<Transfer> transfer, std::optional<Index> size);

/// The selected size, or else the nearest that has a time in this mode: an adaptive run adds sizes for some modes
/// alone.
Index nearest_size_in(const Scene& scene, Transfer transfer);

/// The selected size in the selected mode. Empty before there is a size.
std::optional<Pick> pick_of(const Scene& scene);

ColourRole colour_role_of(Transfer transfer);

/// Every curve of the track, hidden ones too.
std::vector<NamedCurve> named_curves(const Scene& scene, const analysis::Curves& curves);

/// The tracks that share a chart with the selected one, hidden ones too. A track's place here is its line style.
std::vector<std::size_t> overlaid_tracks(const Scene& scene);

/// Whether none of them has more than one size.
bool has_one_size(const Scene& scene);

/// What sets each of those tracks apart from the others: "f32, NT".
std::vector<std::string> track_labels(const Scene& scene, const std::vector<std::size_t>& tracks);

/// The track's GPU. Empty unless another GPU shares the chart, so that "the GPU" could mean either.
std::string gpu_to_name(const Scene& scene, const Track& track);

/// The selected series' headline after the name of its GPU, if that is a named card or one of several.
std::string headline_naming_gpu(const Scene& scene, const std::string& headline);

/// Where the overlaid tracks are of different GPUs, puts the selected track's GPU before the text, unless it is there.
std::string with_gpu_named(const Scene& scene, const std::string& text);

/// The track's run, with its GPU where the overlaid tracks are of different ones: "Run 1 on NVIDIA H200".
std::string run_name(const Scene& scene, const Track& track);

/// The track of another run that the selected one is compared with, if there is one.
const Track* baseline_of(const Scene& scene);

/// Its run, and what makes it no like-for-like comparison: "old (n × n × n, f32, NN)".
std::string baseline_name(const Scene& scene, const Track& baseline);

/// "Against Run 1, at n = 2048: GPU 2× faster, CPU about as fast." Where the GPUs differ, both are named. Empty
/// without a baseline.
std::string against_baseline(const Scene& scene);

} // namespace breakeven::charts
