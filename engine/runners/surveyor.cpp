#include "engine/runners/surveyor.h"

#include <fmt/core.h>

#include "engine/runners/ceilings_cache.h"

namespace breakeven {
namespace {

Survey survey_of(const Greeting& cpu, const Greeting& gpu) {
    Survey survey{.machine = gpu.machine, .cpu_implementations = cpu.implementations};
    Machine& machine = survey.machine;
    machine.cpu = cpu.machine.cpu;
    machine.library_versions.insert(cpu.machine.library_versions.begin(), cpu.machine.library_versions.end());
    machine.warnings.insert(machine.warnings.begin(), cpu.machine.warnings.begin(), cpu.machine.warnings.end());
    if (machine.gpu) {
        survey.gpu_implementations = gpu.implementations;
    }
    return survey;
}

} // namespace

Survey Surveyor::survey(bool with_gpu, CeilingsPolicy policy) {
    with_gpu = with_gpu || runners_.is_started(Device::gpu);
    listener_(Progress{.activity = "Starting"});
    // Both start at once, and nothing is measured until both are quiet.
    if (with_gpu) {
        runners_.start(Device::gpu);
    }
    const Greeting cpu = runners_.greeting(Device::cpu);
    const Greeting gpu = with_gpu ? runners_.greeting(Device::gpu)
                                  : Greeting{.machine = {.no_gpu_reason = "The GPU was left out of this run."}};
    Survey survey = survey_of(cpu, gpu);
    const auto tell = [&] {
        survey.ceilings = {known_[Device::cpu].ceilings.cpu,
                           survey.machine.gpu ? known_[Device::gpu].ceilings.gpu : std::nullopt};
        listener_(survey);
    };

    std::map<Device, const Machine*> to_measure{{Device::cpu, &cpu.machine}};
    if (survey.machine.gpu) {
        to_measure[Device::gpu] = &gpu.machine;
    }
    std::erase_if(to_measure, [&](const auto& part) {
        const bool known = recall_ceilings(part.first, *part.second);
        return policy == CeilingsPolicy::ignored || (policy == CeilingsPolicy::cached && known);
    });
    tell();
    runners_.is_disturbed(1); // The first reading, from which others' load is counted.
    for (const auto& [device, machine] : to_measure) {
        measure_ceilings(device, *machine);
        tell();
    }
    return survey;
}

bool Surveyor::recall_ceilings(Device device, const Machine& machine) {
    Known& known = known_[device];
    if (known.machine == machine) {
        return true;
    }
    std::optional<Ceilings> cached;
    try {
        cached = CeilingsCache(cache_folder_, device, machine).load();
    } catch (const std::runtime_error& error) {
        listener_(Warning{error.what()});
    }
    known = cached ? Known{machine, *cached} : Known{};
    return cached.has_value();
}

void Surveyor::measure_ceilings(Device device, const Machine& machine) {
    const std::string_view owner = label_of(device);
    listener_(Progress{.activity = fmt::format("Measuring the {}'s ceilings", owner)});
    Known& known = known_[device];
    std::string cause;
    try {
        if (Ceilings ceilings = runners_.ceilings(device); ceilings.cpu || ceilings.gpu) {
            bool& disturbed = ceilings.cpu ? ceilings.cpu->disturbed : ceilings.gpu->disturbed;
            disturbed = runners_.is_disturbed(machine.cpu.threads);
            known = {machine, ceilings};
            CeilingsCache(cache_folder_, device, machine).store(ceilings);
            if (disturbed) {
                listener_(Warning{fmt::format(
                    "Other programs were using the CPU while the {}'s ceilings were measured, so they may be low.",
                    owner)});
            }
            return;
        }
    } catch (const RunnerError& error) {
        cause = fmt::format(" {}", error.what());
    }
    known.machine = machine;
    listener_(Warning{fmt::format("The {}'s ceilings could not be measured.{}", owner, cause)});
}

} // namespace breakeven
