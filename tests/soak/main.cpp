// breakeven-soak [SECONDS [SEED]]: random plans and stops through the real engine and runners. It fails if a case does,
// or if memory, descriptors, threads or processes pile up.
//
// The first half repeats one set of plans on runners that are never stopped, so that a leak in a runner adds up. The
// second stops new plans at random, which kills runners, so that whatever they leave behind adds up. Within a half,
// each reading comes straight after the same plan.
#include <fmt/core.h>

#include <algorithm>
#include <condition_variable>
#include <thread>
#include <utility>

#include "engine/input/typed_plan.h"
#include "engine/platform/clock.h"
#include "engine/schedule/engine.h"
#include "tests/soak/random_plan.h"
#include "tests/soak/usage.h"

namespace breakeven::soak {
namespace {

constexpr int stops_per_round = 10;
constexpr std::size_t least_rounds = 4;

/// One thread's word to another. GCC 12's semaphores can lose a wake-up.
class Signal {
public:
    void raise() {
        const std::lock_guard lock(mutex_);
        raised_ = true;
        changed_.notify_one();
    }

    /// Whether it was raised in time. It is then lowered again.
    bool await(double seconds = 3600) {
        std::unique_lock lock(mutex_);
        changed_.wait_for(lock, std::chrono::duration<double>(seconds), [&] { return raised_; });
        return std::exchange(raised_, false);
    }

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    bool raised_ = false;
};

class Soak {
public:
    explicit Soak(unsigned seed) : random_(seed) {}

    bool run(double seconds) {
        fmt::print("The same plans, never stopped:\n");
        const bool flat_running = repeat(seconds / 2, [&] { run_the_same_plans(seconds / 20); });
        fmt::print("New plans, stopped at random:\n");
        const bool flat_stopping = repeat(seconds / 2, [this] { stop_new_plans(); });
        fmt::print(
            "{} runs, {} of them stopped, at worst in {:.0f} ms; {} CPU and {} GPU results; {} faults. Memory {}.\n",
            runs_, stopped_, 1e3 * slowest_stop_seconds_, results_ - gpu_results_, gpu_results_, faults_,
            flat_running && flat_stopping ? "is flat" : "is NOT flat");
        return flat_running && flat_stopping && faults_ == 0;
    }

private:
    bool repeat(double seconds, const std::function<void()>& round) {
        fmt::print("  {:>7} {:>8} {:>7} {:>11} {:>9} {:>11} {:>7} {:>8}\n", "seconds", "results", "own MB",
                   "runners' MB", "device MB", "descriptors", "threads", "children");
        std::vector<Usage> readings;
        for (const double end = platform::now_seconds() + seconds;
             platform::now_seconds() < end || readings.size() < least_rounds;) {
            round();
            const Usage& usage = readings.emplace_back(read_usage());
            fmt::print("  {:7.0f} {:8} {:7.1f} {:11.1f} {:>9} {:11} {:7} {:8}\n",
                       platform::now_seconds() - start_seconds_, results_, usage.own_bytes / 1e6,
                       usage.runner_bytes / 1e6,
                       usage.device_bytes ? fmt::format("{:.1f}", *usage.device_bytes / 1e6) : "unknown",
                       usage.descriptors, usage.threads, usage.children);
            std::fflush(stdout);
        }
        return report_growth(readings);
    }

    /// The first round chooses as many as fill the time.
    void run_the_same_plans(double seconds) {
        if (!same_plans_.empty()) {
            std::ranges::for_each(same_plans_, [this](const Plan& plan) { run_to_the_end(plan); });
            return;
        }
        run_to_the_end(landmark_); // Starting the runners and measuring ceilings would use up a short round.
        for (const double end = platform::now_seconds() + seconds;
             same_plans_.empty() || platform::now_seconds() < end;) {
            run_to_the_end(same_plans_.emplace_back(random_plan(random_)));
        }
    }

    void stop_new_plans() {
        for (int count = 0; count < stops_per_round; ++count) {
            engine_.add({protocol::Job::run, random_plan(random_)});
            if (!finished_.await(std::uniform_real_distribution(0.0, 0.4)(random_))) {
                stop();
            }
        }
        // A stop may or may not have killed the runners, so both are killed, and a reading is always of new ones.
        stop_inside_a_case("cpu");
        if (gpu_results_ > 0) {
            stop_inside_a_case("gpu");
        }
        run_to_the_end(landmark_);
        std::this_thread::sleep_for(std::chrono::seconds(1)); // The driver takes its time over a killed process.
    }

    void stop_inside_a_case(const char* device) {
        case_began_.await(0);
        engine_.add({protocol::Job::run, input::parse_plan({.operation = "gemm",
                                                            .size = "2048",
                                                            .device = device,
                                                            .implementation = "naive",
                                                            .budget = "10s",
                                                            .tolerance = "0",
                                                            .case_limit = "1h"})});
        case_began_.await(60);
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
        stop();
    }

    void stop() {
        const double asked_seconds = platform::now_seconds();
        engine_.stop();
        finished_.await();
        slowest_stop_seconds_ = std::max(slowest_stop_seconds_, platform::now_seconds() - asked_seconds);
    }

    void run_to_the_end(Plan plan) {
        engine_.add({protocol::Job::run, std::move(plan)});
        finished_.await();
    }

    void hear(const protocol::Event& event) {
        if (const auto* result = std::get_if<Result>(&event)) {
            ++results_;
            gpu_results_ += result->measured.device == Device::gpu ? 1 : 0;
            if (!result->ok() && result->status != Status::skipped) {
                fault(fmt::format("{}, batch {}: {}. {}", describe(result->measured), result->measured.problem().batch,
                                  name_of(result->status), result->message));
            }
        } else if (const auto* progress = std::get_if<protocol::Progress>(&event);
                   progress != nullptr && progress->fraction) {
            case_began_.raise();
        } else if (const auto* finished = std::get_if<protocol::Finished>(&event)) {
            ++runs_;
            stopped_ += finished->ending == protocol::Ending::stopped ? 1 : 0;
            if (finished->ending == protocol::Ending::failed) {
                fault(finished->reason);
            }
            finished_.raise();
        }
    }

    void fault(const std::string& text) {
        fmt::print("FAULT: {}\n", text);
        ++faults_;
    }

    const Plan landmark_ = input::parse_plan({.operation = "gemm", .size = "256"});
    std::vector<Plan> same_plans_;
    std::mt19937 random_;
    const double start_seconds_ = platform::now_seconds();
    double slowest_stop_seconds_ = 0;
    // The engine's thread writes these, and they are read only between runs.
    int runs_ = 0;
    int stopped_ = 0;
    int results_ = 0;
    int gpu_results_ = 0;
    int faults_ = 0;
    Signal case_began_;
    Signal finished_;
    schedule::Engine engine_{[this](const protocol::Event& event) { hear(event); }};
};

} // namespace
} // namespace breakeven::soak

int main(int count, char** arguments) {
    try {
        const double seconds = count > 1 ? std::stod(arguments[1]) : 300;
        return breakeven::soak::Soak(count > 2 ? std::stoi(arguments[2]) : 1).run(seconds) ? 0 : 1;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "Usage: breakeven-soak [SECONDS [SEED]]. %s\n", error.what());
        return 2;
    }
}
