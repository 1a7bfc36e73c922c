#include "engine/runners/runner_environment.h"

#include <algorithm>

namespace breakeven::runners {

Processor this_processor() {
    const bool avx512 = __builtin_cpu_supports("x86-64-v4") != 0;
    const bool avx2 = __builtin_cpu_supports("x86-64-v3") != 0;
    return {.level = avx512 ? 4 : (avx2 ? 3 : 1), .amd = __builtin_cpu_is("amd") != 0};
}

std::vector<std::string> cpu_runner_names(Processor processor) {
    std::vector<std::string> names;
    for (int level = processor.level; level >= 3; --level) {
        names.push_back("breakeven-runner-x86-64-v" + std::to_string(level));
    }
    names.emplace_back("breakeven-runner-x86-64");
    return names;
}

std::vector<std::string> runner_environment(Device device, Processor processor, std::vector<std::string> environment) {
    // OpenBLAS hangs if OpenMP gives it fewer threads than it asked for, and the last two change precision silently.
    static constexpr std::array cleared{
        "OMP_", "GOMP_", "OPENBLAS_", "GOTO_", "NVIDIA_TF32_OVERRIDE=", "CUBLAS_EMULAT"};
    std::erase_if(environment, [](const std::string& setting) {
        return std::ranges::any_of(cleared, [&](const char* start) { return setting.starts_with(start); });
    });
    if (device == Device::gpu) {
        environment.emplace_back("OMP_WAIT_POLICY=passive"); // Its threads must not spin while the CPU is measured.
        return environment;
    }
    environment.emplace_back("OMP_PLACES=cores");
    environment.emplace_back("OMP_PROC_BIND=close");
    // On a processor newer than itself, OpenBLAS falls back to kernels that are 5 to 12 times slower.
    if (processor.level == 4) {
        environment.emplace_back("OPENBLAS_CORETYPE=SkylakeX");
    } else if (processor.level == 3) {
        environment.emplace_back(processor.amd ? "OPENBLAS_CORETYPE=Zen" : "OPENBLAS_CORETYPE=Haswell");
    }
    return environment;
}

} // namespace breakeven::runners
