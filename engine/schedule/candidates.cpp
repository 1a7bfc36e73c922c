#include "engine/schedule/candidates.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "engine/catalogue/installed_blas.h"
#include "engine/model/limits.h"

namespace breakeven::schedule {
namespace {

template <class List, class Value>
bool holds(const List& list, const Value& value) {
    return std::ranges::find(list, value) != list.end();
}

/// Where it has none of the modes, the runner is asked all the same, and says why.
std::vector<Transfer> transfers_to_try(const Study& study, const protocol::Offer& offer) {
    std::vector<Transfer> offered = study.transfers;
    std::erase_if(offered, [&](Transfer mode) { return !holds(offer.transfers, mode); });
    return offered.empty() ? study.transfers : offered;
}

void add_modes(std::vector<Candidate>& all, Candidate candidate, const std::vector<Transfer>& transfers) {
    const bool yields = candidate.may_be_trimmed && candidate.to_measure.implementation->author == Author::ours;
    for (const Transfer transfer : transfers) {
        candidate.to_measure.transfer = transfer;
        const bool copies_whole = transfer != Transfer::resident && transfer != Transfer::overlapped;
        candidate.droppable = yields && copies_whole ? Droppable::for_libraries : Droppable::never;
        all.push_back(candidate);
    }
}

/// For an implementation that was named, and has only one thread.
void refuse_more_threads(std::vector<Candidate>& all, Candidate candidate, const std::vector<int>& counts) {
    candidate.refusal = fmt::format("{} uses one thread for this problem.", candidate.to_measure.implementation->id);
    for (const int count : counts) {
        candidate.to_measure.threads = count;
        if (count != 1) {
            all.push_back(candidate);
        }
    }
}

std::vector<int> threads_to_try(const Study& study, const protocol::Offer& offer, const Cpu& cpu) {
    return study.threads.empty()
               ? searched_threads(std::min(cpu.threads, offer.most_threads.value_or(limits::threads)), cpu.fast_cores)
               : study.threads;
}

} // namespace

Case by_variant(Case to_measure, const Variant& variant) {
    to_measure.device = variant.device;
    to_measure.implementation = variant.implementation;
    to_measure.transfer = variant.transfer;
    to_measure.threads = variant.threads;
    return to_measure;
}

std::vector<SeriesGroup> series_groups_of(const Study& study) {
    std::vector<SeriesGroup> groups;
    for (const Series& series : study.series()) {
        const Series on_cpu = series.on_cpu();
        const auto same = std::ranges::find(groups, on_cpu, &SeriesGroup::cpu_series);
        (same == groups.end() ? groups.emplace_back(SeriesGroup{on_cpu}) : *same).gpu_series.push_back(series);
    }
    return groups;
}

std::vector<int> searched_threads(int default_threads, std::optional<int> fast_cores) {
    int between = 2;
    while (between * between < default_threads) {
        between *= 2;
    }
    const std::set<int, std::greater<>> counts{default_threads, fast_cores.value_or(1), between, 1};
    return {counts.find(default_threads), counts.end()};
}

Candidates::Candidates(const Study& study, const Plan& plan, const protocol::Survey& survey, AskOffers ask_offers)
    : study_(&study),
      cold_(plan.cold),
      trims_(plan.coverage != Coverage::whole),
      survey_(&survey),
      ask_offers_(std::move(ask_offers)) {}

bool Candidates::uses(Device device) const {
    return holds(study_->devices, device) && (device == Device::cpu || survey_->machine.gpu);
}

bool Candidates::has(Device device, const std::string& implementation, bool for_any_operation) const {
    return uses(device) && std::ranges::any_of(survey_->implementations_on(device), [&](const auto& row) {
               return (for_any_operation || row.first == study_->operation) && holds(row.second, implementation);
           });
}

/// Whether this device gives the results, if only skipped ones, of an implementation that was named.
bool Candidates::answers_for(Device device, const std::string& implementation) const {
    const Device other = device == Device::cpu ? Device::gpu : Device::cpu;
    for (const bool for_any_operation : {false, true}) {
        if (has(device, implementation, for_any_operation) || has(other, implementation, for_any_operation)) {
            return has(device, implementation, for_any_operation);
        }
    }
    // It may be a missing GPU's, and the line about that says enough.
    return !holds(study_->devices, other) || device == Device::gpu;
}

void Candidates::add_variants(std::vector<Candidate>& all, Candidate candidate, const protocol::Offer& offer,
                              bool asked_for) const {
    const bool threaded = offer.threaded;
    Case& to_measure = candidate.to_measure;
    candidate.may_be_trimmed = trims_ && !asked_for && study_->threads.empty();
    if (to_measure.device == Device::gpu) {
        add_modes(all, candidate, transfers_to_try(*study_, offer));
        return;
    }
    if (const Implementation& implementation = *to_measure.implementation; implementation.own_threads && !threaded) {
        to_measure.threads = implementation.python && !study_->threads.empty() ? std::ranges::max(study_->threads)
                                                                               : survey_->machine.cpu.threads;
        all.push_back(candidate);
        return;
    }
    const bool searching = study_->threads.empty();
    const std::vector<int> counts = threaded ? threads_to_try(*study_, offer, survey_->machine.cpu) : std::vector{1};
    const Droppable unasked =
        to_measure.implementation->author == Author::library ? Droppable::for_libraries : Droppable::for_any_rival;
    const Droppable spare = asked_for ? Droppable::for_other_threads : unasked;
    const bool keeps_most_threads =
        asked_for || (to_measure.implementation->cpu_reference && !candidate.may_be_trimmed);
    for (const int count : counts) {
        candidate.is_reference = count == counts.front() && to_measure.implementation->cpu_reference;
        const bool kept = count == counts.front() && keeps_most_threads;
        to_measure.threads = count;
        candidate.has_fewer_beside = searching && count > 1;
        candidate.droppable = kept || !searching ? Droppable::never : spare;
        all.push_back(candidate);
    }
    if (!threaded && candidate.refusal.empty() && holds(study_->implementations, to_measure.implementation->id)) {
        refuse_more_threads(all, candidate, study_->threads);
    }
}

/// A user's kernel is set beside those with a known fault, at the largest size at which they take under a second.
bool Candidates::shows_teaching_kernels(const protocol::Offers& offers, const Series& series, Index size) const {
    constexpr double most_flop_count = 2e10;
    const auto is_kernel = [](const protocol::Offer& offer) {
        return offer.implementation->by_user() && !offer.implementation->python;
    };
    if (std::ranges::none_of(offers, is_kernel)) {
        return false;
    }
    std::vector<Index> sizes = study_->planned_sizes();
    std::erase_if(sizes, [&](Index planned) { return work_of(series.at(planned)).flop_count > most_flop_count; });
    return !sizes.empty() && sizes.back() == size;
}

void Candidates::add_device(std::vector<Candidate>& all, Device device, const Series& series, Index size) const {
    const std::vector<std::string>& named = study_->implementations;
    const bool defaults = std::ranges::none_of(named, [&](const std::string& id) { return has(device, id); });
    const protocol::Offers offers = ask_offers_(device, series, size);
    Case to_measure{.series = series, .size = size, .device = device, .cold = cold_};
    for (const protocol::Offer& offer : offers) {
        const bool asked_for =
            holds(named, "all") || holds(named, offer.implementation->id) || offer.implementation->by_user();
        if (asked_for || (defaults && !offer.implementation->teaching)) {
            to_measure.implementation = offer.implementation;
            add_variants(all, {to_measure}, offer, asked_for);
        } else if (device == Device::gpu && !offer.implementation->looped && offer.implementation->teaching &&
                   shows_teaching_kernels(offers, series, size)) {
            to_measure.implementation = offer.implementation;
            all.push_back({to_measure});
            all.back().to_measure.transfer = std::ranges::max(study_->transfers);
        }
    }
    for (const std::string& id : named) {
        to_measure.implementation = survey_->catalogue.implementation(id);
        if (id != "all" &&
            std::ranges::count(offers, to_measure.implementation, &protocol::Offer::implementation) == 0 &&
            answers_for(device, id)) {
            const bool absent = catalogue::is_installed_blas(id) && !has(Device::cpu, id, /*for_any_operation=*/true);
            const std::string refusal =
                absent ? fmt::format("{0} is not loaded. Give its file (--blas {0}=PATH).", id)
                       : fmt::format("{} is not offered for {}{} on the {}.", id,
                                     has(device, id) ? "this kind of " : "", series.operation->id, label_of(device));
            add_variants(all, {.to_measure = to_measure, .refusal = refusal}, {}, /*asked_for=*/true);
        }
    }
}

std::vector<Candidate> Candidates::at(const SeriesGroup& group, Index size) const {
    std::vector<Candidate> all;
    if (uses(Device::cpu)) {
        add_device(all, Device::cpu, group.cpu_series, size);
    }
    if (uses(Device::gpu)) {
        for (const Series& series : group.gpu_series) {
            add_device(all, Device::gpu, series, size);
        }
    }
    return all;
}

} // namespace breakeven::schedule
