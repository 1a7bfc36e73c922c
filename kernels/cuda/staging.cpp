#include "kernels/cuda/staging.h"

#include <algorithm>
#include <atomic>
#include <cstring>

#include "engine/measure/parallel.h"
#include "engine/platform/host_memory.h"

namespace breakeven::cuda {
namespace {

constexpr Index buffer_bytes = 2 << 20;
constexpr int most_threads = 16;
static_assert(2 * buffer_bytes * most_threads <= 64 << 20, "The point of staging is to pin little");

/// Below this, waking the threads costs more than they save.
constexpr Index least_staged_bytes = 2 << 20;
constexpr Index least_chunk_bytes = 256 << 10;

} // namespace

/// Hands out a copy piece by piece, so that a slow thread takes fewer.
class Staging::Chunks {
public:
    Chunks(Index bytes, Index threads)
        : bytes_(bytes),
          chunk_bytes_(std::clamp(platform::round_up(bytes / threads / 2, 4096), least_chunk_bytes, buffer_bytes)) {}

    /// Empty when all are taken.
    IndexRange next() {
        const Index first = next_.fetch_add(chunk_bytes_);
        return {first, std::clamp<Index>(bytes_ - first, 0, chunk_bytes_)};
    }

private:
    Index bytes_;
    Index chunk_bytes_;
    std::atomic<Index> next_ = 0;
};

void Staging::reserve_for(Index bytes) {
    if (bytes < least_staged_bytes || !lanes_.empty()) {
        return;
    }
    std::vector<Lane> lanes(std::min(measure::default_threads(), most_threads));
    memory_ = create<PinnedMemory>(cudaHostAlloc, 2 * buffer_bytes * lanes.size(), cudaHostAllocDefault);
    auto* next = static_cast<std::byte*>(memory_.get());
    for (Lane& lane : lanes) {
        for (Buffer& buffer : lane) {
            buffer = {next, make_signal()};
            next += buffer_bytes;
        }
    }
    lanes_ = std::move(lanes);
}

void Staging::upload(Lane& lane, std::byte* device, const std::byte* host, Chunks& chunks) const {
    for (IndexRange chunk = chunks.next(); chunk.count > 0; chunk = chunks.next()) {
        const Buffer& buffer = lane[0];
        check(cudaEventSynchronize(buffer.idle.get()));
        std::memcpy(buffer.memory, host + chunk.first, chunk.count);
        check(cudaMemcpyAsync(device + chunk.first, buffer.memory, chunk.count, cudaMemcpyHostToDevice, gpu_.stream()));
        check(cudaEventRecord(buffer.idle.get(), gpu_.stream()));
        std::swap(lane[0], lane[1]);
    }
}

void Staging::download(Lane& lane, std::byte* host, const std::byte* device, Chunks& chunks) const {
    const auto fetch_into = [&](const Buffer& buffer) {
        const IndexRange chunk = chunks.next();
        if (chunk.count > 0) {
            check(cudaMemcpyAsync(buffer.memory, device + chunk.first, chunk.count, cudaMemcpyDeviceToHost,
                                  gpu_.stream()));
            check(cudaEventRecord(buffer.idle.get(), gpu_.stream()));
        }
        return chunk;
    };
    for (IndexRange chunk = fetch_into(lane[0]); chunk.count > 0; std::swap(lane[0], lane[1])) {
        const IndexRange following = fetch_into(lane[1]);
        check(cudaEventSynchronize(lane[0].idle.get()));
        std::memcpy(host + chunk.first, lane[0].memory, chunk.count);
        chunk = following;
    }
}

void Staging::copy(std::byte* to, const std::byte* from, Index bytes, cudaMemcpyKind direction) {
    if (bytes < least_staged_bytes) {
        check(cudaMemcpyAsync(to, from, bytes, direction, gpu_.stream()));
        return;
    }
    reserve_for(bytes);
    Chunks chunks(bytes, std::ssize(lanes_));
    measure::on_threads(static_cast<int>(lanes_.size()), [&](int thread) {
        check(cudaSetDevice(gpu_.index()));
        if (direction == cudaMemcpyHostToDevice) {
            upload(lanes_[thread], to, from, chunks);
        } else {
            download(lanes_[thread], to, from, chunks);
        }
    });
}

} // namespace breakeven::cuda
