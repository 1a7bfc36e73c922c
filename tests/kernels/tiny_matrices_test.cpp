#include "kernels/cpu/processor.h"
#include "tests/kernels/hard_matrices.h"

namespace breakeven {
namespace {

class TinyOnCpu : public HardMatrices {
    void compute(const Series& series, const measure::Workload& workload) override {
        backend_->prepare({.series = series, .implementation = implementation_named("tuned"), .threads = 1}, workload)
            ->run(1);
    }

    std::unique_ptr<measure::Backend> backend_ = cpu::make_builtin_backend();
};

TEST_P(TinyOnCpu, IsRightOnSingularRepeatedAndBadlyScaledInput) {
    expect_right_on_hard_input();
}

INSTANTIATE_TEST_SUITE_P(Tuned, TinyOnCpu, HardMatrices::all(), ByOperation::name);

class TinyPivotsOnCpu : public TinyOnCpu {};

TEST_P(TinyPivotsOnCpu, AreThoseOfLapack) {
    expect_the_pivots_of_lapack();
}

INSTANTIATE_TEST_SUITE_P(Tuned, TinyPivotsOnCpu, testing::Values("lu"), ByOperation::name);

} // namespace
} // namespace breakeven
