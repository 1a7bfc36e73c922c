#pragma once

#include <array>
#include <vector>

#include "kernels/cuda/context.h"

namespace breakeven::cuda {

/// Copies between ordinary host memory and the device. The driver does that through a pinned buffer on one thread,
/// whose memcpy is the limit; this does the same on many.
class Staging {
public:
    explicit Staging(const Context& gpu) : gpu_(gpu) {}

    /// On the Context's stream. Like a plain copy, returns once the host's memory has been read or written.
    void copy(std::byte* to, const std::byte* from, Index bytes, cudaMemcpyKind direction);

    /// Pins the buffers, once, if a copy of `bytes` needs them. That takes tens of milliseconds.
    void reserve_for(Index bytes);

private:
    struct Buffer {
        std::byte* memory = nullptr;
        /// The link is done with it.
        Event idle;
    };
    /// One thread's two buffers: it works on one while the link has the other.
    using Lane = std::array<Buffer, 2>;
    class Chunks;

    void upload(Lane& lane, std::byte* device, const std::byte* host, Chunks& chunks) const;
    void download(Lane& lane, std::byte* host, const std::byte* device, Chunks& chunks) const;

    const Context& gpu_;
    PinnedMemory memory_;
    std::vector<Lane> lanes_;
};

} // namespace breakeven::cuda
