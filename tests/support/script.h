#pragma once

#include <string>
#include <vector>

#include "engine/model/problem.h"

namespace breakeven::test {

enum class Hardware {
    data_centre, ///< 16 cores, and a GPU with strong f64 on a fast link.
    laptop,      ///< 4 cores, and a GPU with weak f64, a slow link, 2 GB of memory and a watchdog.
    no_gpu,      ///< 4 cores, and no driver.
    no_cuda_libraries,
    built_without_cuda,
};

enum class FaultKind {
    // In a case:
    crash,
    hang,
    rubbish,
    sticky_error,
    wrong_result,
    impossible_time,
    out_of_memory,
    disturbed_once, ///< Five times too slow, unless the request repeats the last.
    shared_twice,   ///< On a shared core, unless the request repeats the last two.
    shared_always,
    // Elsewhere:
    crash_at_start,
    hang_at_start,
    crash_in_ceilings,
};

struct Fault {
    FaultKind kind = FaultKind::crash;
    Device device = Device::cpu;
    Index size = 0;                   ///< 0 for every size.
    std::string implementation = "*"; ///< "*" for every one.
    std::string transfer = "*";
};

/// How the scripted runners behave.
struct Script {
    Hardware hardware = Hardware::data_centre;
    /// How long each case really takes. The times that it reports are modelled.
    double pause_seconds = 0;
    std::vector<Fault> faults;
};

} // namespace breakeven::test
