#include "kernels/cuda/graph.h"

#include "tests/kernels/cuda/on_gpu.h"

namespace breakeven {
namespace {

class GraphOnGpu : public WithGpu<testing::Test> {};

TEST_F(GraphOnGpu, DoesItsWorkOnlyWhenReplayedAndIsNullForCallsThatWait) {
    char* const byte = gpu_->take<char>(1);
    const auto write = [&](char value) { cuda::check(cudaMemsetAsync(byte, value, 1, gpu_->stream())); };
    const auto read = [&] {
        char value = 0;
        gpu_->synchronise();
        cuda::check(cudaMemcpy(&value, byte, 1, cudaMemcpyDeviceToHost));
        return value;
    };
    EXPECT_FALSE(cuda::graph_of(*gpu_, [&] { gpu_->synchronise(); }));
    EXPECT_EQ(cudaGetLastError(), cudaSuccess);
    write('a');
    const std::function<void()> replay = cuda::graph_of(*gpu_, [&] { write('b'); });
    EXPECT_EQ(read(), 'a');
    replay();
    EXPECT_EQ(read(), 'b');
}

} // namespace
} // namespace breakeven
