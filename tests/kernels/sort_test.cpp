#include <gmock/gmock.h>

#include "kernels/cpu/processor.h"
#include "tests/support/builtin.h"

namespace breakeven {
namespace {

TEST(SortOnCpu, GetsItsKeysInAnotherOrderForEachSample) {
    constexpr Index count = 1000;
    const Case sort{.series = {operation_named("sort"), {{count}}, {}, catalogue::f64},
                    .implementation = implementation_named("std"),
                    .threads = 1};
    measure::Workload workload;
    workload.load(sort.problem());
    const auto backend = cpu::make_builtin_backend();
    const auto prepared = backend->prepare(sort, workload);
    const auto next_keys = [&] {
        prepared->prepare(1);
        return std::vector(workload.working().as<double>(0), workload.working().as<double>(0) + count);
    };
    EXPECT_NE(next_keys(), next_keys());
    prepared->run(1);
    EXPECT_TRUE(workload.check().right());
}

} // namespace
} // namespace breakeven
