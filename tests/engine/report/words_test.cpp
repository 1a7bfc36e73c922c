#include <gmock/gmock.h>

#include "engine/analysis/what_if.h"
#include "engine/model/text.h"
#include "engine/report/answer/verdict_words.h"
#include "engine/report/check_report.h"
#include "engine/report/point/point_words.h"
#include "engine/report/text/labels.h"
#include "tests/support/builtin.h"
#include "tests/support/made_up.h"

namespace breakeven::report {
namespace {

using namespace made_up;
using testing::HasSubstr;
using testing::StartsWith;

Summary summary_in(const recording::Recording& recording) {
    return summary_of(analysis::curves_of(recording).at(0));
}

std::string sentence_for(const std::vector<std::pair<Index, double>>& speedups) {
    return summary_in(with_speedups(speedups)).sentence;
}

PointReport point_in(const recording::Recording& recording, Transfer transfer) {
    const analysis::Curves curves = analysis::curves_of(recording).at(0);
    return point_report(curves, transfer, curves.sizes.back());
}

TEST(Sentence, SaysEachOutcome) {
    EXPECT_EQ(sentence_for({{100, 0.2}, {160, 0.8}, {250, 1.25}}),
              "The GPU wins from n ≈ 200 (160 to 250), copies included.");
    EXPECT_EQ(sentence_for({{16, 2}, {32, 3}}),
              "The GPU wins at the sizes measured, n = 16 to 32, copies included. At n = 32 the GPU is 3× faster.");
    EXPECT_EQ(
        sentence_for({{16, 0.1}, {32, 0.5}}),
        "The CPU wins up to n = 32, the largest measured, copies included. There the GPU is 2× slower, but gaining.");
    EXPECT_EQ(
        sentence_for({{100, 2}, {400, 0.5}}),
        "The winner changes with the size, copies included: the GPU wins at first, the CPU from n ≈ 200 (100 to 400).");
    EXPECT_EQ(sentence_for({{16, 1}, {32, 1.02}}),
              "The two are about as fast from n = 16 to 32, copies included. At n = 32 the CPU takes 1.02 ms, and the "
              "GPU spends 784 µs of its 1 ms on copies.");
    EXPECT_EQ(sentence_for({{16, 0.1}, {32, 0.5}, {64, 1}}),
              "The CPU wins up to n = 32, copies included; above that, as far as n = 64, it is too close to call. At n "
              "= 64 the CPU takes 1 ms, and the GPU spends 784 µs of its 1 ms on copies, but is still gaining.");
    EXPECT_EQ(sentence_for({{16, 0.1}, {32, 0.5}, {64, 1}, {128, 1}}),
              "The CPU wins up to n = 32, copies included; above that the two stay level, as far as n = 128. At n = "
              "128 the CPU takes 1 ms, and the GPU spends 784 µs of its 1 ms on copies.");
    EXPECT_EQ(
        sentence_for({{16, 0.5}, {32, 0.98}, {64, 1}, {128, 1.02}, {256, 2}}),
        "There is no steady winner from n = 16 to 256, copies included; at the largest size measured the GPU wins.");
    EXPECT_EQ(sentence_for({{16, 0.5}, {32, 0.98}, {64, 1}, {128, 1.02}, {256, 2}, {512, 3}}),
              "There is no steady winner from n = 16 to 256, copies included; above that the GPU wins.");
    EXPECT_EQ(sentence_for({{320, 0.25}}), "The CPU is 4× faster at n = 320, copies included: GPU 1 ms, CPU 250 µs.");
    EXPECT_THAT(summary_in(swept(server(), series("dot"), SizeRange{1024, 1 << 25})).sentence,
                HasSubstr("no larger size will change that: the data crosses the link at 5 GB/s, and the CPU gets "
                          "through it at 72 GB/s or more."));
}

TEST(Sentence, GivesTheSwingsOfJaggedCurvesThatStayClose) {
    EXPECT_THAT(
        sentence_for({{96, 0.4},
                      {128, 0.6},
                      {160, 1},
                      {192, 0.8},
                      {224, 1.3},
                      {256, 0.625},
                      {320, 1},
                      {384, 0.9},
                      {448, 1.2},
                      {512, 1.6},
                      {768, 2}}),
        testing::EndsWith("Within that range, the CPU is 1.6× faster at n = 256, and the GPU 1.3× at n = 224."));
}

TEST(Sentence, OwnsUpToALoneSizeThatGoesTheOtherWay) {
    EXPECT_THAT(sentence_for({{16, 2}, {24, 2}, {32, 0.5}, {48, 2}, {64, 2}}),
                testing::AllOf(StartsWith("The GPU wins at the sizes measured"),
                               testing::EndsWith("It is the other way round at n = 32 alone.")));
}

TEST(Sentence, CallsSeveralSuchSizesCloseTogetherAContest) {
    EXPECT_THAT(sentence_for({{16, 2},
                              {20, 2},
                              {24, 2},
                              {28, 2},
                              {32, 0.7},
                              {40, 2},
                              {48, 2},
                              {56, 0.7},
                              {64, 2},
                              {72, 2},
                              {80, 2},
                              {96, 2},
                              {112, 2},
                              {128, 2},
                              {160, 2},
                              {192, 2},
                              {224, 2}}),
                testing::EndsWith("Neither is steadily faster from n = 32 to 56."));
}

TEST(Summary, GivesBothSidesOfAWideGapInWhichTheGpuPassesEigen) {
    EXPECT_EQ(summary_in(swept(server(), series("gemm"), std::vector<Index>{16, 64, 2048})).against_reference,
              "Against plain Eigen, the GPU is behind at n = 64 and stays ahead from n = 2048 or before.");
}

TEST(Summary, SaysWhereAnEstimatedPlanMayFlatterTheGpu) {
    recording::Recording recording{.machine = server().machine};
    const Series fft = series("fft");
    plan(recording, fft, std::vector<Index>{4096});
    recording.results = {on_cpu(fft, 4096, 1.5e-4), on_gpu(fft, 4096, Transfer::pageable, {.kernel = 1e-4})};
    const auto says_so = [&](const std::string& routine) {
        recording.results.front().routine = routine;
        const analysis::Curves curves = analysis::curves_of(recording).at(0);
        return contains(operation_notes(curves, analysis::verdict_of(curves, Transfer::pageable)), "only estimated");
    };
    EXPECT_TRUE(says_so("fftw_execute_dft, estimated plan"));
    EXPECT_FALSE(says_so("fftw_execute_dft, measured plan"));
}

TEST(Summary, HasTheOtherModesAndEigen) {
    const Summary headline = summary_in(swept(server(), series("gemm"), SizeRange{16, 4096}));
    EXPECT_THAT(
        headline.other_modes,
        testing::MatchesRegex(
            "With pinned memory, the GPU wins from n ≈ [0-9]+; with the data resident on the GPU, from n ≈ [0-9]+\\."));
    EXPECT_EQ(headline.against_reference, "Against plain Eigen, the GPU stays ahead from n = 768.");
    EXPECT_EQ(headline.caveat, "");
}

TEST(Summary, SaysWhatIsMissing) {
    recording::Recording recording = swept(server(), series("gemm"), SizeRange{16, 4096});
    recording.results.resize(25);
    recording.results[0].status = Status::wrong;
    EXPECT_EQ(summary_in(recording).caveat,
              "Nothing above n = 64 has a time on both devices. Left out: 1 case with a wrong result.");

    std::erase_if(recording.results, [](const Result& result) { return result.trace || !result.ok(); });
    EXPECT_THAT(summary_in(recording).sentence, StartsWith("Only the CPU has times. At n = 64"));
    recording.machine = {.no_gpu_reason = "No NVIDIA driver is installed."};
    EXPECT_THAT(summary_in(recording).sentence, StartsWith("Only the CPU has times. At n = 64"));
    EXPECT_EQ(summary_in(recording).no_gpu, "No NVIDIA driver is installed.");
    recording.results.back().disturbances = {Disturbance::cpu_load};
    recording.results = {recording.results.back()};
    EXPECT_THAT(summary_in(recording).caveat, HasSubstr("In doubt: other programs were using the CPU."));

    recording.results = {on_cpu(series("gemm"), 16, 1, "naive", 1),
                         on_gpu(series("gemm"), 16, Transfer::pageable, {.kernel = 1e-3})};
    EXPECT_THAT(summary_in(recording).sentence, StartsWith("No verdict: the CPU ran only teaching implementations"));
}

TEST(Summary, WarnsOfTf32sError) {
    recording::Recording recording = swept(server(), series("gemm", catalogue::tf32), std::vector<Index>{1024});
    recording.results[2].error = 3e-4;
    EXPECT_THAT(summary_in(recording).caveat, HasSubstr("its error is 3e-04, and that of the CPU's f32 2e-16"));
}

TEST(Labels, NameWhatIsSwept) {
    const Series batch{operation_named("gemm"), {{3}, {3}, {3}}, swept_size, catalogue::f32, Transpose::nt};
    const analysis::Crossing crossing{19'000, 16'000, 25'000};
    EXPECT_EQ(label_of(batch), "Matrix product (gemm), 3 × 3 × 3, batch of n, f32, NT");
    EXPECT_EQ(crossing_label(batch, crossing), "a batch of about 19,000");
    EXPECT_EQ(band_label(crossing), "16,000 to 25,000");
    EXPECT_EQ(size_label(series("intensity"), 64), "64 steps");
    EXPECT_EQ(size_label({operation_named("solve"), {{2}, {1}}, {10'000}, catalogue::f64}, 2),
              "2 × 1 in a batch of 10,000");
    EXPECT_EQ(provenance_of({.machine = laptop().machine, .what_if = {.gpu_speed = 2}}),
              "Modelled from a run on Laptop CPU (4 threads) and Laptop GPU, supposing the GPU 2× as fast");
}

TEST(Labels, NeverRoundAPartUpToTheWhole) {
    EXPECT_EQ(format_percent(0.997), "over 99%");
    EXPECT_EQ(format_percent(1), "100%");
}

TEST(Point, GivesTheFiguresBehindTheLimiter) {
    const recording::Recording recording = swept(server(), series("gemm"), std::vector<Index>{1024});
    const PointReport point = point_in(recording, Transfer::pageable);
    EXPECT_EQ(
        point.why,
        "Limited by the copies: 25.2 MB cross the link at 5 GB/s and take 98% of the time. The kernel takes 42.9 µs.");
    EXPECT_EQ(point.advice, "Pinned memory: 711 µs, 5.6× faster than the CPU (measured).");
    EXPECT_EQ(point.winner, Device::cpu);
    EXPECT_THAT(point.reuse, StartsWith("The GPU is ahead if the data stays on it for 2 calls"));
    EXPECT_THAT(point_in(analysis::what_if(recording, {.gpu_speed = 2}), Transfer::pageable).advice,
                HasSubstr("(modelled)"));

    EXPECT_THAT(point_in(swept(server(), series("dot"), std::vector<Index>{10'000}), Transfer::resident).why,
                HasSubstr("nothing is copied"));
    EXPECT_THAT(
        point_in(swept(laptop(), series("gemm"), std::vector<Index>{4096}), Transfer::resident).why,
        HasSubstr("32× slower in f64 than in f32, and the kernel reaches 72 GFLOP/s, 90% of the GPU's ceiling, so "
                  "tuning will not help"));
}

TEST(Point, SetsDataThatFitsInCacheAgainstMainMemory) {
    const auto why_at = [](double times_main_memory) {
        constexpr Index size = 100'000;
        recording::Recording recording = server();
        const double seconds =
            16.0 * size / (times_main_memory * recording.ceilings.cpu->roofs.memory_bytes_per_second);
        recording.results = {on_cpu(series("dot"), size, seconds)};
        return why_of(analysis::curves_of(recording).at(0), recording.results[0]);
    };
    EXPECT_THAT(why_at(0.9), testing::EndsWith("90% of the CPU's ceiling. The data would fit in cache."));
    EXPECT_THAT(why_at(1.5),
                HasSubstr("fits in cache, which is how that can be 1.5× the CPU's ceiling for main memory"));
}

TEST(Point, SaysWhatTheLibraryTakesWhereOurKernelIsFarAhead) {
    recording::Recording recording = server();
    recording.results = {on_cpu(series("gemv"), 64, 1e-3),
                         on_gpu(series("gemv"), 64, Transfer::resident, {.kernel = 50e-6}, "tuned"),
                         on_gpu(series("gemv"), 64, Transfer::resident, {.kernel = 2e-3}, "cublas")};
    EXPECT_EQ(point_in(recording, Transfer::resident).library,
              "This is Breakeven's own kernel. cuBLAS takes 2 ms, 40× as long, and is 2× slower than the CPU.");
    EXPECT_THAT(summary_in(recording).sentence,
                testing::EndsWith("That is Breakeven's own kernel; with cuBLAS the GPU is 2× slower."));
    recording.results.back() = on_gpu(series("gemv"), 64, Transfer::resident, {.kernel = 60e-6}, "cublas");
    EXPECT_EQ(point_in(recording, Transfer::resident).library, "");
}

TEST(Point, SaysThatStartUpIsPaidForOnlyByDataThatStays) {
    EXPECT_THAT(point_in(swept(server(), series("gemm"), std::vector<Index>{4096}), Transfer::pageable).reuse,
                HasSubstr("from the first call; if the data stays on it, its start-up"));
}

TEST(CheckSentence, JudgesATimeThatIsTooShortForCopiesAsResident) {
    EXPECT_THAT(sentence_of(require_assessment({series("gemv").at(5000), Device::gpu, {}, 0.5e-3}, server())),
                testing::AllOf(StartsWith("Slow"), HasSubstr("resident on the GPU")));
}

TEST(CheckSentence, OwnsUpToDoubtInOurOwnTime) {
    recording::Recording recording = with_speedups({{256, 1}});
    const analysis::Claim claim{series("gemm").at(256), Device::cpu, {}, 1.1e-3};
    EXPECT_THAT(sentence_of(require_assessment(claim, recording)), testing::Not(HasSubstr("doubt")));
    recording.results.front().disturbances = {Disturbance::shared_core};
    EXPECT_THAT(sentence_of(require_assessment(claim, recording)),
                HasSubstr("own time is in doubt: the CPU's core was shared"));
}

TEST(CheckSentence, GivesTheRateThatTheClaimImplies) {
    const std::string sentence =
        sentence_of(require_assessment({series("gemv").at(5000), Device::gpu, {}, 0.5e-3}, laptop()));
    EXPECT_THAT(sentence, StartsWith("Impossible: 500 µs would mean 400 GB/s"));
    EXPECT_THAT(sentence, HasSubstr("only the launch was timed"));
    EXPECT_THAT(sentence, HasSubstr("modelled"));
}

} // namespace
} // namespace breakeven::report
