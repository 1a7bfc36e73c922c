#include "kernels/cuda/staging.h"

#include <emmintrin.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <thread>

#include "engine/measure/parallel.h"
#include "engine/platform/host_memory.h"

namespace breakeven::cuda {
namespace {

constexpr Index buffers = 4;
constexpr Index buffer_bytes = 8 << 20;
/// These fill a link of PCIe 5.0. More would take the last cores, and a thread that loses its core holds up the ring.
constexpr int most_threads = 12;

/// Below this, waking the threads costs more than they save.
constexpr Index least_staged_bytes = 2 << 20;
/// What a thread takes at a time, so that a slow one takes less.
constexpr Index piece_bytes = 256 << 10;
/// A result of this size would not stay in the cache, and on its way would push the ring out.
constexpr Index least_streamed_bytes = 32 << 20;

/// A memcpy that neither reads the target first nor leaves it in the cache.
void stream_to_memory(std::byte* to, const std::byte* from, Index bytes) {
    constexpr Index step = sizeof(__m128i);
    Index done = std::min(bytes, static_cast<Index>(-reinterpret_cast<std::uintptr_t>(to) % step));
    std::memcpy(to, from, done);
    for (; done + step <= bytes; done += step) {
        _mm_stream_si128(reinterpret_cast<__m128i*>(to + done),
                         _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + done)));
    }
    std::memcpy(to + done, from + done, bytes - done);
    _mm_sfence();
}

/// One copy on its way through the ring. It is cut into blocks, which take the buffers in turn, and those into pieces.
class RingCopy {
public:
    RingCopy(std::byte* to, const std::byte* from, Index bytes, bool up, std::byte* ring, std::span<const Event> idle,
             cudaStream_t stream)
        : to_(to),
          from_(from),
          bytes_(bytes),
          // A short copy has smaller blocks, so that the link starts early.
          block_bytes_(std::min(platform::round_up(bytes / 8, piece_bytes), buffer_bytes)),
          up_(up),
          ring_(ring),
          idle_(idle),
          stream_(stream) {
        for (Index block = 0; block < buffers; ++block) {
            pass_on(block - buffers);
        }
    }

    /// Each thread calls this.
    void work() try {
        for (Index first = next_.fetch_add(piece_bytes); first < bytes_; first = next_.fetch_add(piece_bytes)) {
            const Index block = first / block_bytes_;
            if (!await(block)) {
                return;
            }
            const Index count = std::min(piece_bytes, bytes_ - first);
            std::byte* staged = buffer_of(block) + first % block_bytes_;
            if (up_) {
                std::memcpy(staged, from_ + first, count);
            } else if (bytes_ >= least_streamed_bytes) {
                stream_to_memory(to_ + first, staged, count);
            } else {
                std::memcpy(to_ + first, staged, count);
            }
            // NOLINTNEXTLINE(bugprone-assignment-in-if-condition): one atomic step tells which thread ends the block.
            if ((state_of(block).done_bytes += count) == bytes_of(block)) {
                pass_on(block);
            }
        }
    } catch (...) {
        failed_ = true;
        throw;
    }

private:
    /// Each block passes through these, and the next block in its buffer after it.
    struct alignas(64) BufferState {
        /// The block whose pieces may be copied once the buffer's event has come.
        std::atomic<Index> queued = -1;
        /// A thread is waiting for that event. Only one does, since the driver would make the others queue for it.
        std::atomic<Index> awaited = -1;
        std::atomic<Index> ready = -1;
        std::atomic<Index> done_bytes = 0;
    };

    static Index slot_of(Index block) { return (block + buffers) % buffers; }
    BufferState& state_of(Index block) { return states_.at(slot_of(block)); }
    [[nodiscard]] std::byte* buffer_of(Index block) const { return ring_ + slot_of(block) * buffer_bytes; }
    [[nodiscard]] Index bytes_of(Index block) const {
        return block < 0 ? 0 : std::clamp<Index>(bytes_ - block * block_bytes_, 0, block_bytes_);
    }

    /// The host is done with the block, so the link gets its buffer: to send that block, or to fetch the next one.
    void pass_on(Index block) {
        const Index on_link = up_ ? block : block + buffers;
        if (const Index count = bytes_of(on_link); count > 0) {
            const Index first = on_link * block_bytes_;
            check(up_ ? cudaMemcpyAsync(to_ + first, buffer_of(block), count, cudaMemcpyHostToDevice, stream_)
                      : cudaMemcpyAsync(buffer_of(block), from_ + first, count, cudaMemcpyDeviceToHost, stream_));
            check(cudaEventRecord(idle_[slot_of(block)].get(), stream_));
        }
        state_of(block).done_bytes = 0;
        state_of(block).queued = block + buffers;
    }

    /// Until the host may use the block's buffer. False if another thread has failed.
    bool await(Index block) {
        BufferState& state = state_of(block);
        while (state.ready != block && !failed_) {
            if (state.queued == block && state.awaited.exchange(block) != block) {
                check(cudaEventSynchronize(idle_[slot_of(block)].get()));
                state.ready = block;
            } else {
                std::this_thread::yield();
            }
        }
        return !failed_;
    }

    std::array<BufferState, buffers> states_;
    std::byte* to_;
    const std::byte* from_;
    Index bytes_;
    Index block_bytes_;
    bool up_;
    std::byte* ring_;
    std::span<const Event> idle_;
    cudaStream_t stream_;
    std::atomic<Index> next_ = 0;
    std::atomic<bool> failed_ = false;
};

} // namespace

void Staging::reserve_for(Index bytes) {
    if (bytes < least_staged_bytes || !idle_.empty()) {
        return;
    }
    memory_ = create<PinnedMemory>(cudaHostAlloc, buffers * buffer_bytes, cudaHostAllocDefault);
    std::vector<Event> idle(buffers);
    std::ranges::generate(idle, make_signal);
    idle_ = std::move(idle);
}

void Staging::copy(std::byte* to, const std::byte* from, Index bytes, cudaMemcpyKind direction) {
    if (bytes < least_staged_bytes) {
        check(cudaMemcpyAsync(to, from, bytes, direction, gpu_.stream()));
        return;
    }
    reserve_for(bytes);
    RingCopy ring(to, from, bytes, direction == cudaMemcpyHostToDevice, static_cast<std::byte*>(memory_.get()), idle_,
                  gpu_.stream());
    measure::on_threads(std::min(measure::default_threads(), most_threads), [&](int /*thread*/) {
        check(cudaSetDevice(gpu_.index()));
        ring.work();
    });
}

} // namespace breakeven::cuda
