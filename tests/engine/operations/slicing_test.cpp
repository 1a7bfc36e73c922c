#include "engine/operations/slicing.h"
#include "tests/support/builtin.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace breakeven::operations {
namespace {

Problem gemm(Index rows, Index cols, Index inner) {
    return {.operation = operation_named("gemm"),
            .precision = catalogue::f64,
            .transpose = Transpose::nn,
            .rows = rows,
            .cols = cols,
            .inner = inner};
}

/// How many slices hold each byte of the operand.
std::vector<int> coverage(const Problem& problem, const std::vector<Slice>& slices, std::size_t operand) {
    const Operand described = operands_of(problem)[operand];
    std::vector<int> times(operand_bytes(problem, described));
    for (const Slice& slice : slices) {
        const Region& region = slice.regions[operand];
        EXPECT_EQ(region.runs * region.run_bytes, operand_bytes(slice.problem, described));
        for (Index byte = 0; byte < region.runs * region.run_bytes; ++byte) {
            ++times.at(region.offset_bytes + byte / region.run_bytes * region.pitch_bytes + byte % region.run_bytes);
        }
    }
    return times;
}

void expect_covered(const Problem& problem, Axis axis) {
    const std::vector<Slice> slices = slice_along(problem, axis, 4);
    ASSERT_GT(slices.size(), 1U);
    ASSERT_LE(slices.size(), 4U);
    const std::vector<Operand> operands = operands_of(problem);
    for (std::size_t operand = 0; operand < operands.size(); ++operand) {
        const int expected =
            sharing_of(operands[operand], axis) == Sharing::divided ? 1 : static_cast<int>(slices.size());
        const std::vector<int> times = coverage(problem, slices, operand);
        EXPECT_EQ(std::ranges::count(times, expected), std::ssize(times))
            << problem.operation << ' ' << operands[operand].name;
    }
}

TEST(Slices, CoverEveryOperandOfEveryOperation) {
    for (const Shared<Operation>& operation : builtin_operations()) {
        for (const Transpose transpose : operation->transposes) {
            Problem problem{.operation = operation,
                            .precision = catalogue::f64,
                            .transpose = transpose,
                            .rows = 23,
                            .cols = 11,
                            .inner = 13};
            for (const Axis axis : definition_of(problem).sliced_along) {
                expect_covered(problem, axis);
            }
            problem.batch = 7;
            expect_covered(problem, Axis::batch);
        }
    }
}

TEST(SlicingAxis, LeavesTheLeastToBeShared) {
    EXPECT_EQ(slicing_axis(gemm(4096, 4096, 4096)), Axis::cols);
    EXPECT_EQ(slicing_axis(gemm(100'000, 32, 32)), Axis::rows);
    EXPECT_EQ(slicing_axis(gemm(32, 32, 100'000)), Axis::inner);
    EXPECT_EQ(slicing_axis({.operation = operation_named("gemv"),
                            .precision = catalogue::f64,
                            .transpose = Transpose::n,
                            .rows = 1'000'000,
                            .cols = 3}),
              Axis::rows);
    EXPECT_EQ(slicing_axis({.operation = operation_named("gemv"),
                            .precision = catalogue::f64,
                            .transpose = Transpose::t,
                            .rows = 5000,
                            .cols = 5000}),
              Axis::cols);
}

TEST(SlicingAxis, OfAFactorisationIsItsBatchOrNone) {
    EXPECT_EQ(slicing_axis({.operation = operation_named("lu"), .precision = catalogue::f64, .rows = 100}),
              std::nullopt);
    EXPECT_EQ(slicing_axis({.operation = operation_named("lu"), .precision = catalogue::f64, .rows = 100, .batch = 2}),
              Axis::batch);
}

} // namespace
} // namespace breakeven::operations
