#pragma once

#include <string>
#include <vector>

#include "engine/model/choices.h"

namespace breakeven::runners {

struct Processor {
    int level = 1; ///< Of x86-64: 3 has AVX2, and 4 has AVX-512.
    bool amd = false;
};

Processor this_processor();

/// The file names of the CPU runners that the processor can run, best first.
std::vector<std::string> cpu_runner_names(Processor processor);

/// The `environment`, a list of NAME=VALUE, less what would make a runner unfair or hang it, plus its settings.
std::vector<std::string> runner_environment(Device device, Processor processor, std::vector<std::string> environment);

} // namespace breakeven::runners
