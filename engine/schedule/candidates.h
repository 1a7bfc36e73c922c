#pragma once

#include <functional>

#include "engine/protocol/events.h"
#include "engine/protocol/runner_messages.h"

namespace breakeven::schedule {

/// When a case may be left out.
enum class Droppable {
    never,
    /// A thread count that the search tries on an implementation that was asked for: if another count is far ahead.
    for_other_threads,
    /// A library: if another library or count is far ahead.
    for_libraries,
    /// If any other implementation or count is far ahead.
    for_any_rival,
};

struct Candidate {
    Case to_measure;
    Droppable droppable = Droppable::never;
    /// If not empty, why it is skipped although it was asked for.
    std::string refusal;
    /// The search for a thread count has one with fewer too, which can stand in on a busy machine.
    bool has_fewer_beside = false;
    /// The run is adaptive or quick, and the case was not asked for by name.
    bool may_be_trimmed = false;
    /// The CPU's reference implementation on its most threads, whose curve is shown whoever wins.
    bool is_reference = false;

    /// Whether it is one of the search's counts below the default.
    [[nodiscard]] bool has_few_threads(const Machine& machine) const {
        return droppable != Droppable::never && to_measure.threads && *to_measure.threads < machine.cpu.threads;
    }
};

/// The same problem, by another variant.
Case by_variant(Case to_measure, const Variant& variant);

/// The series that are compared with the same CPU results: one, or such as f32 and tf32 together.
struct SeriesGroup {
    Series cpu_series;
    std::vector<Series> gpu_series;
};

std::vector<SeriesGroup> series_groups_of(const Study& study);

/// The counts that the search tries, from most to fewest: the default, one, one about midway on a log
/// scale, and the fast cores alone where there are two kinds.
std::vector<int> searched_threads(int default_threads, std::optional<int> fast_cores = {});

/// Which cases a study has at a size.
class Candidates {
public:
    using AskOffers = std::function<protocol::Offers(Device, const Series&, Index size)>;

    /// The study and the survey must outlive it.
    Candidates(const Study& study, const Plan& plan, const protocol::Survey& survey, AskOffers ask_offers);

    [[nodiscard]] std::vector<Candidate> at(const SeriesGroup& group, Index size) const;
    [[nodiscard]] bool uses(Device device) const;

private:
    [[nodiscard]] bool has(Device device, const std::string& implementation, bool for_any_operation = false) const;
    [[nodiscard]] bool answers_for(Device device, const std::string& implementation) const;
    [[nodiscard]] bool shows_teaching_kernels(const protocol::Offers& offers, const Series& series, Index size) const;
    void add_device(std::vector<Candidate>& all, Device device, const Series& series, Index size) const;
    void add_variants(std::vector<Candidate>& all, Candidate candidate, const protocol::Offer& offer,
                      bool asked_for) const;

    const Study* study_;
    bool cold_;
    bool trims_;
    const protocol::Survey* survey_;
    AskOffers ask_offers_;
};

} // namespace breakeven::schedule
