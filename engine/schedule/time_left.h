#pragma once

#include "engine/protocol/events.h"

namespace breakeven::schedule {

/// Turns predictions of the work that remains into progress that moves steadily.
class TimeLeft {
public:
    /// `count` adds up the predicted seconds of all that remains. On a large plan that is slow, so it is done only now
    /// and then.
    explicit TimeLeft(std::function<double()> count);

    void note_case(double predicted_seconds, double actual_seconds);
    protocol::Progress progress(std::string activity);

private:
    std::function<double()> count_;
    double started_seconds_;
    double next_count_seconds_ = 0;
    double remaining_seconds_ = 0;
    double fraction_ = 0;
    // They start equal and above zero, so that the first few cases do not swing the ratio.
    double predicted_seconds_ = 0.5;
    double actual_seconds_ = 0.5;
};

} // namespace breakeven::schedule
