#include "engine/measure/measure_case.h"

#include <gmock/gmock.h>

#include <thread>

#include "engine/operations/constants.h"
#include "tests/support/builtin.h"

namespace breakeven::measure {
namespace {

using testing::HasSubstr;

/// Given the workload and how many calls came before.
using Call = std::function<void(const Workload&, int)>;

class CallingCase : public PreparedCase {
public:
    CallingCase(const Workload& workload, Call call) : workload_(workload), call_(std::move(call)) {}

    [[nodiscard]] std::string routine() const override { return "test routine"; }
    [[nodiscard]] Index most_calls_per_sample() const override { return 8; }
    void poison() override { workload_.poison_outputs(); }
    void prepare(Index /*calls*/) override { workload_.restore(1); }

    void run(Index calls) override {
        for (Index call = 0; call < calls; ++call) {
            call_(workload_, calls_made_++);
        }
    }

private:
    const Workload& workload_;
    Call call_;
    int calls_made_ = 0;
};

class CallingBackend : public Backend {
public:
    explicit CallingBackend(Call call) : call_(std::move(call)) {}

    protocol::Greeting greeting() override { return {}; }
    protocol::Offers offers(const Problem& /*problem*/) override { return {}; }
    Ceilings ceilings() override { return {}; }
    void admit(const Case& /*to_measure*/, double /*host_bytes*/) override {}

    std::unique_ptr<PreparedCase> prepare(const Case& /*to_measure*/, const Workload& workload) override {
        return std::make_unique<CallingCase>(workload, call_);
    }

private:
    Call call_;
};

Result measure(const std::string& operation, Index size, const Call& call) {
    CallingBackend backend(call);
    Workload workload;
    Result result = measure_case(
        backend, workload, {.series = {operation_named(operation), {swept_size}, {}, catalogue::f64}, .size = size},
        {.seconds = 0});
    EXPECT_EQ(workload.held_bytes() == 0, result.status == Status::skipped);
    return result;
}

void dot(const Workload& workload, int /*calls_before*/) {
    const operations::Buffers& b = workload.working();
    *b.as<double>(2) = b.as<double>(0)[0] * b.as<double>(1)[0];
}

TEST(MeasureCase, KeepsTheSamplesAndTheFirstCallApart) {
    const Result result = measure("dot", 1, dot);
    ASSERT_EQ(result.status, Status::ok) << result.message;
    EXPECT_EQ(result.routine, "test routine");
    EXPECT_EQ(result.sample_seconds.size(), 5U);
    EXPECT_THAT(result.sample_seconds, testing::Contains(result.total_seconds.median));
    EXPECT_GT(result.first_call_seconds, 0);
    EXPECT_LT(result.error.value(), 1e-15);
}

TEST(MeasureCase, ChecksOneCallOfAnOperationThatAccumulates) {
    const Result result = measure("axpy", 1, [](const Workload& workload, int) {
        *workload.working().as<double>(1) += operations::axpy_factor * *workload.working().as<double>(0);
    });
    EXPECT_EQ(result.status, Status::ok) << result.message;
}

/// Its tracer stays attached after a trace.
class LastingTracer : public CallingBackend {
public:
    using CallingBackend::CallingBackend;

    std::unique_ptr<PreparedCase> prepare(const Case& /*to_measure*/, const Workload& workload) override {
        struct Traced : CallingCase {
            Traced(const Workload& given, LastingTracer& owner) : CallingCase(given, dot), tracer(owner) {}

            std::vector<Disturbance> disturbances() override {
                tracer.sampled_while_attached += tracer.is_attached ? 1 : 0;
                return {};
            }
            std::optional<Trace> trace() override {
                tracer.attachments += std::exchange(tracer.is_attached, true) ? 0 : 1;
                return Trace{1e-6, {{Phase::kernel, 0, 1e-6}}};
            }
            [[nodiscard]] bool has_tracer_attached() const override { return tracer.is_attached; }
            void detach_tracer() override { tracer.is_attached = false; }

            LastingTracer& tracer;
        };
        return std::make_unique<Traced>(workload, *this);
    }

    bool is_attached = false;
    int attachments = 0;
    int sampled_while_attached = 0;
};

TEST(MeasureCase, ShortCasesShareTheTracersAttachmentAndAreSampledWithoutIt) {
    LastingTracer backend(dot);
    Workload workload;
    constexpr int cases = 20;
    for (int count = 0; count < cases; ++count) {
        const Result result = measure_case(
            backend, workload, {.series = {operation_named("dot"), {swept_size}, {}, catalogue::f64}, .size = 1},
            {.seconds = 0});
        ASSERT_EQ(result.status, Status::ok) << result.message;
        EXPECT_TRUE(result.trace);
    }
    EXPECT_LT(backend.attachments, cases);
    EXPECT_EQ(backend.sampled_while_attached, 0);
}

/// Its first traces are far too quick, as on a card that has rested.
class RestedCard : public CallingBackend {
public:
    using CallingBackend::CallingBackend;

    std::unique_ptr<PreparedCase> prepare(const Case& /*to_measure*/, const Workload& workload) override {
        struct Traced : CallingCase {
            using CallingCase::CallingCase;

            std::optional<Trace> trace() override {
                const double seconds = ++traces <= 3 ? 1e-3 : 2.9e-3;
                return Trace{seconds, {{Phase::kernel, 0, seconds}}};
            }

            int traces = 0;
        };
        return std::make_unique<Traced>(workload, [](const Workload& given, int calls_before) {
            std::this_thread::sleep_for(std::chrono::milliseconds(3));
            dot(given, calls_before);
        });
    }
};

TEST(MeasureCase, TracesOnUntilTheCardIsAsSlowAsInTheTimedCalls) {
    RestedCard card(dot);
    Workload workload;
    const Result result = measure_case(
        card, workload, {.series = {operation_named("dot"), {swept_size}, {}, catalogue::f64}}, {.seconds = 0});
    EXPECT_EQ(result.trace.value().wall_seconds, 2.9e-3);
}

TEST(MeasureCase, GivesAWrongResultNoTime) {
    const Result result =
        measure("dot", 1, [](const Workload& workload, int) { *workload.working().as<double>(2) = 7; });
    EXPECT_EQ(result.status, Status::wrong);
    EXPECT_THAT(result.message, HasSubstr("off by"));
    EXPECT_TRUE(result.sample_seconds.empty());
    EXPECT_EQ(result.total_seconds, Estimate{});
    EXPECT_EQ(result.first_call_seconds, std::nullopt);
}

TEST(MeasureCase, CatchesARoutineThatWorksOnlyOnce) {
    const Result result = measure("dot", 1, [](const Workload& workload, int calls_before) {
        if (calls_before == 0) {
            dot(workload, 0);
        }
    });
    EXPECT_EQ(result.status, Status::wrong);
    EXPECT_THAT(result.message, HasSubstr("not written"));
    EXPECT_EQ(result.error, std::nullopt);
}

TEST(MeasureCase, TurnsAnExceptionIntoAFailedResult) {
    const Result result = measure("dot", 1, [](const Workload&, int) { throw std::runtime_error("info = 3"); });
    EXPECT_EQ(result.status, Status::failed);
    EXPECT_EQ(result.message, "info = 3");
}

TEST(MeasureCase, SkipsWhatWouldNotFitBeforeAllocating) {
    const Result result = measure("dot", 1'000'000'000'000, dot);
    EXPECT_EQ(result.status, Status::skipped);
    EXPECT_THAT(result.message, HasSubstr("needs 16 TB of host memory"));
}

} // namespace
} // namespace breakeven::measure
