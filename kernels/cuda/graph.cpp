#include "kernels/cuda/graph.h"

#include <stdexcept>

namespace breakeven::cuda {

std::function<void()> graph_of(const Context& gpu, const std::function<void()>& enqueue) {
    check(cudaStreamBeginCapture(gpu.stream(), cudaStreamCaptureModeThreadLocal));
    bool enqueued = true;
    try {
        enqueue();
    } catch (const std::runtime_error&) {
        enqueued = false; // The same calls have just run, so it is the capture that they refuse.
    }
    cudaGraph_t captured = nullptr;
    const cudaError_t status = cudaStreamEndCapture(gpu.stream(), &captured);
    const Owned<cudaGraph_t, cudaGraphDestroy> graph(captured);
    if (!enqueued || status != cudaSuccess) {
        cudaGetLastError(); // Or the next launch would report it.
        return nullptr;
    }
    const std::shared_ptr<CUgraphExec_st> executable = create<Owned<cudaGraphExec_t, cudaGraphExecDestroy>>(
        [&](cudaGraphExec_t* made) { return cudaGraphInstantiate(made, graph.get()); });
    return [executable, &gpu] {
        check(cudaGraphLaunch(executable.get(), gpu.stream()));
        gpu.synchronise();
    };
}

} // namespace breakeven::cuda
