// What is particular to transforms, sparse matrices, inverses, and the half and complex types.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/app/cli/cli.h"

namespace breakeven::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// With the real runners.
class CliOperations : public Cli {
protected:
    void SetUp() override { programs = platform::installation_folder() / "bin"; }

    nlohmann::json first_verdict(const std::string& arguments) {
        EXPECT_EQ(cli("run " + arguments + " --device cpu --blas none --budget 1ms --json"), 0) << err;
        return nlohmann::json::parse(out)["verdicts"].at(0);
    }
};

TEST_F(CliOperations, AMatrixFileIsMeasuredAndItsRecordingOutlivesIt) {
    platform::write_file(folder / "my wing.mtx",
                         "%%MatrixMarket matrix coordinate real general\n3 7 3\n1 7 2\n3 1 1\n3 4 1\n");
    EXPECT_EQ(first_verdict("spmv --matrix 'my wing.mtx' -o run.breakeven")["matrix"], "my wing.mtx");
    EXPECT_EQ(cli("run spmv --matrix 'my wing.mtx' --size 8"), 2);
    EXPECT_THAT(err, HasSubstr("has 3 rows"));
    std::filesystem::remove(folder / "my wing.mtx");
    EXPECT_EQ(cli("explain run.breakeven"), 0) << err;
    EXPECT_THAT(out, HasSubstr("my wing.mtx with 3 entries"));
    EXPECT_EQ(cli("run spmv --matrix 'my wing.mtx'"), 2);
    EXPECT_THAT(err, HasSubstr("--matrix: my wing.mtx cannot be read"));
}

TEST_F(CliOperations, ATransformShowsItsPlanningAndExplainsASlowLength) {
    EXPECT_THAT(first_verdict("fft --shape n --size 64")["notes"].get<std::string>(),
                AllOf(HasSubstr("Planning is not counted"), Not(HasSubstr("prime"))));
    EXPECT_THAT(first_verdict("fft --shape 8x101")["notes"].get<std::string>(),
                AllOf(HasSubstr("such as 101"), HasSubstr("try 105")));
}

TEST_F(Cli, TheVerdictOnAnInverseSaysWhatASolveCosts) {
    ASSERT_EQ(cli("run inverse --size 64,512 -o run.breakeven"), 0) << err;
    ASSERT_EQ(cli("explain run.breakeven --json"), 0) << err;
    const nlohmann::json verdicts = nlohmann::json::parse(out)["verdicts"];
    EXPECT_EQ(verdicts.size(), 3);
    EXPECT_THAT(verdicts.at(0)["notes"].get<std::string>(),
                AllOf(HasSubstr("use solve: at n = 512"), HasSubstr("on the CPU and"), HasSubstr("on the GPU.")));
}

TEST_F(Cli, WhatAnOperationCannotTakeIsRefusedByName) {
    for (const auto& [arguments, cause] : std::initializer_list<std::pair<std::string, std::string>>{
             {"lstsq --shape 3x5", "at least as many rows"},
             {"gemv --matrix stencil", "has no sparse matrix"},
             {"spmv --matrix banded", "none of stencil"},
             {"spmv --matrix random:0", "from 1 to 4096"},
             {"spmv --matrix 'Random: 4096' --size 1M", "2³¹ entries"},
             {"fft --precision f32", "c64, c128"},
             {"lu --precision c64", "f32, f64"},
             {"zgemm --precision c64", "is in c128"}}) {
        EXPECT_EQ(cli("run " + arguments), 2) << arguments;
        EXPECT_THAT(err, HasSubstr(cause));
    }
}

TEST_F(Cli, ACardThatLacksATypeSaysSo) {
    ASSERT_EQ(cli("run gemm --size 64 --precision bfloat16 --card t4"), 0) << err;
    EXPECT_THAT(out, HasSubstr("has no bf16"));
}

} // namespace
} // namespace breakeven::test
