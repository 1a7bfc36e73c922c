#include <fmt/format.h>

#include <array>
#include <cmath>

#include "engine/analysis/curves.h"
#include "engine/input/typed_plan.h"
#include "engine/runners/code_runners.h"
#include "engine/runners/machine_survey.h"
#include "tests/benchmark/comparison.h"
#include "tests/benchmark/measurer.h"

// Whether the CPU's best, with default flags, is as fast as what a Python user has.
namespace breakeven::benchmark {
namespace {

/// Every type that the CPU has, at a small, a middle and a large size of the default range.
recording::Recording run_with_default_flags(const Shared<Operation>& operation) {
    std::vector<std::string> precisions;
    for (const Precision& precision : operation->precisions) {
        if (!precision->stored_as) {
            precisions.push_back(precision->id);
        }
    }
    const std::vector<Index> all = input::default_study(operation).planned_sizes();
    const std::array sizes{all.at(all.size() / 8), all.at(all.size() / 2), all.at(all.size() * 13 / 16)};
    return recording_of_cli({"run", operation->id, "--device", "cpu", "--precision",
                             fmt::format("{}", fmt::join(precisions, ",")), "--size",
                             fmt::format("{}", fmt::join(sizes, ","))});
}

/// Our CPU runners, and Python's for one operation, so that they can take turns.
class BothSides {
public:
    explicit BothSides(const Shared<Operation>& operation) {
        Plan plan = input::parse_plan({.operation = operation->id, .device = "cpu", .implementation = "numpy,torch"});
        const platform::Folders folders;
        std::vector<runners::RunnerProgram> programs =
            runners::runner_programs(plan, runners::find_installed_blas(folders), folders.runners);
        std::ranges::move(runners::code_programs(plan, folders), std::back_inserter(programs));
        pool_.begin(programs, {});
        const protocol::Listener deaf = [](const protocol::Event&) {};
        survey_ = runners::MachineSurvey(pool_, {}, deaf).survey(/*with_gpu=*/false, protocol::CeilingsPolicy::ignored);
        runners::load_code(plan, survey_, pool_, folders, deaf, {});
    }

    /// The same problem by one of Python's libraries, on all cores as its users run it.
    [[nodiscard]] Case by_python(Case ours, const std::string& library) const {
        ours.implementation = survey_.catalogue.implementation(library);
        ours.threads = survey_.machine.cpu.threads;
        return ours;
    }

    /// Infinite for a case that gets no time.
    double seconds_of(const Case& to_measure) {
        if (!protocol::lists(survey_.cpu_implementations, to_measure.series.operation->id,
                             to_measure.implementation->id)) {
            return HUGE_VAL;
        }
        const Result result = pool_.measure(to_measure, {}, /*wait_seconds=*/60).result;
        return result.ok() ? result.total_seconds.median : HUGE_VAL;
    }

private:
    runners::RunnerPool pool_;
    protocol::Survey survey_;
};

void compare_with_python(const analysis::Curves& curves, BothSides& sides) {
    std::vector<std::string> libraries{"numpy", "torch"}; // NumPy's routines include SciPy's.
    for (const Result* best : curves.cpu_best) {
        const Case& ours = best->measured;
        std::map<std::string, double> seconds;
        for (const std::string& library : libraries) {
            seconds[library] = sides.seconds_of(sides.by_python(ours, library));
        }
        const std::string fastest = std::ranges::min(libraries, {}, [&](const auto& one) { return seconds[one]; });
        const Case theirs = sides.by_python(ours, fastest);
        const std::string name =
            fmt::format("{} {} at {}", ours.series.operation->id, ours.series.precision->id, ours.size);
        if (std::isinf(seconds[fastest])) {
            fmt::print("| {} | | | | | | Python has no time |\n", name);
            continue;
        }
        // A call this long that is so far behind would only repeat itself, for minutes.
        const bool is_settled = seconds[fastest] > std::max(0.2, 20 * best->total_seconds.median);
        print_row(fmt::format("{}: {} against {}{}", name, ours.implementation->label, theirs.implementation->label,
                              is_settled ? ", one pair" : ""),
                  is_settled
                      ? comparison_of({sides.seconds_of(ours)}, {seconds[fastest]})
                      : compare([&] { return sides.seconds_of(ours); }, [&] { return sides.seconds_of(theirs); }, 3),
                  {0.9});
        // What is far behind in long calls, as NumPy is in f16, would take many seconds at the next size.
        std::erase_if(libraries, [&](const auto& one) { return seconds[one] > std::max(3 * seconds[fastest], 0.02); });
    }
}

} // namespace

void benchmark_libraries(Measurer& measurer) {
    print_heading("The CPU's best against the fastest of NumPy, SciPy and PyTorch");
    for (const Shared<Operation>& operation : measurer.operations) {
        const recording::Recording recording = run_with_default_flags(operation);
        BothSides sides(operation);
        for (const analysis::Curves& curves : analysis::curves_of(recording)) {
            compare_with_python(curves, sides);
        }
    }
}

} // namespace breakeven::benchmark
