#include <gmock/gmock.h>

#include "engine/predict/time_model.h"
#include "engine/recording/recording_file.h"
#include "tests/support/made_up.h"

namespace breakeven::predict {
namespace {

using namespace made_up;

TEST(TimeModel, BoundsEachPrecisionByTheCeilingThatItNames) {
    const GpuCeilings gpu = laptop().ceilings.gpu.value();
    EXPECT_EQ(peak_flops(gpu, catalogue::f64), 80e9);
    EXPECT_EQ(peak_flops(gpu, catalogue::tf32), 2.56e12) << "this card has no tf32";
    EXPECT_EQ(peak_flops(server().ceilings.gpu.value(), catalogue::tf32), 400e12);
    EXPECT_EQ(peak_flops(gpu, Precision({.id = "c128", .ceiling = "f64"})), 80e9);
    EXPECT_EQ(peak_flops(gpu, Precision({.id = "f8", .ceiling = "f8"})), 0);
}

TEST(TimeModel, ReadsTraitsAndNotNames) {
    const TimeModel model(server());
    const Problem batch = Series{operation_named("gemm"), {{3}, {3}, {3}}, {1000}, catalogue::f64, Transpose::nn}.at(3);
    const auto seconds = [&](const Implementation& implementation) {
        return model.call_seconds(batch, Transfer::resident, {}, implementation).value();
    };
    EXPECT_NEAR(seconds({.id = "looped"}), 10e-6, 1e-6);
    EXPECT_NEAR(seconds({.id = "mine", .looped = true}), 1000 * 10e-6, 1e-6);
}

TEST(TimeModel, AssumesCeilingsOnlyForPlanning) {
    const Problem gemm = series("gemm").at(1024);
    EXPECT_FALSE(TimeModel(server().machine, {}).call_seconds(gemm, Transfer::pinned));
    EXPECT_GT(TimeModel::with_assumed_ceilings(server().machine, {}).call_seconds(gemm, Transfer::pinned), 0);
    EXPECT_EQ(TimeModel::with_assumed_ceilings(server().machine, server().ceilings).call_seconds(gemm, {}),
              TimeModel(server()).call_seconds(gemm, {}));
}

TEST(CaseSeconds, CountThePuttingBackOfALargeInput) {
    // On an H100, the time of a call and of its whole case.
    for (const auto& [transfer, call_seconds, case_seconds] :
         {std::tuple{Transfer::pageable, 22.7e-3, 0.267}, {Transfer::pinned, 5.2e-3, 0.2}}) {
        const Case sort = on_gpu(series("sort"), 12'582'912, transfer, {.kernel = call_seconds}).measured;
        EXPECT_NEAR(usual_case_seconds(sort, call_seconds, {.seconds = 0.01}) / case_seconds, 1, 0.35);
    }
}

TEST(TimeModel, IsUsuallyRightToAFactorOfThreeOnRealResults) {
    const recording::Recording recording =
        recording::read_recording("resources/recordings/scoreboard.breakeven").recording;
    const TimeModel model(recording);
    for (const Device device : {Device::cpu, Device::gpu}) {
        double all = 0;
        double near = 0;
        for (const Result& result : recording.results) {
            if (result.ok() && result.measured.device == device) {
                ++all;
                near +=
                    std::abs(std::log(model.call_seconds(result.measured) / result.total_seconds.median)) < std::log(3)
                        ? 1
                        : 0;
            }
        }
        EXPECT_GT(near / all, 0.7) << name_of(device);
    }
}

} // namespace

} // namespace breakeven::predict
