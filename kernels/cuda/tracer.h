#pragma once

#include <functional>
#include <optional>

#include "kernels/cuda/check.h"
#include "kernels/cuda/cupti.h"
#include "kernels/cuda/timeline.h"

namespace breakeven::cuda {

/// Times the phases of a call: by the card's own clock where CUPTI can be had, and else by events.
class Tracer {
public:
    explicit Tracer(cudaStream_t stream);

    /// A phrase. Empty if the card's clock is used.
    [[nodiscard]] const std::string& why_events() const { return why_events_; }

    /// `call` runs one call through to synchronisation, with at most `spans` uses of in_phase(). It may be made
    /// twice, and `prepare` comes before each.
    Trace trace(measure::OperandCopies copies, std::size_t spans, const std::function<void()>& prepare,
                const std::function<void()>& call);
    /// Makes the call, and says whether the card did any of its work outside those streams. True if it cannot tell.
    bool uses_other_streams(const std::vector<cudaStream_t>& streams, const std::function<void()>& call);

    [[nodiscard]] bool is_attached() const { return attachment_.has_value(); }
    /// Stops recording, and leaves CUPTI attached for the next trace.
    void pause() { recorder_.reset(); }
    /// Detaches CUPTI, as must be done before samples are timed.
    void finish() {
        pause();
        attachment_.reset();
    }

    /// Around what `enqueue` puts on `stream`, as for Timeline::record().
    template <class Enqueue>
    void in_phase(Phase phase, cudaStream_t stream, bool follows, const Enqueue& enqueue) {
        tracing_ == PhaseClock::events ? timeline_.record(phase, stream, follows, enqueue) : enqueue();
    }

    /// Around one copy from or to ordinary memory.
    template <class Copy>
    void in_host_copy(Phase phase, const Copy& copy) {
        const double start_seconds = tracing_ == PhaseClock::device ? recorder_->now_seconds() : 0;
        copy();
        if (tracing_ == PhaseClock::device) {
            host_calls_.push_back({phase, start_seconds, recorder_->now_seconds()});
        }
    }

private:
    Trace trace_by_device(measure::OperandCopies copies, const std::function<void()>& call);
    double seconds_traced(PhaseClock clock, const std::function<void()>& call);
    void start_recording(bool with_waits);
    void copy_marker();

    cudaStream_t stream_;
    DeviceMemory marker_;
    std::string why_events_;
    std::optional<CuptiAttachment> attachment_;
    std::optional<ActivityRecorder> recorder_;
    Timeline timeline_;
    std::optional<PhaseClock> tracing_;
    std::vector<Span> host_calls_;
};

} // namespace breakeven::cuda
