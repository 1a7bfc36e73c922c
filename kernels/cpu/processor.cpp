#include "kernels/cpu/processor.h"

#include <cblas.h>
#include <fmt/core.h>

#include <fstream>
#include <sstream>

#include "engine/measure/parallel.h"
#include "engine/platform/host_limits.h"
#include "engine/platform/topology.h"
#include "kernels/cpu/ceilings.h"
#include "kernels/cpu/common/backend.h"
#include "kernels/cpu/eigen.h"

namespace breakeven::cpu {
namespace {

std::string processor_name() {
    std::ifstream lines("/proc/cpuinfo");
    for (std::string line; std::getline(lines, line);) {
        if (const auto colon = line.find(": "); line.starts_with("model name") && colon != std::string::npos) {
            return line.substr(colon + 2);
        }
    }
    return "x86-64 processor";
}

std::string instruction_set() {
    if (lanes<double> == 8) {
        return "AVX-512";
    }
    return lanes<double> == 4 ? "AVX2" : "SSE2";
}

Machine describe_processor() {
    std::string library;
    std::string openblas_version;
    std::istringstream(openblas_get_config()) >> library >> openblas_version;
    const platform::Topology topology = platform::read_topology(measure::usable_processors());
    Machine machine{.cpu = {.name = processor_name(),
                            .instruction_set = instruction_set(),
                            .blas_kernel = openblas_get_corename(),
                            .threads = measure::default_threads(),
                            .cache_bytes = topology.last_cache_bytes,
                            .memory_bytes = platform::total_memory_bytes(),
                            .fast_cores = topology.fast_cores > 0 ? std::optional(topology.fast_cores) : std::nullopt},
                    .library_versions = {{"Eigen", fmt::format("{}.{}.{}", EIGEN_WORLD_VERSION, EIGEN_MAJOR_VERSION,
                                                               EIGEN_MINOR_VERSION)},
                                         {"OpenBLAS", openblas_version}}};
    if (const auto warning = platform::quota_warning(measure::usable_cores())) {
        machine.warnings.push_back(*warning);
    }
    return machine;
}

} // namespace

std::unique_ptr<measure::Backend> make_builtin_backend() {
    return make_backend(describe_processor(), BlasLibrary(platform::SharedLibrary()),
                        operations::builtin_catalogue().implementation("openblas"), measure_ceilings);
}

} // namespace breakeven::cpu
