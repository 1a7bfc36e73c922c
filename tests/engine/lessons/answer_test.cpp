#include "engine/lessons/answer.h"

#include <gmock/gmock.h>

#include "engine/lessons/lesson_plan.h"
#include "tests/engine/lessons/sample_lesson.h"
#include "tests/support/made_up.h"

namespace breakeven::lessons {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

const std::string race =
    "Guess: Neither finishes\n"
    "Guess if gpu beats cpu: The GPU\n"
    "Guess if cpu beats gpu: The CPU\n"
    "Guess otherwise: Level\n"
    "Say: The CPU takes {cpu}.\n"
    "If gpu beats cpu: The GPU is {cpu / gpu as speedup}.\n"
    "Else if cpu beats gpu: The CPU wins.\n"
    "Else: A draw.\n"
    "Bar: CPU = cpu\n"
    "Misleading bar: GPU = gpu\n"
    "Bar: Theirs = 13.8 ms\n";

Answer answer_to(const std::string& step_lines, const recording::Recording& recording) {
    const Lesson lesson = lesson_with(step_lines);
    return answer_of(lesson, lesson.steps.front(), recording);
}

std::string said(const std::string& lines, const recording::Recording& recording) {
    return answer_to(lines + "\nView: time of product", recording).explanation;
}

recording::Recording server_sweep() {
    return made_up::swept(made_up::server(), made_up::series("gemm"), std::vector<Index>{100, 1000});
}

TEST(Answer, SaysWhichOfItsTimesAreInDoubt) {
    recording::Recording recording = made_up::with_speedups({{1000, 2}});
    EXPECT_THAT(answer_to(race, recording).notes, testing::Not(testing::Contains(HasSubstr("doubt"))));
    for (Result& result : recording.results) {
        if (result.measured.device == Device::gpu) {
            result.disturbances = {Disturbance::gpu_load};
        }
    }
    EXPECT_THAT(answer_to(race, recording).notes,
                testing::Contains("A time of gemm on the GPU is in doubt: other programs were using the GPU."));
}

TEST(Answer, TheGuessAndTheConclusionFollowTheData) {
    const auto outcome = [](double speedup) {
        const Answer answer = answer_to(race, made_up::with_speedups({{1000, speedup}}));
        EXPECT_TRUE(answer.complete);
        return std::pair(answer.right_guess.value_or(9), answer.explanation);
    };
    EXPECT_THAT(outcome(4), testing::Pair(1, "The CPU takes 4 ms. The GPU is 4× faster."));
    EXPECT_THAT(outcome(0.5), testing::Pair(2, "The CPU takes 500 µs. The CPU wins."));
    EXPECT_THAT(outcome(1.1), testing::Pair(3, "The CPU takes 1.1 ms. A draw."));
}

TEST(Answer, BarsSayWhereTheirFiguresComeFrom) {
    const Answer answer = answer_to(race, made_up::with_speedups({{1000, 4}}));
    ASSERT_EQ(answer.bars.size(), 3);
    EXPECT_THAT(answer.bars_title, StartsWith("Time"));
    EXPECT_EQ(answer.bars[0].value, 4e-3);
    EXPECT_EQ(answer.bars[0].device, Device::cpu);
    EXPECT_EQ(answer.bars[1].text, "1 ms (misleading)");
    EXPECT_EQ(answer.bars[1].transfer, Transfer::pageable);
    EXPECT_EQ(answer.bars[2].text, "13.8 ms (reported)");
    EXPECT_EQ(answer.bars[2].source, Source::reported);
    EXPECT_THAT(answer.focus.series, ElementsAre(made_up::series("gemm")));
}

TEST(Answer, ConcludesNothingWithoutTheGpu) {
    recording::Recording recording = made_up::with_speedups({{1000, 4}});
    recording.results.back() = {
        .measured = recording.results.back().measured, .status = Status::skipped, .message = "Too slow"};
    const Answer skipped = answer_to(race, recording);
    EXPECT_FALSE(skipped.complete);
    EXPECT_EQ(skipped.right_guess, std::nullopt);
    EXPECT_EQ(skipped.explanation, "The CPU takes 4 ms.");
    EXPECT_EQ(skipped.bars[1].value, std::nullopt);
    EXPECT_EQ(skipped.bars[1].text, "not measured");
    EXPECT_THAT(skipped.notes, ElementsAre("No time for cuBLAS, pageable: Too slow."));

    recording.results.pop_back();
    EXPECT_THAT(answer_to(race, recording).notes, ElementsAre(HasSubstr("not in the recording")));
    recording.machine.gpu.reset();
    EXPECT_THAT(answer_to(race, recording).notes, ElementsAre(HasSubstr("without a GPU")));
}

TEST(Answer, TakesTheFastestThatIsNotForTeaching) {
    recording::Recording recording = made_up::with_speedups({{1000, 4}});
    recording.results.push_back(made_up::on_cpu(made_up::series("gemm"), 1000, 1e-3, "naive", 1));
    recording.results.push_back(made_up::on_cpu(made_up::series("gemm"), 1000, 3e-3, "eigen", 4));
    EXPECT_EQ(said("Say: {cpu} {name(product cpu)}; {time(product cpu openblas)}", recording),
              "3 ms Eigen, 4 threads; 4 ms");
}

TEST(Answer, DoesArithmeticWithUnits) {
    const recording::Recording recording = made_up::with_speedups({{100, 0.5}, {1000, 4}});
    EXPECT_EQ(
        said("Say: {bytes(product)} {bytes(product) / cpu} {work(product) / cpu} {work(product) / bytes(product)}",
             recording),
        "24 MB 6 GB/s 500 GFLOP/s 83 FLOP/byte");
    EXPECT_EQ(said("Say: {cpu - gpu - 2 × 500 µs} {(cpu + gpu) / 2} {time(product cpu 100)}", recording),
              "2 ms 2.5 ms 500 µs");
    EXPECT_EQ(
        said("Say: {copies(product) / gpu as percent} {kernel(product)} {cpu / gpu as factor} {cpu / gpu}", recording),
        "78% 192 µs 4× 4");
    EXPECT_EQ(said("If cpu > 3 ms and gpu < 10% * cpu: Both.\nElse if cpu > 3 ms and gpu < cpu: One.", recording),
              "One.");
}

TEST(Answer, ReadsCeilingsAndMarksModels) {
    const recording::Recording recording = server_sweep();
    EXPECT_EQ(said("Say: {memory(cpu)} {peak(cpu f32)} {link(pageable)} {link(pinned)} {startup(gpu)}", recording),
              "80 GB/s 1.2 TFLOP/s 5 GB/s 40 GB/s 400 ms");
    EXPECT_EQ(said("Say: {calls(product pageable)}", recording), "2 (modelled)");
    EXPECT_EQ(said("Say: {memory(gpu)}", made_up::with_speedups({{1000, 4}})), "");
}

TEST(Answer, TellsNoCrossoverFromNoData) {
    const std::string lines = "If crossover(product pageable) exists: Yes.\nElse: No.";
    EXPECT_EQ(said(lines, made_up::with_speedups({{100, 0.5}, {1000, 4}})), "Yes.");
    EXPECT_EQ(said(lines, made_up::with_speedups({{100, 0.2}, {1000, 0.5}})), "No.");
    EXPECT_EQ(said(lines, made_up::server()), "");
}

TEST(Answer, FocusesOnItsRuns) {
    const recording::Recording gemm_only = server_sweep();
    const recording::Recording both = made_up::swept(gemm_only, made_up::series("dot"), std::vector<Index>{5});
    const Answer answer = answer_to("Say: Look.\nView: reuse of product pinned 100", both);
    EXPECT_EQ(answer.view, StepView::reuse);
    EXPECT_EQ(answer.focus.transfer, Transfer::pinned);
    EXPECT_EQ(answer.focus.size, 100);
    EXPECT_EQ(in_focus(both, answer.focus), gemm_only);
}

Lesson lesson_of_run(const std::string& fields) {
    return parse_lesson("Lesson: A\nRun: a\n" + fields + "\nStep: B\nQuestion: C\nSay: {size(a)}\nBar: D = time(a gpu)",
                        "");
}

TEST(Shrinking, LeavesWhatFits) {
    const Lesson lesson = lesson_of_run("Operation: gemv\nShape: 100000 x 5000");
    const LessonPlan fitted = plan_of(lesson, made_up::server().machine);
    EXPECT_THAT(fitted.plan.studies, ElementsAre(lesson.runs[0].study));
    EXPECT_THAT(fitted.notes, IsEmpty());
}

TEST(Shrinking, HalvesTheLongestSideAndTheAnswerSaysSo) {
    const Lesson lesson = lesson_of_run("Operation: gemv\nShape: 100000 x 5000");
    const LessonPlan fitted = plan_of(lesson, made_up::laptop().machine);
    EXPECT_THAT(fitted.notes, ElementsAre(HasSubstr("from 100,000 × 5000 to 50,000 × 5000")));

    const Study& study = fitted.plan.studies.at(0);
    const Answer answer =
        answer_of(lesson, lesson.steps[0], made_up::swept(made_up::laptop(), study.series()[0], study.sizes));
    EXPECT_TRUE(answer.complete);
    EXPECT_EQ(answer.explanation, "50,000 × 5000");
    EXPECT_EQ(answer.notes, fitted.notes);
}

TEST(Shrinking, KeepsSquaresSquareAndCutsSweepsAndBatches) {
    const auto fitted = [](const std::string& fields, const Machine& machine = made_up::laptop().machine) {
        return plan_of(lesson_of_run(fields), machine).plan.studies.at(0);
    };
    EXPECT_EQ(to_string(fitted("Operation: gemm\nShape: 32000x32000x32000").shape), "8000x8000x8000");
    EXPECT_EQ(fitted("Operation: gemm\nSize: 16..32768").sizes, Sizes(SizeRange{16, 8192}));
    EXPECT_EQ(fitted("Operation: gemm\nSize: 16, 12000, 32000").sizes, Sizes(std::vector<Index>{16, 8000}));
    EXPECT_EQ(fitted("Operation: gemm\nShape: 4x4x4\nBatch: 1e7").batch.factor, 5'000'000);

    Machine small_host = made_up::server().machine;
    small_host.cpu.memory_bytes = 8'000'000'000;
    EXPECT_EQ(to_string(fitted("Operation: dot\nShape: 4e8", small_host).shape), "100000000");
}

} // namespace
} // namespace breakeven::lessons
