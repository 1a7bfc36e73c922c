#include "app/window/state/lesson_session.h"

#include <algorithm>
#include <utility>

#include "engine/lessons/lesson_plan.h"

namespace breakeven {

Classroom::Classroom(LoadedLesson loaded, Workspace& workspace, Bench& bench)
    : loaded_(std::move(loaded)), workspace_(workspace), bench_(bench), places_(places_in(loaded_.lesson)) {
    runs_[Figures::recorded] = loaded_.recorded;
    if (!loaded_.recorded) {
        figures_ = Figures::live;
        undecided_ = false;
        waiting_ = true;
    }
}

std::shared_ptr<Run> Classroom::run() const {
    const auto found = runs_.find(figures_);
    return found == runs_.end() ? nullptr : found->second;
}

bool Classroom::measuring() const {
    return waiting_ || (run() && run()->growing);
}

Measurements Classroom::measurements() const {
    static const Recording nothing;
    return run() ? measurements_of(*run()) : Measurements{nothing, Origin::live, waiting_};
}

Slide Classroom::slide() const {
    return slide_at(loaded_.lesson, places_[position_], measurements());
}

void Classroom::go_to(std::ptrdiff_t position) {
    position_ = std::clamp<std::ptrdiff_t>(position, 0, std::ssize(places_) - 1);
    undecided_ = false;
}

void Classroom::use(Figures figures) {
    figures_ = figures;
    undecided_ = false;
    waiting_ = !run();
    asked_for_survey_ = false;
    choices_when_asked_ = workspace_.choices();
    follow_bench();
}

void Classroom::measure_again() {
    if (figures_ != Figures::recorded) {
        runs_.erase(figures_);
        use(figures_);
    }
}

void Classroom::stop() {
    if (measuring()) {
        waiting_ = false;
        bench_.stop();
    }
}

void Classroom::follow_bench() {
    if (workspace_.choices() != choices_when_asked_) {
        // The user has gone on to another run, which a measurement started now would replace.
        undecided_ = false;
        waiting_ = false;
    }
    if (bench_.busy()) {
        return;
    }
    if (undecided_ && bench_.knows_machine()) {
        use(bench_.survey()->machine.gpu ? Figures::live : Figures::recorded);
    } else if (waiting_) {
        start();
    }
}

void Classroom::start() {
    if (figures_ == Figures::live && !bench_.knows_machine()) {
        // Its cases are sized for the machine. If that cannot be reached, the bench has said why.
        waiting_ = !std::exchange(asked_for_survey_, true);
        if (waiting_) {
            bench_.look_at_machine(0);
        }
        return;
    }
    if (figures_ == Figures::live) {
        const Machine& machine = bench_.survey()->machine;
        Plan plan = plan_of(loaded_.lesson, machine).plan;
        plan.gpu_index = machine.gpu ? machine.gpu->index : 0;
        runs_[figures_] = bench_.run(std::move(plan), {.name = loaded_.name, .of_lesson = true});
    } else {
        runs_[figures_] = bench_.run_own_cpu_over(loaded_.recorded);
    }
    waiting_ = false;
}

bool Classroom::explore() {
    if (!run() || run()->recording.results.empty()) {
        return false;
    }
    workspace_.show(run());
    const Step& step = loaded_.lesson.steps[std::min(places_[position_].step, loaded_.lesson.steps.size() - 1)];
    const Focus focus = answer_of(loaded_.lesson, step, run()->recording).focus;
    const std::vector<Track>& tracks = workspace_.scene().tracks;
    const auto track = std::ranges::find_if(tracks, [&](const Track& other) {
        return !focus.series.empty() && other.curves.series == focus.series.front();
    });
    if (track != tracks.end()) {
        workspace_.select_track(track - tracks.begin());
        workspace_.select({.size = focus.size.value_or(workspace_.scene().size), .transfer = focus.transfer});
    }
    return true;
}

} // namespace breakeven
