#include <gmock/gmock.h>

#include <random>
#include <regex>

#include "engine/analysis/causes/advice.h"
#include "engine/analysis/what_if.h"
#include "engine/input/typed_card.h"
#include "engine/predict/card_model.h"
#include "engine/recording/recording_file.h"
#include "engine/report/answer/verdict_words.h"
#include "engine/report/explain.h"
#include "tests/support/made_up.h"

namespace breakeven::report {
namespace {

using namespace made_up;
using testing::HasSubstr;

Summary first_summary(const recording::Recording& recording) {
    return summary_of(analysis::curves_of(recording).at(0));
}

std::string headline_for(const std::vector<std::pair<Index, double>>& speedups) {
    return first_summary(with_speedups(speedups)).headline;
}

void expect_short_headlines(const recording::Recording& recording) {
    for (const analysis::Curves& curves : analysis::curves_of(recording)) {
        for (const analysis::Verdict& verdict : analysis::verdicts_of(curves)) {
            const std::string headline = headline_of(curves, verdict);
            static const std::regex number("[0-9]([0-9,.]*[0-9])?");
            EXPECT_LT(std::ranges::count(headline, ' '), 20) << headline;
            EXPECT_LE(std::distance(std::sregex_iterator(headline.begin(), headline.end(), number), {}), 2) << headline;
        }
    }
}

TEST(Headline, SaysEachOutcomeInOneSentence) {
    EXPECT_EQ(headline_for({{100, 0.2}, {160, 0.8}, {250, 1.25}}),
              "With copies, the GPU is faster from about 200×200.");
    EXPECT_EQ(headline_for({{16, 2}, {32, 3}}), "With copies, the GPU is faster at every size measured.");
    EXPECT_EQ(headline_for({{16, 2}, {24, 2}, {32, 0.5}, {48, 2}, {64, 2}}),
              "With copies, the GPU is faster at most sizes measured.");
    EXPECT_EQ(headline_for({{16, 0.1}, {32, 0.5}}),
              "With copies, the CPU is faster at every size measured, up to n = 32.");
    EXPECT_EQ(headline_for({{100, 2}, {400, 0.5}}),
              "With copies, the winner changes with the size, and ends as the CPU.");
    EXPECT_EQ(headline_for({{16, 1}, {32, 1.02}}), "With copies, the two are about as fast at the sizes measured.");
    EXPECT_EQ(headline_for({{16, 0.1}, {32, 0.5}, {64, 1}, {128, 1}}),
              "With copies, the CPU wins from n = 16 to 32; then they stay level.");
    EXPECT_EQ(headline_for({{16, 0.1}, {32, 0.5}, {64, 1}}),
              "With copies, the CPU wins from n = 16 to 32; then neither does.");
    EXPECT_EQ(headline_for({{16, 3},
                            {32, 3},
                            {64, 3},
                            {128, 0.3},
                            {256, 0.3},
                            {512, 0.3},
                            {1024, 1},
                            {2048, 1.01},
                            {4096, 1.02},
                            {8192, 1.03}}),
              "With copies, the CPU wins from n = 128 to 512; then neither does.");
    EXPECT_EQ(headline_for({{16, 0.5}, {32, 0.98}, {64, 1}, {128, 1.02}, {256, 2}, {512, 3}}),
              "With copies, the GPU is steadily faster only from about 256×256.");
    EXPECT_EQ(headline_for({{320, 0.25}}), "With copies, the CPU is 4× faster at this size.");
}

TEST(Headline, ClaimsEverySizeOnlyIfEachIsClear) {
    EXPECT_EQ(headline_for({{16, 2}, {24, 2}, {32, 1.02}, {48, 2}, {64, 2}}),
              "With copies, the GPU is faster at most sizes measured.");
    EXPECT_EQ(headline_for({{16, 1.02}, {32, 1.05}, {64, 2}, {128, 3}}),
              "With copies, the GPU is faster from n = 64; below that, neither is.");
    EXPECT_EQ(headline_for({{16, 0.98}, {32, 0.5}, {64, 0.5}}),
              "With copies, the CPU is faster at most sizes measured, up to n = 64.");
    EXPECT_EQ(headline_for({{16, 0.98}, {32, 0.97}, {64, 0.5}}),
              "With copies, the CPU is faster at some sizes measured, up to n = 64.");
}

TEST(Headline, HasTheCauseAndWhatToTryUnderIt) {
    const Summary summary = first_summary(swept(server(), series("dot"), SizeRange{1024, 1 << 25}));
    EXPECT_EQ(summary.headline, "With copies, the CPU is faster, and no larger size will change that.");
    EXPECT_THAT(summary.cause_and_advice,
                testing::AllOf(HasSubstr("the copies take"), HasSubstr("Try keeping the data resident")));
}

TEST(Headline, PinnedMemorySavesNoMoreThanTheCopiesTake) {
    const recording::Recording recording =
        recording::read_recording("resources/recordings/mistakes.breakeven").recording;
    int advised = 0;
    for (const analysis::Curves& curves : analysis::curves_of(recording)) {
        for (const Result* gpu : curves.gpu(Transfer::pageable)) {
            if (const auto advice = analysis::advise(curves, *gpu);
                advice && advice->modelled && advice->changed.transfer == Transfer::pinned) {
                ++advised;
                EXPECT_LE(gpu->total_seconds.median - advice->seconds,
                          1.001 * analysis::diagnose(curves, *gpu)->copy_seconds);
            }
        }
    }
    EXPECT_GT(advised, 0);
}

TEST(Headline, OfAModelSaysSo) {
    const recording::Recording measured = swept(server(), series("gemm"), SizeRange{16, 4096});
    EXPECT_THAT(first_summary(measured).headline, testing::Not(HasSubstr("modelled")));
    EXPECT_THAT(first_summary(analysis::what_if(measured, {.link_speed = 2})).headline, HasSubstr("(modelled)"));
    EXPECT_THAT(first_summary(predict::with_card(measured, input::parse_card("h200"))).headline,
                HasSubstr("(modelled)"));
}

TEST(Headline, IsTheFirstLineOfExplainAndInItsJson) {
    const recording::Recording recording = with_speedups({{16, 2}, {32, 3}});
    const std::string headline = first_summary(recording).headline;
    EXPECT_THAT(explain_text(recording), testing::StartsWith(headline + "\n"));
    EXPECT_THAT(explain_json(recording), HasSubstr(R"("headline": ")" + headline + '"'));
}

TEST(Headline, NeverPassesTwentyWordsOrTwoNumbers) {
    std::mt19937 random(20); // NOLINT(cert-msc32-c,cert-msc51-cpp): seeded, so that a failure repeats.
    std::normal_distribution<double> step(0, 0.7);
    for (int trial = 0; trial < 300; ++trial) {
        std::vector<std::pair<Index, double>> speedups;
        for (double level = step(random); std::ssize(speedups) <= trial % 12; level += step(random)) {
            speedups.emplace_back(Index{16} << speedups.size(), std::exp(level));
        }
        expect_short_headlines(with_speedups(speedups));
    }
    for (const char* operation : {"dot", "gemm", "solve", "distance"}) {
        for (const bool batch : {false, true}) {
            Series one = series(operation);
            if (batch && one.operation->batched) {
                one.shape.assign(one.shape.size(), {.factor = 8});
                one.batch = swept_size;
            }
            for (const recording::Recording& machine : {server(), laptop()}) {
                const recording::Recording recording = swept(machine, one, SizeRange{16, 4096});
                expect_short_headlines(recording);
                expect_short_headlines(predict::with_card(recording, input::parse_card("4060 laptop")));
            }
        }
    }
}

} // namespace
} // namespace breakeven::report
