#include "kernels/cuda/timeline.h"

#include <cmath>

namespace breakeven::cuda {

void Timeline::start(std::size_t spans) {
    while (events_.size() < 2 * spans) {
        events_.push_back(create<Event>(cudaEventCreateWithFlags, cudaEventDefault));
    }
    events_used_ = 0;
    brackets_.clear();
    brackets_.reserve(spans);
}

cudaEvent_t Timeline::mark(cudaStream_t stream) {
    cudaEvent_t event = events_.at(events_used_++).get();
    check(cudaEventRecord(event, stream));
    return event;
}

std::vector<Span> Timeline::spans() const {
    const auto seconds_at = [&](cudaEvent_t event) {
        float milliseconds = 0;
        check(cudaEventElapsedTime(&milliseconds, brackets_.front().begin, event));
        return std::round(milliseconds * 1e6) / 1e9;
    };
    std::vector<Span> spans;
    spans.reserve(brackets_.size());
    for (const Bracket& bracket : brackets_) {
        spans.push_back({bracket.phase, seconds_at(bracket.begin), seconds_at(bracket.end)});
    }
    return spans;
}

} // namespace breakeven::cuda
