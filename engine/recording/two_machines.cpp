#include "engine/recording/two_machines.h"

#include <algorithm>
#include <iterator>
#include <set>

#include "engine/catalogue/python_libraries.h"

namespace breakeven::recording {
namespace {

/// The recording may come from a server, and whoever repeats it on a laptop is waiting.
constexpr double longest_case_seconds = 10;

bool is_on(const Result& result, Device device) {
    return result.measured.device == device;
}

/// The GPU's sizes, with those that the crossover search added, since a verdict uses only sizes that both devices have.
std::vector<Index> gpu_sizes(const Recording& recorded, const Study& study) {
    const std::vector<Series> series = study.series();
    std::set<Index> sizes;
    for (const Result& result : recorded.results) {
        const Case& measured = result.measured;
        if (is_on(result, Device::gpu) && std::ranges::count(series, measured.series) > 0) {
            sizes.insert(measured.size);
        }
    }
    return sizes.empty() ? study.planned_sizes() : std::vector(sizes.begin(), sizes.end());
}

} // namespace

Plan cpu_plan_of(const Recording& recorded) {
    Plan plan = recorded.plan;
    plan.gpu_index = 0;
    // A file must never choose what this machine loads or runs.
    plan.rivals = {};
    plan.code = {};
    plan.case_limit_seconds = std::min(plan.case_limit_seconds, longest_case_seconds);
    std::erase_if(plan.studies, [](const Study& study) {
        return std::ranges::count(study.devices, Device::cpu) == 0 || study.operation->work == nullptr;
    });
    for (Study& study : plan.studies) {
        study.devices = {Device::cpu};
        std::ranges::replace(study.transfers, Transfer::unknown, Transfer::pageable);
        std::erase_if(study.implementations, catalogue::find_python_library);
        if (std::holds_alternative<SizeRange>(study.sizes)) {
            study.sizes = gpu_sizes(recorded, study);
        }
    }
    return plan;
}

Recording with_cpu_of(const Recording& recorded, const Recording& own) {
    Recording both = recorded;
    both.machine.cpu = own.machine.cpu;
    both.ceilings.cpu = own.ceilings.cpu;
    both.catalogue.add(own.catalogue);
    std::erase_if(both.results, [](const Result& result) { return is_on(result, Device::cpu); });
    if (std::optional<Gpu>& gpu = both.machine.gpu; gpu && gpu->provenance == Provenance::measured) {
        gpu->provenance = Provenance::other_machine;
        for (Result& result : both.results) {
            result.provenance = gpu->provenance;
        }
    }
    std::ranges::copy_if(own.results, std::back_inserter(both.results),
                         [](const Result& result) { return is_on(result, Device::cpu); });
    return both;
}

} // namespace breakeven::recording
