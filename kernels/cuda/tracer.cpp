#include "kernels/cuda/tracer.h"

#include <algorithm>
#include <cstdlib>

#include "engine/measure/sampling.h"
#include "engine/model/text.h"

namespace breakeven::cuda {
namespace {

/// No operand is this long.
constexpr std::size_t marker_bytes = 3;

/// The card's records cannot be had, or are not whole.
class NoRecords : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

template <class Action>
auto with_cupti(const Action& action) try {
    return action();
} catch (const std::runtime_error& error) {
    throw NoRecords(error.what());
}

} // namespace

Tracer::Tracer(cudaStream_t stream) : stream_(stream), marker_(create<DeviceMemory>(cudaMalloc, marker_bytes)) {
    if (const char* asked = std::getenv("BREAKEVEN_PHASE_CLOCK");
        asked != nullptr && plain(asked) == name_of(PhaseClock::events)) {
        why_events_ = "BREAKEVEN_PHASE_CLOCK asks for that";
        return;
    }
    try {
        trace_by_device({}, [] {});
    } catch (const NoRecords& cause) {
        why_events_ = cause.what();
    }
    finish();
}

Trace Tracer::trace(measure::OperandCopies copies, std::size_t spans, const std::function<void()>& prepare,
                    const std::function<void()>& call) {
    if (why_events_.empty()) {
        try {
            prepare();
            return trace_by_device(std::move(copies), call);
        } catch (const NoRecords&) {
            finish(); // This result's `phase_clock` says so.
        }
    }
    prepare();
    timeline_.start(spans);
    const double wall_seconds = seconds_traced(PhaseClock::events, call);
    return {.wall_seconds = wall_seconds, .spans = timeline_.spans()};
}

bool Tracer::uses_other_streams(const std::vector<cudaStream_t>& streams, const std::function<void()>& call) {
    if (!why_events_.empty()) {
        return true;
    }
    try {
        const std::shared_ptr<void> detach(nullptr, [this](void*) { finish(); });
        start_recording(/*with_waits=*/false);
        // CUPTI has its own numbers for streams, which a fill on each shows.
        for (cudaStream_t stream : streams) {
            check(cudaMemsetAsync(marker_.get(), 0, marker_bytes, stream));
        }
        check(cudaDeviceSynchronize());
        const std::vector<measure::Activity> ours = with_cupti([&] { return recorder_->take(); });
        call();
        return std::ranges::any_of(
            with_cupti([&] { return recorder_->take(); }), [&](const measure::Activity& activity) {
                return std::ranges::count(ours, activity.stream, &measure::Activity::stream) == 0;
            });
    } catch (const NoRecords&) {
        return true;
    }
}

double Tracer::seconds_traced(PhaseClock clock, const std::function<void()>& call) {
    tracing_ = clock;
    const std::shared_ptr<void> untrace(nullptr, [this](void*) { tracing_.reset(); });
    return measure::seconds_of(call);
}

void Tracer::start_recording(bool with_waits) {
    with_cupti([&] { recorder_.emplace(attachment_ ? *attachment_ : attachment_.emplace(), with_waits); });
}

/// A few bytes up and down. Their records show where the call begins, and their times what any copy's call costs.
void Tracer::copy_marker() {
    std::array<std::byte, marker_bytes> bytes{};
    in_host_copy(Phase::h2d, [&] {
        check(cudaMemcpyAsync(marker_.get(), bytes.data(), marker_bytes, cudaMemcpyHostToDevice, stream_));
    });
    in_host_copy(Phase::d2h, [&] {
        check(cudaMemcpyAsync(bytes.data(), marker_.get(), marker_bytes, cudaMemcpyDeviceToHost, stream_));
    });
    check(cudaStreamSynchronize(stream_));
}

Trace Tracer::trace_by_device(measure::OperandCopies copies, const std::function<void()>& call) {
    if (!recorder_) {
        start_recording(/*with_waits=*/copies.of_user_code);
    }
    // The first recorded calls set up CUPTI's buffers.
    for (int round = 0; round < 3; ++round) {
        host_calls_.clear();
        seconds_traced(PhaseClock::device, [&] { copy_marker(); });
    }
    const Span marker_upload = host_calls_.front();
    const Span marker_download = host_calls_.back();
    host_calls_.clear();
    const double wall_seconds = seconds_traced(PhaseClock::device, call);

    std::vector<measure::Activity> activities = with_cupti([&] { return recorder_->take(); });
    std::ranges::stable_sort(activities, {}, &measure::Activity::order);
    const auto marker = std::find_if(activities.rbegin(), activities.rend(), [](const measure::Activity& activity) {
        return activity.kind == measure::Activity::Kind::download && activity.bytes == marker_bytes;
    });
    if (marker == activities.rend()) {
        throw NoRecords("CUPTI gave no records");
    }
    for (Span host_call : host_calls_) {
        host_call.end_seconds -= host_call.phase == Phase::h2d ? marker_upload.end_seconds - marker_upload.start_seconds
                                                               : marker_download.end_seconds - marker->end_seconds;
        copies.host_calls.push_back(host_call);
    }
    return measure::trace_of({marker.base(), activities.end()}, copies, wall_seconds);
}

} // namespace breakeven::cuda
