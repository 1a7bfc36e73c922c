// The built-in implementations.
#include "tests/kernels/conformance.h"

namespace breakeven {
namespace {

class OnCpu : public Conformance {};

TEST_P(OnCpu, EveryImplementationIsRight) {
    expect_right_on_any_threads();
}

TEST_P(OnCpu, IsRightInNewMemory) {
    // Small calls are timed in batches, and large ones are copied on several threads.
    for (auto [to_measure, offer] : cases_of({{3, 3, 3}, {157, 157, 3}}, 1)) {
        to_measure.series.situation.fresh_output = true;
        to_measure.threads = offer.threaded ? runner().greeting().machine.cpu.threads : 1;
        if (!offer.implementation->teaching) {
            EXPECT_TRUE(expect_right(to_measure).work.fresh_output);
        }
    }
}

TEST_P(OnCpu, IsRightWithColdCaches) {
    Case to_measure = cases_of({{33, 33, 33}}, 1).front().first;
    to_measure.threads = 1;
    to_measure.cold = true;
    expect_right(to_measure);
}

INSTANTIATE_TEST_SUITE_P(Conformance, OnCpu, ByOperation::all(), ByOperation::name);

class OnGpu : public Conformance {
protected:
    void SetUp() override {
        program = runners::cuda_runner();
        if (const Machine& machine = runner().greeting().machine; !machine.gpu) {
            GTEST_SKIP() << machine.no_gpu_reason;
        }
    }

    /// The first of the shape's multiples that is large enough to be staged and sliced.
    static std::vector<Index> enlarged(std::vector<Index> dimensions, const std::vector<std::size_t>& growing) {
        while (work_of(series_of(dimensions).at(1)).moved_bytes() < 10e6) {
            for (const std::size_t index : growing) {
                dimensions[index] += dimensions[index] / 4 * 2 + 2;
            }
        }
        return dimensions;
    }

    void expect_right_in_every_mode(const std::vector<Index>& dimensions, Index batch) {
        for (auto [to_measure, offer] : cases_of({dimensions}, batch)) {
            if (offer.implementation->teaching) {
                continue;
            }
            for (const Transfer transfer : {Transfer::pageable, Transfer::pinned, Transfer::staged}) {
                to_measure.transfer = transfer;
                expect_right(to_measure);
            }
            to_measure.transfer = Transfer::overlapped;
            if (!operations::slicing_axis(to_measure.problem())) {
                EXPECT_THAT(measure(to_measure).message, testing::HasSubstr("cannot be overlapped"));
            } else if (const Result result = expect_right(to_measure);
                       result.ok() && dimensions[0] * dimensions[1] * batch > 1000) {
                EXPECT_GT(std::ranges::count(result.trace->spans, Phase::kernel, &Span::phase), 1)
                    << in_full(to_measure);
            }
        }
    }
};

/// A teaching kernel beyond two tiles each way. Under a sanitizer, one call can take seconds.
bool is_slow_on_purpose(const Case& to_measure) {
    const Problem problem = to_measure.problem();
    return to_measure.implementation->teaching && std::max({problem.rows, problem.cols, problem.inner}) > 64;
}

TEST_P(OnGpu, EveryImplementationIsRight) {
    for (auto [to_measure, offer] : whole_table()) {
        to_measure.transfer = Transfer::resident;
        if (!is_slow_on_purpose(to_measure)) {
            expect_right(to_measure);
        }
    }
}

TEST_P(OnGpu, IsRightInALargeBatchOfTinyProblems) {
    if (!operation().batched) {
        GTEST_SKIP() << "It has no batches.";
    }
    for (auto [to_measure, offer] : cases_of({{6, 6, 6}}, 20'000)) {
        to_measure.transfer = Transfer::resident;
        if (!offer.implementation->teaching && !offer.implementation->looped) {
            expect_right(to_measure);
        }
    }
}

TEST_P(OnGpu, IsRightInABatchPastTheLibrariesLimits) {
    if (!operation().batched || operation().fourier) {
        GTEST_SKIP() << "It has no batches of matrices.";
    }
    for (auto [to_measure, offer] : cases_of({{3, 3, 3}}, 3'000'001)) {
        to_measure.transfer = Transfer::resident;
        if (!offer.implementation->teaching && to_measure.series.precision == catalogue::f32 &&
            to_measure.series.transpose == operation().transposes.front()) {
            expect_right(to_measure);
        }
    }
}

TEST_P(OnGpu, EveryTransferModeIsRight) {
    expect_right_in_every_mode({7, 5, 3}, 1);
    const std::vector<operations::Axis>& axes = operations::definition_of({operation_named(GetParam())}).sliced_along;
    if (!axes.empty()) {
        expect_right_in_every_mode(
            enlarged({33, 35, 37}, axes.size() > 1 ? std::vector<std::size_t>{0, 1, 2} : std::vector<std::size_t>{0}),
            1);
    }
    for (std::size_t longest = 0; longest < axes.size() && axes.size() > 1; ++longest) {
        expect_right_in_every_mode(enlarged({33, 35, 37}, {longest}), 1);
    }
    if (operation().batched) {
        const double member_bytes = work_of(series_of({7, 5, 3}).at(1)).moved_bytes();
        expect_right_in_every_mode({7, 5, 3}, static_cast<Index>(8e6 / member_bytes) | 1);
    }
}

TEST_P(OnGpu, IsRightWithInputsKeptAndInNewMemory) {
    std::vector<Situation> situations{{.fresh_output = true}, {operation().inputs, true}};
    for (const std::string& input : operation().inputs) {
        situations.push_back({{input}});
    }
    const bool sliced = !operations::definition_of({operation_named(GetParam())}).sliced_along.empty();
    for (const std::vector<Index>& dimensions :
         {std::vector<Index>{7, 5, 3}, sliced ? enlarged({33, 35, 37}, {0}) : std::vector<Index>{67, 35, 1}}) {
        Case to_measure = cases_of({dimensions}, 1).front().first;
        for (const Situation& situation : situations) {
            to_measure.series.situation = situation;
            for (const Transfer transfer : measurable_transfers) {
                to_measure.transfer = transfer;
                if (to_measure.transfer != Transfer::overlapped || operations::slicing_axis(to_measure.problem())) {
                    expect_right(to_measure);
                }
            }
        }
    }
}

TEST_P(OnGpu, IsRightWithColdCaches) {
    Case to_measure = cases_of({{33, 33, 33}}, 1).front().first;
    to_measure.cold = true;
    for (const Transfer transfer : {Transfer::pinned, Transfer::resident}) {
        to_measure.transfer = transfer;
        expect_right(to_measure);
    }
}

INSTANTIATE_TEST_SUITE_P(Conformance, OnGpu, ByOperation::all(), ByOperation::name);

class SlowOnPurpose : public OnGpu {};

TEST_P(SlowOnPurpose, KernelsAreRightAtLargeSizesToo) {
    for (auto [to_measure, offer] : whole_table()) {
        to_measure.transfer = Transfer::resident;
        if (is_slow_on_purpose(to_measure)) {
            expect_right(to_measure);
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Conformance, SlowOnPurpose, ByOperation::all(), ByOperation::name);

/// Takes about a minute and 35 GB on each side, so it runs only when asked for.
class PastTwoToThe31 : public OnGpu {};

TEST_P(PastTwoToThe31, DISABLED_ElementsAreIndexedRightly) {
    constexpr Index many = (Index{1} << 31) + 12'345;
    const std::map<std::string, std::pair<Dimensions, Index>> shapes{
        {"dot", {{{many}}, 1}},
        {"axpy", {{{many}}, 1}},
        {"gemv", {{{many / 3 + 1, 3}, {33, many / 33 + 1}}, 1}},
        {"gemm", {{{8, 8, 1}}, many / 64 + 1}},
        {"distance", {{{46'349, 2}}, 1}},
    };
    const auto& [dimensions, batch] = shapes.at(GetParam());
    for (auto [to_measure, offer] : cases_of(dimensions, batch)) {
        const bool ours = offer.implementation != "cublas" || GetParam() == "dot";
        if (ours && !offer.implementation->teaching && to_measure.series.precision == catalogue::f32 &&
            (GetParam() != "gemm" || to_measure.series.transpose == Transpose::nn)) {
            to_measure.transfer = GetParam() == "dot" ? Transfer::overlapped : Transfer::resident;
            expect_right(to_measure);
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Conformance, PastTwoToThe31, testing::Values("dot", "axpy", "gemv", "gemm", "distance"),
                         ByOperation::name);

} // namespace
} // namespace breakeven
