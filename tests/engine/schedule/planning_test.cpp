#include <gmock/gmock.h>

#include "engine/input/typed_plan.h"
#include "engine/schedule/candidates.h"
#include "engine/schedule/cost.h"
#include "tests/support/builtin.h"

namespace breakeven::schedule {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(ThreadSearch, TriesTheDefaultOneAndACountBetween) {
    EXPECT_THAT(searched_threads(1), ElementsAre(1));
    EXPECT_THAT(searched_threads(2), ElementsAre(2, 1));
    EXPECT_THAT(searched_threads(4), ElementsAre(4, 2, 1));
    EXPECT_THAT(searched_threads(64), ElementsAre(64, 8, 1));
}

TEST(ThreadSearch, StaysWithinWhatTheLibraryWasBuiltFor) {
    const Study study = input::parse_plan({.operation = "gemm", .device = "cpu"}).studies.front();
    const protocol::Survey survey = usual_survey({.cpu = {.threads = 192}});
    const Candidates candidates(study, {}, survey, [](Device, const Series&, Index) {
        return protocol::Offers{{implementation_named("eigen"), true},
                                {implementation_named("openblas"), true, {}, 64}};
    });
    std::map<std::string, int> most;
    for (const Candidate& candidate : candidates.at(series_groups_of(study).front(), 64)) {
        int& threads = most[candidate.to_measure.implementation->id];
        threads = std::max(threads, candidate.to_measure.threads.value());
    }
    EXPECT_THAT(most, ElementsAre(testing::Pair("eigen", 192), testing::Pair("openblas", 64)));
}

TEST(Cost, GrowsWithThePlanAndWarnsOfWhatIsSlowOrTooLarge) {
    const Machine machine{.cpu = {.threads = 4, .memory_bytes = 16'000'000'000}, .gpu = Gpu{}};
    const auto cost = [&](const input::TypedPlan& typed) {
        return estimate_cost(input::parse_plan(typed), usual_survey(machine));
    };
    const Cost usual = cost({.operation = "gemm"});
    EXPECT_EQ(usual.host_bytes, 3.0 * 2048 * 2048 * 8);
    EXPECT_EQ(usual.gpu_bytes, usual.host_bytes);
    EXPECT_THAT(usual.warnings, ElementsAre());
    EXPECT_NEAR(cost({.operation = "gemm", .transpose = "all"}).seconds, 4 * usual.seconds, 1e-9);
    EXPECT_EQ(cost({.operation = "gemm", .device = "cpu"}).gpu_bytes, 0);
    EXPECT_THAT(cost({.operation = "gemm", .size = "1e6"}).warnings, ElementsAre(HasSubstr("do not fit")));
    EXPECT_THAT(cost({.operation = "gemm", .size = "20k"}).warnings, ElementsAre(HasSubstr("too slow")));
    EXPECT_THAT(cost({.operation = "qr", .shape = "3x3", .batch = "270k", .implementation = "looped"}).warnings,
                Contains(HasSubstr("GPU, looped")));
}

} // namespace

} // namespace breakeven::schedule
