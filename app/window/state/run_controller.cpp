#include "app/window/state/run_controller.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "engine/recording/two_machines.h"
#include "engine/model/units.h"
#include "engine/report/phrases.h"

namespace breakeven {

Bench::Bench(Workspace& workspace, const Folders& folders, const std::filesystem::path& journal_folder)
    : workspace_(workspace),
      journal_(journal_folder),
      relay_([this](std::vector<Event> events) { receive(std::move(events)); }),
      engine_(
          [this](Event event) {
              try {
                  journal_.note(event);
              } catch (const std::runtime_error& error) {
                  relay_.send(
                      Warning{fmt::format("This run has no automatic copy, so save it yourself. {}", error.what())});
              }
              relay_.send(std::move(event));
          },
          folders) {}

void Bench::look_at_this_machine() {
    jobs_.emplace_back();
    engine_.survey();
    on_activity();
}

void Bench::look_at_machine(int gpu_index, CeilingsPolicy ceilings) {
    warnings_.clear();
    on_notice("", false);
    jobs_.push_back(via_);
    engine_.survey(gpu_index, ceilings, via_);
    on_activity();
}

std::shared_ptr<Run> Bench::run(Plan plan, Run blank) {
    return start(std::move(plan), std::move(blank), via_);
}

std::shared_ptr<Run> Bench::run_own_cpu_over(const std::shared_ptr<const Run>& recorded) {
    return start(cpu_plan_of(recorded->recording),
                 {.name = "Your CPU", .of_lesson = recorded->of_lesson, .beneath = recorded}, {});
}

std::shared_ptr<Run> Bench::start(Plan plan, Run blank, const Via& via) {
    if (running()) {
        return nullptr;
    }
    run_ = std::make_shared<Run>(std::move(blank));
    run_->origin = Origin::live;
    run_->growing = true;
    run_->via = via.command;
    choices_when_asked_ = workspace_.choices();
    warnings_.clear();
    cases_ = 0;
    timed_ = 0;
    on_notice("", false);
    started_ = std::chrono::steady_clock::now();
    jobs_.push_back(via);
    engine_.run(std::move(plan), CeilingsPolicy::cached, via);
    on_activity();
    return run_;
}

void Bench::receive(std::vector<Event> events) {
    for (Event& event : events) {
        std::visit([this](auto& value) { take(std::move(value)); }, event);
    }
    show_arrived();
    on_activity();
}

void Bench::show_arrived() {
    if (!arrived_.empty()) {
        std::ranges::move(arrived_, std::back_inserter(run_->recording.results));
        arrived_.clear();
        run_->unsaved = true;
        workspace_.results_changed();
    }
}

void Bench::take(Survey survey) {
    survey_ = std::move(survey);
    surveyed_via_ = jobs_.front();
    on_survey();
}

void Bench::take(Started started) {
    run_->recording =
        run_->beneath ? with_cpu_of(run_->beneath->recording, started.recording) : std::move(started.recording);
    if (run_->name.empty()) {
        run_->name = fmt::format("Run {}", ++runs_made_);
    }
    workspace_.offer(run_, choices_when_asked_);
}

void Bench::take(const Warning& warning) {
    if (warnings_.find(warning.text) == std::string::npos) {
        warnings_ = joined_parts({warnings_, warning.text}, " ");
        on_notice(warnings_, false);
    }
}

void Bench::take(Result result) {
    ++cases_;
    timed_ += result.ok() ? 1 : 0;
    arrived_.push_back(std::move(result));
}

void Bench::take(const Finished& finished) {
    jobs_.pop_front();
    progress_ = {};
    if (finished.ending == Ending::failed) {
        on_notice(finished.reason, true);
    }
    if (finished.job != Job::run) {
        return;
    }
    run_->growing = false;
    arrived_.empty() ? workspace_.results_changed() : show_arrived();
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - started_;
    summary_ = fmt::format("{}{} of {} measured in {}", finished.ending == Ending::done ? "" : "Stopped: ", timed_,
                           cases_, format_seconds(took.count()));
}

} // namespace breakeven
