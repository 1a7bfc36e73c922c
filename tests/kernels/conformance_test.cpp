#include <gmock/gmock.h>

#include <set>

#include "engine/model/text.h"
#include "engine/operations/slicing.h"
#include "engine/runners/runner.h"
#include "tests/kernels/by_operation.h"
#include "tests/support/builtin.h"

// Walks the real runners' tables. Each case is checked by the runner, as in any run.
namespace breakeven {
namespace {

using Dimensions = std::vector<std::vector<Index>>;

// None divides into tiles or packs. Together they reach every fixed size and every gemv kernel.
const Dimensions single_shapes{{1, 1, 1},       {2, 2, 2},    {3, 3, 3},    {4, 4, 4},    {33, 33, 33},
                               {257, 257, 257}, {257, 33, 2}, {2, 33, 257}, {33, 257, 1}, {1, 33, 2},
                               {33, 1, 2},      {7, 5, 3},    {5, 7, 131}};
const Dimensions batch_shapes{{1, 1, 1}, {2, 2, 2}, {3, 3, 3}, {4, 4, 4}, {3, 1, 2}, {8, 5, 7}, {5, 8, 8}, {33, 35, 9}};
const Dimensions long_shapes{{100'003, 3, 2}, {3, 100'003, 2}, {5, 3, 100'003}, {2311, 67, 9}, {135, 67, 9},
                             {601, 67, 9},    {17, 1031, 2},   {16, 1031, 2},   {69, 2311, 9}};

runners::Runner& runner_for(Device device) {
    static std::optional<runners::Runner> cpu;
    static std::optional<runners::Runner> gpu;
    std::optional<runners::Runner>& runner = device == Device::cpu ? cpu : gpu;
    if (!runner || !runner->process_id()) {
        runner =
            device == Device::cpu ? runners::Runner(runners::cpu_runner()) : runners::Runner(runners::cuda_runner());
    }
    return *runner;
}

std::string in_full(const Case& c) {
    return (testing::Message() << c.series.operation << ' ' << to_string(c.series.shape) << " batch "
                               << to_string(c.series.batch) << ' ' << name_of(c.series.precision) << ' '
                               << name_of(c.series.transpose) << ' ' << c.implementation << ' '
                               << (c.transfer ? name_of(*c.transfer) : "") << c.threads.value_or(0))
        .GetString();
}

Result measure(const Case& to_measure) {
    return runner_for(to_measure.device).measure(to_measure, {.seconds = 0}).result;
}

void expect_sound_trace(const Result& result) {
    ASSERT_TRUE(result.trace);
    const Transfer transfer = *result.measured.transfer;
    EXPECT_GT(result.trace->busy_seconds(Phase::kernel), 0);
    EXPECT_EQ(result.trace->busy_seconds(Phase::h2d) > 0, transfer != Transfer::resident);
    EXPECT_EQ(result.trace->busy_seconds(Phase::d2h) > 0, transfer != Transfer::resident);
    for (const Span& span : result.trace->spans) {
        EXPECT_LE(span.end_seconds, result.trace->wall_seconds * 1.01);
    }
    const bool destroys = std::ranges::any_of(operations::operands_of(result.measured.problem()),
                                              operations::is_destroyed, &operations::Operand::role);
    EXPECT_EQ(result.queued_seconds.has_value(), transfer == Transfer::resident && !destroys && !result.measured.cold);
    EXPECT_EQ(result.returned_seconds.has_value(), result.queued_seconds.has_value());
}

Result expect_right(const Case& to_measure) {
    SCOPED_TRACE(in_full(to_measure));
    Result result = measure(to_measure);
    if (result.status == Status::skipped && result.message.find("no tf32") != std::string::npos) {
        return result;
    }
    EXPECT_EQ(name_of(result.status), "ok") << result.message;
    if (result.ok() && to_measure.device == Device::gpu) {
        expect_sound_trace(result);
        EXPECT_EQ(result.looped, contains(result.routine, "looped"));
    }
    EXPECT_TRUE(result.work == work_of(to_measure.problem()));
    return result;
}

class Conformance : public ByOperation {
protected:
    /// Each precision, transpose and implementation that the runner offers for these shapes.
    static std::vector<std::pair<Case, protocol::Offer>> cases_of(Device device, const Dimensions& shapes,
                                                                  Index batch) {
        std::set<Series> all;
        for (const std::vector<Index>& dimensions : shapes) {
            Series series = series_of(dimensions, batch);
            for (const Precision& precision : operation().precisions) {
                for (const Transpose transpose : operation().transposes) {
                    series.precision = device == Device::cpu ? stored_type(precision) : precision;
                    series.transpose = transpose;
                    all.insert(series);
                }
            }
        }
        std::vector<std::pair<Case, protocol::Offer>> cases;
        for (const Series& series : all) {
            const protocol::Offers offers = runner_for(device).offers(series, 1);
            EXPECT_FALSE(std::ranges::all_of(offers, [](const protocol::Offer& offer) {
                return offer.implementation->teaching;
            })) << to_string(series.shape);
            for (const protocol::Offer& offer : offers) {
                cases.push_back({{.series = series, .device = device, .implementation = offer.implementation}, offer});
            }
        }
        return cases;
    }

    /// Fails if a row of the table applies to none of the shapes, and so would go untested.
    static std::vector<std::pair<Case, protocol::Offer>> whole_table(Device device) {
        auto cases = cases_of(device, single_shapes, 1);
        const auto add = [&](const auto& more) { cases.insert(cases.end(), more.begin(), more.end()); };
        if (operation().batched) {
            add(cases_of(device, batch_shapes, 5));
            add(cases_of(device, {{131, 129, 3}}, 2));
        }
        if (work_of(series_of({1000, 1, 1}).at(1)).moved_bytes() < 1e5) {
            add(cases_of(device, long_shapes, 1));
        }
        std::set<std::string> reached;
        for (const auto& [to_measure, offer] : cases) {
            reached.insert(offer.implementation->id);
        }
        EXPECT_THAT(reached,
                    testing::UnorderedElementsAreArray(runner_for(device).greeting().implementations.at(GetParam())));
        return cases;
    }
};

class OnCpu : public Conformance {};

TEST_P(OnCpu, EveryImplementationIsRight) {
    const int threads = runner_for(Device::cpu).greeting().machine.cpu.threads;
    for (auto [to_measure, offer] : whole_table(Device::cpu)) {
        for (const int count : std::set{1, offer.threaded ? threads : 1}) {
            to_measure.threads = count;
            expect_right(to_measure);
        }
    }
}

TEST_P(OnCpu, IsRightWithColdCaches) {
    expect_right({.series = series_of({33, 33, 33}),
                  .implementation = implementation_named("eigen"),
                  .threads = 1,
                  .cold = true});
}

INSTANTIATE_TEST_SUITE_P(Conformance, OnCpu, ByOperation::all(), ByOperation::name);

class OnGpu : public Conformance {
protected:
    void SetUp() override {
        if (const Machine& machine = runner_for(Device::gpu).greeting().machine; !machine.gpu) {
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

    static void expect_right_in_every_mode(const std::vector<Index>& dimensions, Index batch) {
        for (auto [to_measure, offer] : cases_of(Device::gpu, {dimensions}, batch)) {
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
    for (auto [to_measure, offer] : whole_table(Device::gpu)) {
        to_measure.transfer = Transfer::resident;
        if (!is_slow_on_purpose(to_measure)) {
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

TEST_P(OnGpu, IsRightWithColdCaches) {
    Case to_measure = cases_of(Device::gpu, {{33, 33, 33}}, 1).front().first;
    to_measure.cold = true;
    for (const Transfer transfer : {Transfer::pinned, Transfer::resident}) {
        to_measure.transfer = transfer;
        expect_right(to_measure);
    }
}

INSTANTIATE_TEST_SUITE_P(Conformance, OnGpu, ByOperation::all(), ByOperation::name);

class SlowOnPurpose : public OnGpu {};

TEST_P(SlowOnPurpose, KernelsAreRightAtLargeSizesToo) {
    for (auto [to_measure, offer] : whole_table(Device::gpu)) {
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
    for (auto [to_measure, offer] : cases_of(Device::gpu, dimensions, batch)) {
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
