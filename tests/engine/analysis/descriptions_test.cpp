#include <gmock/gmock.h>

#include <sstream>

#include "engine/analysis/causes/advice.h"
#include "engine/analysis/verdict/verdict.h"
#include "engine/model/text.h"
#include "engine/recording/recording_file.h"
#include "tests/support/made_up.h"
#include "tests/support/temporary_folder.h"

namespace breakeven::analysis {
namespace {

using namespace made_up;

/// The same run, with ids that this build does not know, and so with no formula for its counts.
recording::Recording under_other_names(const recording::Recording& recording) {
    std::string text = recording::encode_recording(recording);
    const auto rename = [&](const auto& described) {
        for (const auto& row : described.rows) {
            for (const std::string key : {"id", "operation", "implementation"}) {
                text = replaced(text, fmt::format(R"("{}":"{}")", key, row->id),
                                fmt::format(R"("{}":"{}_")", key, row->id));
            }
        }
    };
    rename(operations::builtin_catalogue().operations);
    rename(operations::builtin_catalogue().implementations);
    std::istringstream stream(text);
    return recording::read_recording(stream, "renamed").recording;
}

void expect_same_verdict(const Curves& known, const Curves& unknown, Transfer transfer) {
    SCOPED_TRACE(known.series.operation->id + " " + std::string(name_of(transfer)));
    const Verdict one = verdict_of(known, transfer);
    const Verdict other = verdict_of(unknown, transfer);
    EXPECT_EQ(other.outcome, one.outcome);
    EXPECT_EQ(other.crossover().value_or(Crossing{}).high, one.crossover().value_or(Crossing{}).high);
    EXPECT_EQ(other.ahead_of_reference_from, one.ahead_of_reference_from);
    EXPECT_EQ(other.diagnosis.value().limiter, one.diagnosis.value().limiter);
    EXPECT_EQ(advise(unknown, *other.ratios.back().subject).value_or(Advice{}).seconds,
              advise(known, *one.ratios.back().subject).value_or(Advice{}).seconds);
}

TEST(Descriptions, NoVerdictRestsOnAName) {
    const recording::Recording recording =
        recording::read_recording("resources/recordings/scoreboard.breakeven").recording;
    const recording::Recording renamed = under_other_names(recording);
    const std::vector<Curves> known = curves_of(recording);
    const std::vector<Curves> unknown = curves_of(renamed);
    ASSERT_EQ(unknown.size(), 23U);
    for (std::size_t index = 0; index < known.size(); ++index) {
        ASSERT_EQ(unknown[index].series.operation->work, nullptr);
        for (const Transfer transfer : known[index].transfers) {
            expect_same_verdict(known[index], unknown[index], transfer);
        }
    }
}

TEST(Descriptions, CountsBeyondTheResultsFollowTheLastTwo) {
    const recording::Recording recording =
        under_other_names(swept(server(), series("gemm"), std::vector<Index>{16, 64}));
    const Curve curve = curves_of(recording).at(0).cpu_best;
    EXPECT_NEAR(work_at(curve, 1000).value().flop_count, 2e9, 1);
    EXPECT_NEAR(work_at(curve, 32).value().moved_bytes(), 24 * 32 * 32, 1e-6);
    EXPECT_FALSE(work_at({curve.front()}, 32));
}

TEST(Descriptions, LargerSizesAreNotRuledOutWithoutAFlopCount) {
    recording::Recording recording = under_other_names(swept(server(), series("dot"), SizeRange{1 << 20, 1 << 25}));
    EXPECT_EQ(verdict_of(curves_of(recording).at(0), Transfer::pageable).outcome, Outcome::cpu_always);
    for (Result& result : recording.results) {
        result.work.flop_count = 0;
    }
    EXPECT_EQ(verdict_of(curves_of(recording).at(0), Transfer::pageable).outcome, Outcome::cpu_so_far);
}

} // namespace

} // namespace breakeven::analysis
