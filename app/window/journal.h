#pragma once

#include <filesystem>
#include <vector>

#include "engine/sweep/events.h"

namespace breakeven {

/// Writes each run to a file of its own as it is measured, so that neither a crash nor the next run loses it.
class Journal {
public:
    static constexpr std::size_t runs_kept = 100;

    explicit Journal(std::filesystem::path folder) : folder_(std::move(folder)) {}

    /// Throws std::runtime_error the first time that a run's file cannot be written.
    void note(const Event& event);

    /// The newest first.
    static std::vector<std::filesystem::path> runs_in(const std::filesystem::path& folder);

private:
    void begin(const Recording& recording);

    std::filesystem::path folder_;
    std::filesystem::path file_;
};

} // namespace breakeven
