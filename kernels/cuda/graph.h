#pragma once

#include <functional>

#include "kernels/cuda/context.h"

namespace breakeven::cuda {

/// Captures what `enqueue` puts on the context's stream. The result replays that as a CUDA graph, and waits for it.
/// Null if the calls cannot be captured.
std::function<void()> graph_of(const Context& gpu, const std::function<void()>& enqueue);

} // namespace breakeven::cuda
