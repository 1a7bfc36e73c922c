#pragma once

#include <filesystem>

#include "engine/protocol/events.h"
#include "engine/schedule/dropping.h"

namespace breakeven::schedule {

/// What fewer threads than the default took in an earlier run on this machine, so that a later one tries only the
/// counts that may be the best. There is a file for each series, which lasts a week. One that is damaged or cannot be
/// written only costs the time to try them all.
class ThreadCache {
public:
    ThreadCache(const std::filesystem::path& folder, const Plan& plan, const protocol::Survey& survey);

    /// Removes every file, for a machine that may have changed.
    static void clear(const std::filesystem::path& folder);

    /// Whether its earlier time is well behind that of at least as many threads in this run.
    [[nodiscard]] bool rules_out(const Candidate& candidate, const predict::History& history) const;

    /// Does nothing for a series that has a file, so that times never outlast their week.
    void store(const Series& series, const std::vector<Result>& results) const;

private:
    bool load(const std::filesystem::path& file, const catalogue::Catalogue& catalogue);

    Machine machine_;
    predict::History earlier_;
    std::map<Series, std::filesystem::path> missing_files_;
};

} // namespace breakeven::schedule
