#include "app/window/bench.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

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

void Bench::look_at_machine(int gpu_index, CeilingsPolicy ceilings) {
    ++jobs_;
    engine_.survey(gpu_index, ceilings);
    on_activity();
}

void Bench::run(Plan plan) {
    if (running_) {
        return;
    }
    ++jobs_;
    running_ = true;
    run_.reset();
    warnings_.clear();
    started_ = std::chrono::steady_clock::now();
    engine_.run(std::move(plan));
    on_activity();
}

void Bench::receive(std::vector<Event> events) {
    for (Event& event : events) {
        std::visit([this](auto& value) { take(std::move(value)); }, event);
    }
    if (!arrived_.empty()) {
        std::ranges::move(arrived_, std::back_inserter(run_->recording.results));
        arrived_.clear();
        run_->unsaved = true;
        workspace_.results_changed();
    }
    on_activity();
}

void Bench::take(Survey survey) {
    survey_ = std::move(survey);
    on_survey();
}

void Bench::take(Started started) {
    run_ = std::make_shared<Run>(Run{std::move(started.recording), Origin::live, fmt::format("Run {}", ++runs_made_)});
    workspace_.show(run_);
}

void Bench::take(const Warning& warning) {
    if (warnings_.find(warning.text) == std::string::npos) {
        warnings_ = joined_parts({warnings_, warning.text}, " ");
        on_notice(warnings_, false);
    }
}

void Bench::take(Result result) {
    arrived_.push_back(std::move(result));
}

void Bench::take(const Finished& finished) {
    --jobs_;
    progress_ = {};
    if (finished.ending == Ending::failed) {
        on_notice(finished.reason, true);
    }
    if (finished.job != Job::run) {
        return;
    }
    running_ = false;
    auto timed = std::ranges::count_if(arrived_, &Result::ok);
    auto all = std::ssize(arrived_);
    if (run_) {
        timed += std::ranges::count_if(run_->recording.results, &Result::ok);
        all += std::ssize(run_->recording.results);
    }
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - started_;
    summary_ = fmt::format("{}{} of {} measured in {}", finished.ending == Ending::done ? "" : "Stopped: ", timed, all,
                           format_seconds(took.count()));
}

} // namespace breakeven
