#include "app/window/state/autosave.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <algorithm>
#include <utility>

#include "engine/recording/recording_file.h"

namespace breakeven {
namespace {

std::filesystem::path mark_of(std::filesystem::path run) {
    return run.replace_extension(".unsaved");
}

} // namespace

std::vector<std::filesystem::path> Autosave::runs_in(const std::filesystem::path& folder) {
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

std::optional<std::filesystem::path> Autosave::take_abandoned(const std::filesystem::path& folder) {
    std::optional<std::filesystem::path> newest;
    for (const std::filesystem::path& run : runs_in(folder)) {
        const Descriptor lock(open(mark_of(run).c_str(), O_RDWR | O_CLOEXEC));
        if (lock && flock(lock.get(), LOCK_EX | LOCK_NB) == 0) {
            unlink(mark_of(run).c_str());
            newest = newest.value_or(run);
        }
    }
    return newest;
}

void Autosave::mark(const std::filesystem::path& run) {
    release();
    const std::scoped_lock held(mark_mutex_);
    mark_ = mark_of(run);
    mark_lock_ = Descriptor(open(mark_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
    flock(mark_lock_.get(), LOCK_EX | LOCK_NB);
}

void Autosave::release() {
    const std::scoped_lock held(mark_mutex_);
    if (!mark_.empty()) {
        unlink(std::exchange(mark_, {}).c_str());
    }
}

void Autosave::begin(const Recording& recording) {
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
    mark(file);
    file_ = file;
}

void Autosave::note(const Event& event) {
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
