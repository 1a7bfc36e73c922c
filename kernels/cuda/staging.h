#pragma once

#include <vector>

#include "kernels/cuda/context.h"

namespace breakeven::cuda {

/// Copies between ordinary host memory and the device. The driver does that through a pinned buffer on one thread,
/// whose memcpy is the limit; this does the same on many.
///
/// The threads share the filling or emptying of each buffer in a ring. So the link gets few, long copies, and the ring
/// is still small enough to stay in the CPU's cache.
class Staging {
public:
    explicit Staging(const Context& gpu) : gpu_(gpu) {}

    /// On the Context's stream. Like a plain copy, returns once the host's memory has been read or written.
    void copy(std::byte* to, const std::byte* from, Index bytes, cudaMemcpyKind direction);

    /// Pins the buffers, once, if a copy of `bytes` needs them. That takes tens of milliseconds.
    void reserve_for(Index bytes);

private:
    const Context& gpu_;
    PinnedMemory memory_;
    /// For each buffer: the link is done with it.
    std::vector<Event> idle_;
};

} // namespace breakeven::cuda
