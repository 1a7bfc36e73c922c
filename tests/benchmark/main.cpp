#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>

#include "engine/operations/operation.h"
#include "tests/benchmark/measurer.h"

namespace breakeven::benchmark {
namespace {

struct Section {
    std::string_view name;
    void (*run)(Measurer&);
    bool needs_gpu = true;
};

constexpr auto sections = std::to_array<Section>({
    {"timing", benchmark_timing},         {"split", benchmark_split},
    {"transfers", benchmark_transfers},   {"staging", benchmark_staging},
    {"kernels", benchmark_kernels},       {"gemv", benchmark_gemv},
    {"tiny", benchmark_tiny, false},      {"tiny-orders", benchmark_tiny_orders},
    {"answers", benchmark_answers},       {"scoreboard", benchmark_scoreboard},
    {"models", benchmark_models},         {"verdicts", benchmark_verdicts},
    {"cpu", benchmark_cpu, false},        {"frameworks", benchmark_frameworks, false},
    {"pytorch", benchmark_pytorch},       {"libraries", benchmark_libraries, false},
    {"other-work", benchmark_other_work}, {"code", benchmark_code},
    {"python", benchmark_python},         {"programs", benchmark_programs},
    {"cards", benchmark_cards, false},    {"gate", benchmark_gate, false},
    {"import", benchmark_import, false},
});

/// Those that are named, or else all.
std::vector<Shared<Operation>> operations_of(std::span<char*> ids) {
    const catalogue::Catalogue& catalogue = operations::builtin_catalogue();
    std::vector<Shared<Operation>> named;
    std::ranges::transform(ids, std::back_inserter(named), [&](const char* id) { return catalogue.operation(id); });
    return named.empty() ? catalogue.operations.rows : named;
}

/// Returns whether it has a GPU.
bool print_machine() {
    Measurer measurer;
    const Cpu cpu = measurer.cpu.greeting().machine.cpu;
    const Machine card = measurer.gpu.greeting().machine;
    fmt::print("{}, {} threads, {}, OpenBLAS {}; {}\n", cpu.name, cpu.threads, cpu.instruction_set, cpu.blas_kernel,
               card.gpu ? card.gpu->name : card.no_gpu_reason);
    return card.gpu.has_value();
}

int run(std::span<char*> arguments) {
    const auto dashes = std::ranges::find(arguments, std::string_view("--"));
    const std::span wanted(arguments.begin(), dashes);
    const auto is_unknown = [](std::string_view name) {
        return std::ranges::count(sections, name, &Section::name) == 0;
    };
    if (std::ranges::any_of(wanted, is_unknown)) {
        fmt::print(stderr, "usage: breakeven-benchmark [SECTION...] [-- OPERATION...], with sections of:");
        for (const Section& section : sections) {
            fmt::print(stderr, " {}", section.name);
        }
        fmt::print(stderr, "\n");
        return 2;
    }
    const std::vector<Shared<Operation>> operations =
        operations_of({dashes == arguments.end() ? dashes : dashes + 1, arguments.end()});
    const bool has_gpu = print_machine();
    int status = 0;
    for (const Section& section : sections) {
        if ((!wanted.empty() && std::ranges::count(wanted, section.name) == 0) || (section.needs_gpu && !has_gpu)) {
            continue;
        }
        try {
            Measurer measurer; // A new one, so that no process of an earlier section still holds the card.
            measurer.operations = operations;
            measurer.gpu.greeting(); // Nothing is timed while it starts.
            section.run(measurer);
        } catch (const std::exception& failure) {
            fmt::print(stderr, "The section {} failed: {}\n", section.name, failure.what());
            status = 1;
        }
    }
    return status;
}

} // namespace
} // namespace breakeven::benchmark

int main(int argc, char** argv) try {
    return breakeven::benchmark::run(std::span(argv, argc).subspan(1));
} catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
}
