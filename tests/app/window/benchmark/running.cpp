#include <fmt/core.h>

#include <QTimer>
#include <algorithm>
#include <cmath>
#include <map>
#include <semaphore>

#include "app/window/forms/plan_form.h"
#include "app/window/forms/sidebar.h"
#include "engine/model/statistics.h"
#include "tests/app/window/benchmark/timing.h"
#include "tests/app/window/driver/driver.h"

namespace breakeven::window {
namespace {

using Times = std::map<Case, double>;

Times times_of(const std::vector<Result>& results) {
    Times times;
    for (const Result& result : results) {
        if (result.ok()) {
            times[result.measured] = result.total_seconds.median;
        }
    }
    return times;
}

/// The geometric mean, over the cases that both have.
double ratio_of(const Times& subject, const Times& reference) {
    double sum = 0;
    double count = 0;
    for (const auto& [measured, seconds] : subject) {
        if (const auto same_case = reference.find(measured); same_case != reference.end()) {
            sum += std::log(seconds / same_case->second);
            ++count;
        }
    }
    return std::exp(sum / count);
}

/// The engine as the command line uses it, while the window's thread sleeps.
class Windowless {
public:
    explicit Windowless(const std::string& cache)
        : engine_([this](const protocol::Event& event) { hear(event); }, {.cache = cache}) {}

    Times run(const Plan& plan) {
        results_.clear();
        engine_.add({protocol::Job::run, plan});
        finished_.acquire();
        return times_of(results_);
    }

private:
    void hear(const protocol::Event& event) {
        if (const auto* result = std::get_if<Result>(&event)) {
            results_.push_back(*result);
        } else if (std::holds_alternative<protocol::Finished>(event)) {
            finished_.release();
        }
    }

    std::vector<Result> results_;
    std::binary_semaphore finished_{0};
    schedule::Engine engine_;
};

void time_stop(const Driver& driver) {
    driver.click("implementations-fold");
    driver.click("gpu");
    driver.click("eigen");
    driver.type("threads", "1");
    driver.type("size", "4096");
    driver.click("run");
    // One such call takes seconds.
    const Stopwatch running;
    wait_until([&] { return running.seconds() > 1.5; });
    if (!driver.window().controller().running()) {
        throw std::runtime_error("The long call was over before Stop.");
    }
    const Stopwatch stopping;
    driver.click("run");
    driver.wait_until_idle();
    report_seconds("Stop inside a one-thread gemm at 4096", stopping.seconds(), 0.2);
}

} // namespace

void time_a_run() {
    const Driver driver;
    driver.wait_until_idle();
    double longest_stall = 0;
    Stopwatch since_beat;
    QTimer heart;
    heart.setTimerType(Qt::PreciseTimer);
    heart.callOnTimeout([&] { longest_stall = std::max(longest_stall, std::exchange(since_beat, {}).seconds()); });
    heart.start(2);
    const Stopwatch since_run;
    driver.click("run");
    wait_until([&] { return !driver.window().workspace().empty() && !driver.scene().curves().cpu_best.empty(); });
    report_seconds("Run to first CPU point, painted", since_run.seconds(), 0.5);
    driver.wait_until_idle();
    heart.stop();
    report_seconds("Longest stall during the default gemm run", longest_stall, 0.05);
    report_memory("Memory of the window after it", 150e6);
    time_stop(driver);
}

void time_interference() {
    const Driver driver;
    driver.wait_until_idle();
    driver.click("implementations-fold");
    driver.click("gpu");
    driver.type("size", "64, 128, 256, 512, 768");
    driver.type("threads", QString::number(driver.window().controller().survey()->machine.cpu.threads));
    const Plan plan = driver.find<Sidebar>("sidebar").form().plan().value();
    Windowless windowless(driver.path("cache/breakeven"));
    Times before = windowless.run(plan);
    std::vector<double> ratios;
    std::vector<double> scatter;
    for (const Stopwatch watch; ratios.size() < 3 || watch.seconds() < 18;) {
        driver.run();
        const Times with_window = times_of(driver.recording().results);
        const Times after = windowless.run(plan);
        ratios.push_back(ratio_of(with_window, ratios.size() % 2 == 0 ? after : before));
        scatter.push_back(std::abs(ratio_of(after, before) - 1));
        before = after;
    }
    const double change = median(ratios) - 1;
    report(fmt::format("CPU times, window against none, median of {} pairs", ratios.size()),
           fmt::format("{:+.1f}%", 100 * change), "±3%", std::abs(change) <= std::max(0.03, median(scatter)));
    fmt::print("| {:<58} | {:>9.1f}% | {:>10} |      |\n", "Median change between two runs with no window",
               100 * median(scatter), "");
}

} // namespace breakeven::window
