#include "app/window/workspace.h"

#include <algorithm>
#include <cmath>

#include "engine/report/labels.h"

namespace breakeven {
namespace {

template <class Value>
Value stepped(const std::vector<Value>& values, Value from, int steps) {
    const std::ptrdiff_t place = std::ranges::find(values, from) - values.begin();
    return values.empty() ? from : values[std::clamp<std::ptrdiff_t>(place + steps, 0, std::ssize(values) - 1)];
}

/// The largest size with both sides to compare, or else with any time.
Index default_size(const Curves& curves, Transfer transfer) {
    const Curve& gpu = curves.gpu(transfer);
    const auto both = std::find_if(gpu.rbegin(), gpu.rend(), [&](const Result* result) {
        return at_size(curves.cpu_best, result->measured.size) != nullptr;
    });
    return both == gpu.rend() ? curves.sizes.back() : (*both)->measured.size;
}

Index nearest_size(const std::vector<Index>& sizes, Index wanted) {
    return std::ranges::min(sizes, {}, [&](Index size) {
        return std::abs(std::log(static_cast<double>(size) / static_cast<double>(wanted)));
    });
}

void add_tracks(Scene& scene, const Run& run) {
    for (Curves& curves : curves_of(run.recording)) {
        scene.tracks.push_back({std::move(curves), run.origin, run.name});
    }
}

} // namespace

Scene scene_of(const Run& run) {
    Scene scene;
    add_tracks(scene, run);
    return scene;
}

std::vector<std::shared_ptr<Run>> Workspace::unsaved_runs() const {
    std::vector<std::shared_ptr<Run>> runs{current_, scoreboard_};
    runs.insert(runs.end(), baselines_.begin(), baselines_.end());
    std::vector<std::shared_ptr<Run>> unsaved;
    std::ranges::copy_if(runs, std::back_inserter(unsaved), [&](const std::shared_ptr<Run>& run) {
        return run && run->unsaved && std::ranges::count(unsaved, run) == 0;
    });
    return unsaved;
}

void Workspace::show(std::shared_ptr<Run> run) {
    if (run->recording.plan.studies.size() > 1) {
        scoreboard_ = run;
    }
    current_ = std::move(run);
    scene_ = {.absolute_breakdown = scene_.absolute_breakdown};
    what_if_ = {};
    chosen_size_.reset();
    chosen_transfer_.reset();
    results_changed();
}

void Workspace::add_baseline(std::shared_ptr<Run> run) {
    if (std::ranges::count(baselines_, run) == 0) {
        baselines_.push_back(std::move(run));
    }
    results_changed();
}

void Workspace::clear_baselines() {
    baselines_.clear();
    scene_.hidden_tracks.clear();
    results_changed();
}

void Workspace::suppose(const WhatIf& change) {
    if (change != what_if_) {
        what_if_ = change;
        scene_.hidden_tracks.clear();
        results_changed();
    }
}

void Workspace::results_changed() {
    scene_.tracks.clear();
    scene_.supposition.clear();
    if (current_ && what_if_ != WhatIf{}) {
        modelled_ = {what_if(current_->recording, what_if_), Origin::modelled, "Modelled"};
        scene_.supposition = label_of(what_if_);
        add_tracks(scene_, modelled_);
    }
    if (current_) {
        add_tracks(scene_, *current_);
    }
    for (const std::shared_ptr<Run>& baseline : baselines_) {
        if (baseline != current_) {
            add_tracks(scene_, *baseline);
        }
    }
    settle(Change::results);
}

void Workspace::select_track(std::size_t track) {
    scene_.track = track;
    settle(Change::series);
}

void Workspace::select_transfer(Transfer transfer) {
    chosen_transfer_ = transfer;
    settle(Change::look);
}

void Workspace::select(const Pick& pick) {
    const std::size_t track = pick.variant ? overlaid_tracks(scene_).at(*pick.variant) : scene_.track;
    Change change = pick.transfer && pick.transfer != scene_.transfer ? Change::look : Change::size;
    change = track == scene_.track ? change : Change::series;
    scene_.track = track;
    chosen_size_ = pick.size;
    chosen_transfer_ = pick.transfer ? pick.transfer : chosen_transfer_;
    settle(change);
}

void Workspace::step_size(int steps) {
    if (!empty() && !scene_.curves().sizes.empty()) {
        select({.size = stepped(scene_.curves().sizes, scene_.size, steps)});
    }
}

void Workspace::step_transfer(int steps) {
    if (!empty()) {
        select_transfer(stepped(scene_.curves().transfers, scene_.transfer, steps));
    }
}

void Workspace::step_track(int steps) {
    if (!empty()) {
        select_track(std::clamp<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(scene_.track) + steps, 0,
                                                std::ssize(scene_.tracks) - 1));
    }
}

void Workspace::toggle_line(const std::string& label) {
    if (scene_.toggled_lines.erase(label) == 0) {
        scene_.toggled_lines.insert(label);
    }
    settle(Change::look);
}

void Workspace::toggle_track(std::size_t track) {
    if (scene_.hidden_tracks.erase(track) == 0) {
        scene_.hidden_tracks.insert(track);
    }
    settle(Change::look);
}

void Workspace::show_absolute_breakdown(bool absolute) {
    scene_.absolute_breakdown = absolute;
    settle(Change::look);
}

void Workspace::show_rate(Unit rate) {
    scene_.rate = rate;
    settle(Change::look);
}

void Workspace::settle(Change change) {
    if (!empty()) {
        scene_.track = scene_.track < scene_.tracks.size() ? scene_.track : 0;
        const Curves& curves = scene_.curves();
        const bool offered = chosen_transfer_ && std::ranges::count(curves.transfers, *chosen_transfer_) > 0;
        scene_.transfer = offered ? *chosen_transfer_ : headline_transfer(curves);
        scene_.size = 0;
        if (!curves.sizes.empty()) {
            scene_.size =
                chosen_size_ ? nearest_size(curves.sizes, *chosen_size_) : default_size(curves, scene_.transfer);
        }
    }
    for (const auto& listener : listeners_) {
        listener(change);
    }
}

} // namespace breakeven
