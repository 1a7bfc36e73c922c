#include "app/window/journal.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "engine/recording/recording_file.h"

namespace breakeven {

std::vector<std::filesystem::path> Journal::runs_in(const std::filesystem::path& folder) {
    std::vector<std::filesystem::path> runs;
    std::error_code no_folder_yet;
    for (const auto& entry : std::filesystem::directory_iterator(folder, no_folder_yet)) {
        if (entry.path().extension() == ".breakeven") {
            runs.push_back(entry.path());
        }
    }
    std::ranges::sort(runs, std::greater{});
    return runs;
}

void Journal::begin(const Recording& recording) {
    std::filesystem::create_directories(folder_);
    const std::vector<std::filesystem::path> earlier = runs_in(folder_);
    for (std::size_t index = runs_kept - 1; index < earlier.size(); ++index) {
        std::filesystem::remove(earlier[index]);
    }
    std::string time = recording.started;
    std::ranges::replace(time, ':', '-');
    const std::string what = recording.plan.studies.size() == 1 ? recording.plan.studies[0].operation : "scoreboard";
    std::filesystem::path file = folder_ / fmt::format("{} {}.breakeven", time, what);
    for (int twin = 2; std::filesystem::exists(file); ++twin) {
        file.replace_filename(fmt::format("{}_{} {}.breakeven", time, twin, what));
    }
    save_recording(file, recording);
    file_ = file;
}

void Journal::note(const Event& event) {
    if (const auto* started = std::get_if<Started>(&event)) {
        file_.clear();
        begin(started->recording);
    } else if (const auto* result = std::get_if<Result>(&event); result != nullptr && !file_.empty()) {
        // The name is put back only after a good write, so a full disk is reported once.
        std::filesystem::path file = std::exchange(file_, {});
        append_result(file, *result);
        file_ = std::move(file);
    }
}

} // namespace breakeven
