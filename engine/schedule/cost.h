#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "engine/predict/history.h"
#include "engine/schedule/candidates.h"

namespace breakeven::schedule {

/// What a run is expected to take. It is modelled, and good to a factor of about two.
struct Cost {
    std::size_t cases = 0;
    double seconds = 0;
    double host_bytes = 0; ///< For the largest case.
    double gpu_bytes = 0;
    /// Sentences on what will be slow or skipped.
    std::vector<std::string> warnings;
};

/// Quick enough to call on each keystroke. Ceilings that are not known yet are taken to be a laptop's.
Cost estimate_cost(const Plan& plan, const protocol::Survey& survey);

/// A case that needs longer than this is worth a warning.
inline constexpr double slow_case_seconds = 10;

/// What one candidate adds to a run: nothing if it is likely to be dropped or skipped.
double expected_seconds(const Candidate& candidate, const Budget& budget, const Plan& plan, const Machine& machine,
                        const predict::History& history);

/// Whether the study has a crossover search: a range of sizes, on both devices.
bool is_searched(const Study& study, const Machine& machine);

/// Whether the search chooses every size of the study but the first. Otherwise all the planned ones are measured.
bool chooses_its_sizes(const Study& study, const Plan& plan, const Machine& machine);

/// The time that the sizes chosen by the search add to each series.
double usual_search_seconds(const Study& study, const Plan& plan, const Machine& machine);

} // namespace breakeven::schedule
