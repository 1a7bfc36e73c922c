#pragma once

#include <vector>

#include "engine/measure/device_activity.h"

namespace breakeven::cuda {

/// While it lives, CUPTI is attached. That adds about 1 µs to each launch even with recording off, so it must not live
/// while samples are timed. A process can have one at a time.
class CuptiAttachment {
public:
    /// Takes over 10 ms. Throws std::runtime_error with a phrase that says why there can be none.
    CuptiAttachment();
    ~CuptiAttachment();
    CuptiAttachment(const CuptiAttachment&) = delete;
    CuptiAttachment& operator=(const CuptiAttachment&) = delete;

private:
    void* subscriber_ = nullptr;
};

/// While it lives, CUPTI records what the card does. It must not outlive the attachment.
class ActivityRecorder {
public:
    /// Throws as CuptiAttachment does.
    ActivityRecorder(const CuptiAttachment& attachment, bool with_waits);
    ~ActivityRecorder();
    ActivityRecorder(const ActivityRecorder&) = delete;
    ActivityRecorder& operator=(const ActivityRecorder&) = delete;

    /// The host's time on the activities' clock.
    [[nodiscard]] double now_seconds() const;
    /// What the card has finished since the last call. Kernels' names last as long as the recorder.
    [[nodiscard]] std::vector<measure::Activity> take() const;

private:
    std::uint64_t origin_nanoseconds_ = 0;
};

} // namespace breakeven::cuda
