#include "kernels/cuda/graph.h"

namespace breakeven::cuda {

std::function<void()> graph_of(const Context& gpu, const std::function<void()>& enqueue) {
    using Graph = Owned<cudaGraph_t, cudaGraphDestroy>;
    const auto end_capture = [&](cudaGraph_t* graph) { return cudaStreamEndCapture(gpu.stream(), graph); };
    check(cudaStreamBeginCapture(gpu.stream(), cudaStreamCaptureModeThreadLocal));
    try {
        enqueue();
    } catch (...) {
        create<Graph>(end_capture); // Or the stream would run nothing for the next case.
        throw;
    }
    const auto graph = create<Graph>(end_capture);
    const std::shared_ptr<CUgraphExec_st> executable = create<Owned<cudaGraphExec_t, cudaGraphExecDestroy>>(
        [&](cudaGraphExec_t* made) { return cudaGraphInstantiate(made, graph.get()); });
    return [executable, &gpu] {
        check(cudaGraphLaunch(executable.get(), gpu.stream()));
        gpu.synchronise();
    };
}

} // namespace breakeven::cuda
