// The implementations that load a library or use several cards. MKL and MAGMA are named by the environment.
#include <cstdlib>

#include "tests/kernels/conformance.h"

namespace breakeven {
namespace {

class OtherBlas : public Conformance {
protected:
    /// Returns whether the library has the operation.
    bool expect_right_with(const NamedLibrary& library) {
        program = runners::blas_runner(library);
        EXPECT_THAT(runner().greeting().machine.warnings, testing::IsEmpty());
        const bool offered = runner().greeting().implementations.contains(GetParam());
        if (offered) {
            expect_right_on_any_threads();
        }
        return offered;
    }

    static bool is_among(std::initializer_list<std::string_view> ids) {
        return std::ranges::count(ids, GetParam()) > 0;
    }
    static bool is_in_blas() { return is_among({"dot", "axpy", "gemv", "gemm", "syrk", "trsm"}); }
    static bool is_in_lapack() {
        return is_in_blas() || is_among({"lu", "solve", "inverse", "cholesky", "qr", "lstsq", "eigh", "svd"});
    }
};

TEST_P(OtherBlas, BlisIsRightInJustTheOperationsThatItHas) {
    const std::vector<NamedLibrary> installed = runners::find_installed_blas({});
    const auto blis = std::ranges::find(installed, "blis", &NamedLibrary::name);
    if (blis == installed.end()) {
        GTEST_SKIP() << "Needs Debian's libblis4-openmp.";
    }
    EXPECT_EQ(expect_right_with(*blis), is_in_blas());
}

TEST_P(OtherBlas, ReferenceLapackIsRight) {
    const std::string path = "/usr/lib/x86_64-linux-gnu/lapack/liblapack.so.3";
    if (!runners::is_present(path)) {
        GTEST_SKIP() << "Needs Debian's liblapack3.";
    }
    EXPECT_EQ(expect_right_with({"reference", path}), is_in_lapack());
}

TEST_P(OtherBlas, MklIsRight) {
    const char* path = std::getenv("BREAKEVEN_TEST_MKL");
    if (path == nullptr) {
        GTEST_SKIP() << "Set BREAKEVEN_TEST_MKL to libmkl_rt.so or libtorch_cpu.so.";
    }
    EXPECT_EQ(expect_right_with({"mkl", path}), is_in_lapack() || is_among({"fft"}));
}

INSTANTIATE_TEST_SUITE_P(Conformance, OtherBlas, ByOperation::all(), ByOperation::name);

class RivalOnGpu : public Conformance {
protected:
    void SetUp() override {
        if (const Machine& machine = runner_for(runners::cuda_runner()).greeting().machine; !machine.gpu) {
            GTEST_SKIP() << machine.no_gpu_reason;
        }
    }

    void expect_right_in(std::initializer_list<Transfer> transfers, std::string_view implementation,
                         const Dimensions& shapes) {
        int measured = 0;
        for (auto [to_measure, offer] : cases_of(shapes, 1)) {
            for (const Transfer transfer :
                 offer.implementation == implementation ? transfers : std::initializer_list<Transfer>{}) {
                to_measure.transfer = transfer;
                to_measure.series.situation.fresh_output = transfer == Transfer::pinned;
                expect_right(to_measure);
                ++measured;
            }
        }
        EXPECT_GT(measured, 0);
    }
};

class MagmaOnGpu : public RivalOnGpu {};

TEST_P(MagmaOnGpu, IsRight) {
    const char* path = std::getenv("BREAKEVEN_TEST_MAGMA");
    if (path == nullptr) {
        GTEST_SKIP() << "Set BREAKEVEN_TEST_MAGMA to libmagma.so or libtorch_cuda_linalg.so.";
    }
    program = runners::magma_runner(path);
    ASSERT_THAT(runner().greeting().machine.warnings, testing::IsEmpty());
    if (!runner().greeting().implementations.contains(GetParam())) {
        GTEST_SKIP() << "This MAGMA does not export it.";
    }
    expect_right_in({Transfer::pageable, Transfer::pinned, Transfer::resident}, "magma",
                    {{1, 1}, {33, 2}, {257, 33}, {601, 1}});
}

INSTANTIATE_TEST_SUITE_P(Conformance, MagmaOnGpu, testing::Values("lu", "solve", "cholesky", "eigh"),
                         ByOperation::name);

class CublasXtOnGpu : public RivalOnGpu {};

TEST_P(CublasXtOnGpu, IsRightWithOneCardNamedTwice) {
    program = runners::cuda_runner(0, platform::Folders{}.runners, {.gpus = {0, 0}});
    expect_right_in({Transfer::pageable, Transfer::pinned}, "cublasxt", {{1, 1, 1}, {257, 33, 2}, {2311, 1031, 1100}});
    const Case resident{series_of({33, 33, 33}), 1, Device::gpu, implementation_named("cublasxt"), Transfer::resident};
    EXPECT_THAT(measure(resident).message, testing::HasSubstr("makes its own copies"));
}

INSTANTIATE_TEST_SUITE_P(Conformance, CublasXtOnGpu, testing::Values("gemm"), ByOperation::name);

} // namespace
} // namespace breakeven
