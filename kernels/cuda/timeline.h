#pragma once

#include <vector>

#include "engine/model/result.h"
#include "kernels/cuda/check.h"

namespace breakeven::cuda {

/// Turns timing events around each phase into spans. The events are kept for the next trace.
class Timeline {
public:
    /// Makes the events for so many spans, which must not happen while the clock runs.
    void start(std::size_t spans);

    /// Brackets what `enqueue` puts on `stream`. A span that `follows` the last one on the same stream shares its
    /// event.
    template <class Enqueue>
    void record(Phase phase, cudaStream_t stream, bool follows, const Enqueue& enqueue) {
        cudaEvent_t begin = follows && !brackets_.empty() ? brackets_.back().end : mark(stream);
        enqueue();
        brackets_.push_back({phase, begin, mark(stream)});
    }

    /// After synchronisation.
    [[nodiscard]] std::vector<Span> spans() const;

private:
    struct Bracket {
        Phase phase;
        cudaEvent_t begin;
        cudaEvent_t end;
    };

    cudaEvent_t mark(cudaStream_t stream);

    std::vector<Event> events_;
    std::size_t events_used_ = 0;
    std::vector<Bracket> brackets_;
};

} // namespace breakeven::cuda
