#pragma once

#include <functional>

#include "engine/protocol/runner_messages.h"
#include "engine/protocol/events.h"

namespace breakeven {

/// When a case may be left out.
enum class Standing {
    required,
    /// A thread count that the search tries on an implementation that was asked for: if another count is far ahead.
    spare_threads,
    /// If any other implementation or count is far ahead.
    contender,
};

struct Candidate {
    Case to_measure;
    Standing standing = Standing::required;
    /// If not empty, why it is skipped although it was asked for.
    std::string refusal;
};

/// The series that are compared with the same CPU results: one, or f32 and tf32 together.
struct Contest {
    Series cpu_series;
    std::vector<Series> gpu_series;
};

std::vector<Contest> contests_of(const Study& study);

/// The counts that the search tries, from most to fewest: the default, one, and one about midway on a log scale.
std::vector<int> searched_threads(int default_threads);

/// Which cases a study has at a size.
class Lineup {
public:
    using AskOffers = std::function<Offers(Device, const Series&, Index size)>;

    /// The study and the survey must outlive it.
    Lineup(const Study& study, bool cold, const Survey& survey, AskOffers ask_offers);

    /// The CPU's first, and of those the ones with most threads.
    [[nodiscard]] std::vector<Candidate> at(const Contest& contest, Index size) const;
    [[nodiscard]] bool uses(Device device) const;

private:
    [[nodiscard]] bool has(Device device, const std::string& implementation, bool for_any_operation = false) const;
    [[nodiscard]] bool answers_for(Device device, const std::string& implementation) const;
    void add_device(std::vector<Candidate>& all, Device device, const Series& series, Index size) const;
    void add_variants(std::vector<Candidate>& all, Candidate candidate, bool threaded, bool asked_for) const;

    const Study* study_;
    bool cold_;
    const Survey* survey_;
    AskOffers ask_offers_;
};

} // namespace breakeven
