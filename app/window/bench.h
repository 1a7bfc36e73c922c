#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>

#include "app/window/event_relay.h"
#include "app/window/journal.h"
#include "app/window/workspace.h"
#include "engine/sweep/engine.h"

namespace breakeven {

/// This machine as the window sees it: what it has, and what it is measuring. Runs go into the workspace.
class Bench {
public:
    Bench(Workspace& workspace, const Folders& folders, const std::filesystem::path& journal_folder);

    void look_at_machine(int gpu_index, CeilingsPolicy ceilings = CeilingsPolicy::cached);
    void run(Plan plan);
    void stop() { engine_.stop(); }

    /// Empty until the runners have greeted.
    [[nodiscard]] const std::optional<Survey>& survey() const { return survey_; }
    [[nodiscard]] bool running() const { return running_; }
    [[nodiscard]] bool busy() const { return jobs_ > 0; }
    [[nodiscard]] const Progress& progress() const { return progress_; }
    /// How the last run ended: "68 cases measured in 3.8 s".
    [[nodiscard]] const std::string& summary() const { return summary_; }

    std::function<void()> on_survey;
    /// Any of the above may have changed.
    std::function<void()> on_activity;
    std::function<void(const std::string& text, bool failure)> on_notice;

private:
    void receive(std::vector<Event> events);
    void take(Survey survey);
    void take(Started started);
    void take(Result result);
    void take(Progress progress) { progress_ = std::move(progress); }
    void take(const Warning& warning);
    void take(const Finished& finished);

    Workspace& workspace_;
    std::optional<Survey> survey_;
    std::shared_ptr<Run> run_;
    std::vector<Result> arrived_;
    Progress progress_;
    std::string summary_;
    std::string warnings_;
    std::chrono::steady_clock::time_point started_;
    int jobs_ = 0;
    int runs_made_ = 0;
    bool running_ = false;
    Journal journal_;
    EventRelay relay_;
    Engine engine_; // Last, because its thread uses the two above.
};

} // namespace breakeven
