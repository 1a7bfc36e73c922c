#include <fmt/core.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "engine/analysis/verdict/verdict.h"
#include "engine/model/statistics.h"
#include "engine/platform/clock.h"
#include "tests/benchmark/measurer.h"

// Whether fresh default runs give one answer, the same as a slow sweep's, and give it soon.
namespace breakeven::benchmark {
namespace {

constexpr int fresh_runs = 5;

/// What one run says of one mode.
struct Answer {
    /// From the first crossing or level stretch to the last. Empty if one device leads throughout.
    std::optional<analysis::Crossing> contest;
    bool is_one_clear_crossing = false;
};

struct Run {
    double seconds = 0;
    std::map<Transfer, Answer> answers;
};

Answer answer_of(const analysis::Verdict& verdict) {
    std::vector<analysis::Crossing> parts = verdict.crossings();
    for (const analysis::WinnerRange& range : verdict.ranges) {
        if (range.level) {
            const auto first = static_cast<double>(range.sizes.first);
            const auto last = static_cast<double>(range.sizes.last);
            parts.push_back({std::sqrt(first * last), first, last});
        }
    }
    if (parts.empty()) {
        return {};
    }
    return {.contest = analysis::Crossing{verdict.crossover().value_or(parts.back()).size,
                                          std::ranges::min(parts, {}, &analysis::Crossing::low).low,
                                          std::ranges::max(parts, {}, &analysis::Crossing::high).high},
            .is_one_clear_crossing = verdict.crossover() && parts.size() == 1 && !verdict.crossover()->tie};
}

/// A process of its own each time, as a user's run is.
Run run_command(std::vector<std::string> arguments) {
    const double start = platform::now_seconds();
    const recording::Recording recording = recording_of_cli(std::move(arguments));
    Run run{.seconds = platform::now_seconds() - start};
    for (const analysis::Verdict& verdict : analysis::verdicts_of(analysis::curves_of(recording).at(0))) {
        run.answers[verdict.transfer] = answer_of(verdict);
    }
    return run;
}

/// Ends the benchmark's own GPU runner first. The command line would take it for another program on the card, and
/// would then measure the ceilings again in every run.
void cache_ceilings(Measurer& measurer) {
    measurer.gpu.end({});
    const Ceilings ceilings = recording_of_cli({"run", "gemm", "--size", "16"}).ceilings;
    if (!ceilings.sound()) {
        throw std::runtime_error(fmt::format("{}, so the ceilings are not cached.", why_unsound(ceilings)));
    }
}

/// Sizes 5.5% apart, to well beyond every contest that the runs found. Empty if they found none.
std::vector<Index> dense_sizes(const std::vector<Run>& runs) {
    constexpr double step = 1.055;
    constexpr double beyond = 1.5;
    std::vector<double> ends;
    for (const Run& run : runs) {
        for (const auto& [transfer, answer] : run.answers) {
            if (answer.contest) {
                ends.insert(ends.end(), {answer.contest->low / beyond, answer.contest->high * beyond});
            }
        }
    }
    std::vector<Index> sizes;
    if (!ends.empty()) {
        const auto [first, last] = std::ranges::minmax(ends);
        for (Index size = std::lround(first); size <= std::lround(last);
             size = std::max<Index>(size + 1, std::lround(static_cast<double>(size) * step))) {
            sizes.push_back(size);
        }
    }
    return sizes;
}

std::string in_words(const Answer& answer) {
    if (!answer.contest) {
        return "no crossing";
    }
    const std::string band = fmt::format("{:.0f} to {:.0f}", answer.contest->low, answer.contest->high);
    return answer.is_one_clear_crossing ? fmt::format("{:.0f} ({})", answer.contest->size, band) : "contest " + band;
}

std::string judge_clear_crossing(double dense_size, const std::vector<analysis::Crossing>& found) {
    std::vector<double> sizes;
    double widest = 1;
    int holding = 0;
    for (const analysis::Crossing& crossing : found) {
        sizes.push_back(crossing.size);
        widest = std::max(widest, crossing.high / crossing.low);
        holding += crossing.low <= dense_size && dense_size <= crossing.high ? 1 : 0;
    }
    const double median_size = median(sizes);
    double furthest = 0;
    for (const double size : sizes) {
        furthest = std::max({furthest, std::abs(size / median_size - 1), std::abs(size / dense_size - 1)});
    }
    const bool met = furthest <= 0.15 && holding >= 4 && widest <= 1.5;
    return fmt::format("within {:.0f}% (15%), {} hold it (4), widest {:.2f}× (1.5×) | {}", 100 * furthest, holding,
                       widest, met ? "met" : "MISSED");
}

std::string judge_contest(std::ptrdiff_t saying_so, const std::vector<analysis::Crossing>& found) {
    const bool overlap = std::ranges::max(found, {}, &analysis::Crossing::low).low <=
                         std::ranges::min(found, {}, &analysis::Crossing::high).high;
    return fmt::format("{} say so ({}), and the bands {} | {}", saying_so, fresh_runs,
                       overlap ? "overlap" : "do not overlap", saying_so == fresh_runs && overlap ? "met" : "MISSED");
}

/// The dense sweep decides which target applies.
std::string judge(const Answer& dense, const std::vector<Answer>& answers) {
    std::vector<analysis::Crossing> found;
    for (const Answer& answer : answers) {
        if (answer.contest) {
            found.push_back(*answer.contest);
        }
    }
    if (!dense.contest || std::ssize(found) < fresh_runs) {
        return fmt::format("{} find a crossing | {}", found.size(), !dense.contest && found.empty() ? "" : "MISSED");
    }
    return dense.is_one_clear_crossing
               ? judge_clear_crossing(dense.contest->size, found)
               : judge_contest(std::ranges::count(answers, false, &Answer::is_one_clear_crossing), found);
}

void print_repeats(const std::string& operation) {
    std::vector<Run> runs(fresh_runs);
    std::ranges::generate(runs, [&] { return run_command({"run", operation}); });
    const std::vector<Index> sizes = dense_sizes(runs);
    Run dense;
    if (!sizes.empty()) {
        dense = run_command({"run", operation, "--size", fmt::format("{}", fmt::join(sizes, ",")), "--budget", "40ms",
                             "--tolerance", "0%"});
    }
    for (const auto& [transfer, unused] : runs.front().answers) {
        const Answer& dense_answer = dense.answers[transfer];
        std::vector<Answer> answers;
        std::vector<std::string> words;
        for (const Run& run : runs) {
            answers.push_back(run.answers.at(transfer));
            words.push_back(in_words(answers.back()));
        }
        fmt::print("| {}, {} | {} | {} | {} |\n", operation, name_of(transfer), in_words(dense_answer),
                   fmt::join(words, "; "), judge(dense_answer, answers));
    }
    std::fflush(stdout);
}

std::vector<double> seconds_of(const std::vector<Run>& runs) {
    std::vector<double> seconds;
    std::ranges::transform(runs, std::back_inserter(seconds), &Run::seconds);
    return seconds;
}

void print_seconds(const std::string& name, const std::vector<double>& seconds, double target) {
    fmt::print("| {} | {:.1f} s | median {:.1f} s ({} s) | {} |\n", name, fmt::join(seconds, "; "), median(seconds),
               target, median(seconds) <= target ? "met" : "MISSED");
}

/// Each quick run is set against the full run beside it.
void print_agreement(const std::string& name, const std::vector<Answer>& full, const std::vector<Answer>& quick) {
    std::vector<std::string> full_words;
    std::vector<std::string> quick_words;
    std::vector<double> sizes;
    double widest = 1;
    int holding = 0;
    for (std::size_t run = 0; run < full.size(); ++run) {
        full_words.push_back(in_words(full[run]));
        quick_words.push_back(in_words(quick[run]));
        const auto& found = full[run].contest;
        const auto& interval = quick[run].contest;
        holding +=
            found && interval ? interval->low <= found->size && found->size <= interval->high : !found && !interval;
        if (full[run].is_one_clear_crossing) {
            sizes.push_back(found->size);
            widest = std::max(widest, found->high / found->low);
        }
    }
    std::string repeating = "no clear crossover | ";
    if (sizes.size() > 1) {
        const auto [least, most] = std::ranges::minmax(sizes);
        const double furthest = std::max(most / median(sizes) - 1, 1 - least / median(sizes));
        repeating = fmt::format("{} are clear, within {:.0f}% (10%), widest {:.2f}× (1.5×) | {}", sizes.size(),
                                100 * furthest, widest, furthest <= 0.1 && widest <= 1.5 ? "met" : "MISSED");
    }
    fmt::print("| {} | {} | {} |\n", name, fmt::join(full_words, "; "), repeating);
    fmt::print("| {}, quick | {} | {} hold the full run's (4) | {} |\n", name, fmt::join(quick_words, "; "), holding,
               holding >= 4 ? "met" : "MISSED");
}

/// Returns the time of a default run.
double print_answers(const std::string& operation) {
    std::vector<Run> full;
    std::vector<Run> quick;
    while (std::ssize(full) < fresh_runs) {
        full.push_back(run_command({"run", operation}));
        quick.push_back(run_command({"run", operation, "--quick"}));
    }
    print_seconds(operation + ", start to exit", seconds_of(full), 5);
    print_seconds(operation + " --quick, start to exit", seconds_of(quick), 1.5);
    for (const auto& mode : full.front().answers) {
        const auto answers_of = [&](const std::vector<Run>& runs) {
            std::vector<Answer> answers;
            std::ranges::transform(runs, std::back_inserter(answers),
                                   [&](const Run& run) { return run.answers.at(mode.first); });
            return answers;
        };
        print_agreement(fmt::format("{}, {}", operation, name_of(mode.first)), answers_of(full), answers_of(quick));
    }
    std::fflush(stdout);
    return median(seconds_of(full));
}

} // namespace

void benchmark_answers(Measurer& measurer) {
    cache_ceilings(measurer);
    fmt::print("\n### The time to an answer\n\n| Case | Runs | Measured (target) | |\n|---|---|---|---|\n");
    std::vector<double> medians;
    medians.reserve(measurer.operations.size());
    for (const Shared<Operation>& operation : measurer.operations) {
        medians.push_back(print_answers(operation->id));
    }
    print_seconds("The default runs of these operations", medians, 3);
}

void benchmark_scoreboard(Measurer& measurer) {
    cache_ceilings(measurer);
    fmt::print("\n### The scoreboard\n\n| Case | Runs | Measured (target) | |\n|---|---|---|---|\n");
    print_seconds("Start to exit", {run_command({"scoreboard"}).seconds}, 60);
}

void benchmark_verdicts(Measurer& measurer) {
    cache_ceilings(measurer);
    fmt::print(
        "\n### Fresh default runs against a dense sweep\n\n"
        "| Series | Dense sweep | Five runs | Measured (target) | |\n|---|---|---|---|---|\n");
    for (const std::string operation : {"gemm", "solve"}) {
        print_repeats(operation);
    }
}

} // namespace breakeven::benchmark
