#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>
#include <set>

#include "engine/analysis/verdict/refine.h"
#include "engine/analysis/verdict/verdict.h"
#include "tests/support/made_up.h"

namespace breakeven::analysis {
namespace {

constexpr SizeRange range{16, 2048};
constexpr int runs = 200;

/// The logarithm of the GPU's true speed-up at a size.
using Truth = std::function<double(double)>;

/// Standard deviations of the logarithm of the speed-up, and shares of the sizes.
struct Noise {
    double between_runs = 0.05;
    double between_sizes = 0.05;
    double outliers = 0;
    double missing = 0;
};

class Host {
public:
    explicit Host(unsigned seed) : random_(seed) {}

    double between(double low, double high) {
        return low * std::pow(high / low, std::uniform_real_distribution<>()(random_));
    }

    /// The coarse pass, and a search with time for that many sizes.
    const recording::Recording& run(const Truth& truth, Noise noise, int most_added_sizes = 12) {
        recording_ = {.machine = made_up::server().machine};
        made_up::plan(recording_, series_, range);
        const double drift = noise.between_runs * normal_(random_);
        const auto measure_truth = [&](Index size) { measure(size, truth(static_cast<double>(size)) + drift, noise); };
        std::ranges::for_each(recording_.plan.studies.front().planned_sizes(), measure_truth);
        for (int added = 0; added < most_added_sizes; ++added) {
            const std::vector<WantedSize> wanted = sizes_wanted_in_gaps(curves_of(recording_).front());
            if (wanted.empty()) {
                break;
            }
            measure_truth(std::ranges::max(wanted, {}, &WantedSize::worth).size);
        }
        return recording_;
    }

    Verdict verdict(const Truth& truth, Noise noise) {
        return verdict_of(curves_of(run(truth, noise)).front(), Transfer::pageable);
    }

private:
    bool happens(double chance) { return std::bernoulli_distribution(chance)(random_); }

    void measure(Index size, double advantage, Noise noise) {
        advantage += noise.between_sizes * normal_(random_);
        if (happens(noise.outliers)) {
            advantage += happens(0.5) ? 1 : -1;
        }
        recording_.results.push_back(made_up::on_cpu(series_, size, 1e-4 * std::exp(advantage)));
        recording_.results.push_back(made_up::on_gpu(series_, size, Transfer::pageable, {.kernel = 1e-4}));
        recording_.results.back().status = happens(noise.missing) ? Status::crashed : Status::ok;
    }

    Series series_ = made_up::series("gemm");
    std::mt19937 random_;
    std::normal_distribution<> normal_;
    recording::Recording recording_;
};

Truth line_through(double crossing, double slope) {
    return [=](double size) { return slope * std::log(size / crossing); };
}

bool holds(const Crossing& crossing, double truth) {
    return crossing.low <= truth && truth <= crossing.high;
}

/// Of many runs with one true crossing, how many find just that one, with the truth in its interval.
int times_held(unsigned seed, Noise noise, const std::function<Truth(double, Host&)>& make_truth) {
    Host host(seed);
    int held = 0;
    for (int run = 0; run < runs; ++run) {
        const double crossing = host.between(50, 700);
        const Verdict verdict = host.verdict(make_truth(crossing, host), noise);
        held += verdict.outcome == Outcome::gpu_from && holds(*verdict.crossover(), crossing) ? 1 : 0;
    }
    return held;
}

Truth any_slope(double crossing, Host& host) {
    return line_through(crossing, host.between(0.5, 3));
}

TEST(CrossoverInterval, HoldsTheTruthThroughDriftAndNoise) {
    EXPECT_GE(times_held(1, {}, any_slope), runs * 0.9);
    EXPECT_GE(times_held(2, {.between_runs = 0.07, .between_sizes = 0.15}, any_slope), runs * 0.9);
}

TEST(CrossoverInterval, HoldsTheTruthThroughOutliers) {
    EXPECT_GE(times_held(3, {.outliers = 0.05}, any_slope), runs * 0.9);
}

TEST(CrossoverInterval, HoldsTheTruthAcrossGaps) {
    EXPECT_GE(times_held(4, {.missing = 0.25}, any_slope), runs * 0.9);
}

TEST(CrossoverInterval, HoldsACliffWhereverItLiesBetweenTwoSizes) {
    const auto cliff = [](double crossing, Host& host) -> Truth {
        return [=, below = host.between(0.2, 2), above = host.between(0.2, 2)](double size) {
            return 0.3 * std::log(size / crossing) + (size < crossing ? -below : above);
        };
    };
    EXPECT_GE(times_held(5, {}, cliff), runs * 0.95);
}

TEST(CrossoverInterval, IsNarrowAndRepeatableForAClearCrossing) {
    Host host(6);
    int good = 0;
    for (int run = 0; run < runs; ++run) {
        const double crossing = host.between(50, 700);
        const Crossing found = host.verdict(line_through(crossing, 1.5), {}).crossover().value();
        good += found.high < 1.5 * found.low && std::abs(found.size / crossing - 1) < 0.15 ? 1 : 0;
    }
    EXPECT_GE(good, runs * 0.95);
}

TEST(Crossings, AreBothFoundWhenTheLeadChangesTwice) {
    Host host(7);
    int held = 0;
    for (int run = 0; run < runs; ++run) {
        const double up = host.between(40, 120);
        const double down = up * host.between(3, 8);
        const Verdict verdict =
            host.verdict([&](double size) { return 1.5 * std::min(std::log(size / up), std::log(down / size)); }, {});
        const bool found = verdict.outcome == Outcome::mixed && verdict.crossings().size() == 2 && !verdict.crossover();
        held += found && holds(verdict.crossings()[0], up) && holds(verdict.crossings()[1], down) ? 1 : 0;
    }
    EXPECT_GE(held, runs * 0.9);
}

TEST(Crossings, AreNeverInventedByNoiseOnACurveThatComesClose) {
    Host host(8);
    for (int run = 0; run < runs; ++run) {
        const double side = run % 2 == 0 ? 1 : -1;
        const double nearest = host.between(50, 2000);
        const Verdict verdict =
            host.verdict([&](double size) { return side * (0.15 + 0.2 * std::pow(std::log(size / nearest), 2)); },
                         {.between_sizes = 0.08});
        EXPECT_TRUE(verdict.crossings().empty()) << "run " << run;
    }
}

TEST(Crossings, AreNeverInventedByOneWildSize) {
    for (Index wild = 24; wild < 2048; wild = wild % 3 == 0 ? wild / 3 * 4 : wild / 2 * 3) {
        const Truth truth = [&](double size) { return size == static_cast<double>(wild) ? 1.0 : -0.5; };
        EXPECT_EQ(Host(9).verdict(truth, {}).outcome, Outcome::cpu_so_far) << wild;
    }
}

TEST(CurvesThatRunTogether, AreSaidToDoSo) {
    Host host(10);
    int said = 0;
    for (int run = 0; run < runs; ++run) {
        const Verdict verdict = host.verdict([](double size) { return std::min(0.0, 2 * std::log(size / 150)); }, {});
        said += std::ranges::any_of(verdict.ranges, &WinnerRange::level) ||
                        (verdict.crossover() && verdict.crossover()->tie)
                    ? 1
                    : 0;
    }
    EXPECT_GE(said, runs * 0.95);
}

TEST(CurvesThatRunTogether, AreSaidToDoSoWhenRoundSizesSuitTheCpu) {
    // Pageable gemm on a 16-thread Xeon: from 160 to 400 the GPU is a little ahead, but behind at multiples of 64.
    const Truth truth = [](double size) {
        const double trend = size < 160 ? 1.1 * std::log(size / 160) : 0.3 * std::log(size / 160);
        return trend - (std::lround(size) % 64 == 0 && size < 400 ? 0.4 : 0);
    };
    Host host(13);
    int said = 0;
    for (int run = 0; run < runs; ++run) {
        const Verdict verdict = host.verdict(truth, {.between_sizes = 0.1});
        const auto band = verdict.crossover();
        said += band && band->tie && holds(*band, 256) ? 1 : 0;
    }
    EXPECT_GE(said, runs * 0.95);
}

TEST(CurvesThatRunTogether, AreNotMadeOfAClearCrossingByWildSizes) {
    Host host(14);
    int said = 0;
    for (int run = 0; run < runs; ++run) {
        const Verdict verdict = host.verdict(line_through(host.between(50, 700), 1.5), {.outliers = 0.05});
        said += verdict.crossover() && verdict.crossover()->tie ? 1 : 0;
    }
    EXPECT_LE(said, runs * 0.05);
}

TEST(CrossoverSearch, EndsSoonAndNeverRepeatsASizeHoweverWildTheTimes) {
    Host host(11);
    for (int run = 0; run < 50; ++run) {
        const recording::Recording& recording =
            host.run([](double) { return 0.0; }, {.between_sizes = 0.5, .missing = 0.2}, 1000);
        std::set<Index> sizes;
        for (const Result& result : recording.results) {
            sizes.insert(result.measured.size);
        }
        EXPECT_EQ(recording.results.size(), 2 * sizes.size());
        EXPECT_LE(sizes.size(), 4 * 15);
        EXPECT_EQ(*sizes.begin(), range.first);
        EXPECT_EQ(*sizes.rbegin(), range.last);
    }
}

TEST(CrossoverSearch, AddsNothingWhereOneDeviceIsFarAhead) {
    EXPECT_EQ(Host(12).run([](double) { return 1.0; }, {}).results.size(), 2 * 15);
}

} // namespace
} // namespace breakeven::analysis
