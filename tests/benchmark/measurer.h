#pragma once

#include <map>
#include <memory>
#include <string>

#include "engine/catalogue/scalar_types.h"
#include "engine/platform/child_process.h"
#include "engine/recording/recording.h"
#include "engine/runners/runner.h"
#include "tests/benchmark/comparison.h"

namespace breakeven::benchmark {

Series series_of(const std::string& operation, const std::vector<Index>& dimensions,
                 const Precision& precision = catalogue::f64, std::optional<Transpose> transpose = {}, Index batch = 1);
Case gpu_case(const Series& series, const std::string& implementation, Transfer transfer = Transfer::resident);

/// The real runners, and the reference programs beside them.
class Measurer {
public:
    /// Throws unless the result is ok.
    Result measure(const Case& to_measure);
    Timed total_of(const Case& to_measure);

    /// The quickest of what counts in a verdict: every implementation, on one thread and on all.
    Case best_on_cpu(const Series& series, bool libraries_alone = false);

    /// The time that a device's memory ceiling allows, as a reference.
    Timed memory_floor(Device device, const Series& series);

    /// A line to one of the programs in references/, whose name may be followed by flags.
    Timed reference(const std::string& program, const std::string& name, Index a, Index b = 1);

    runners::Runner cpu{runners::cpu_runner()};
    runners::Runner gpu{runners::cuda_runner()};
    /// If set, it is among the rivals of best_on_cpu().
    std::optional<runners::Runner> mkl;
    /// For the sections that go through every operation.
    std::vector<Shared<Operation>> operations;

private:
    runners::Runner& runner_for(const Case& to_measure);

    std::map<std::pair<Series, bool>, Case> best_on_cpu_;
    std::map<Device, double> memory_bytes_per_second_;
    std::map<std::string, std::unique_ptr<platform::ChildProcess>> references_;
};

/// Of breakeven-cli, in a process of its own. Throws if it fails.
std::string output_of_cli(std::vector<std::string> arguments);
recording::Recording recording_of_cli(std::vector<std::string> arguments);

// The sections of the benchmark.
void benchmark_timing(Measurer& measurer);
void benchmark_split(Measurer& measurer);
void benchmark_pytorch(Measurer& measurer);
void benchmark_libraries(Measurer& measurer);
void benchmark_other_work(Measurer& measurer);
void benchmark_code(Measurer& measurer);
void benchmark_python(Measurer& measurer);
void benchmark_programs(Measurer& measurer);
void benchmark_cpu(Measurer& measurer);
void benchmark_frameworks(Measurer& measurer);
void benchmark_transfers(Measurer& measurer);
void benchmark_staging(Measurer& measurer);
void benchmark_kernels(Measurer& measurer);
void benchmark_gemv(Measurer& measurer);
void benchmark_models(Measurer& measurer);
void benchmark_verdicts(Measurer& measurer);
void benchmark_answers(Measurer& measurer);
void benchmark_scoreboard(Measurer& measurer);
void benchmark_tiny(Measurer& measurer);
void benchmark_tiny_orders(Measurer& measurer);
void benchmark_cards(Measurer& measurer);
void benchmark_gate(Measurer& measurer);
void benchmark_import(Measurer& measurer);

} // namespace breakeven::benchmark
