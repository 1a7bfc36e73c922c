#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/model/case.h"

namespace breakeven::inline model {

/// A median and its 95% interval.
struct Estimate {
    double median = 0;
    double low = 0;
    double high = 0;

    bool operator==(const Estimate&) const = default;
};

enum class Phase { h2d, kernel, d2h };
constexpr auto names_for(Phase) {
    return name_list("h2d", "kernel", "d2h");
}

/// A time during which one lane of the GPU was busy, counted from the start of the first span.
struct Span {
    Phase phase = Phase::kernel;
    double start_seconds = 0;
    double end_seconds = 0;

    bool operator==(const Span&) const = default;
};

/// One GPU sample with events between its phases. An overlapped one has spans for every slice.
struct Trace {
    double wall_seconds = 0;
    std::vector<Span> spans;

    [[nodiscard]] double busy_seconds(Phase phase) const {
        double seconds = 0;
        for (const Span& span : spans) {
            seconds += span.phase == phase ? span.end_seconds - span.start_seconds : 0;
        }
        return seconds;
    }
    /// What the phases leave of the wall time: launching and waiting. Negative by what overlap hid.
    [[nodiscard]] double overhead_seconds() const {
        return wall_seconds - (busy_seconds(Phase::h2d) + busy_seconds(Phase::kernel) + busy_seconds(Phase::d2h));
    }
    bool operator==(const Trace&) const = default;
};

/// Something seen while measuring that may have changed the time.
enum class Disturbance { cpu_load, gpu_load, throttling, degraded_link, shared_core };
constexpr auto names_for(Disturbance) {
    return name_list("cpu_load", "gpu_load", "throttling", "degraded_link", "shared_core");
}

/// About how many times as long one thread takes while other work runs on its sibling hyperthread.
inline constexpr double shared_core_slowness = 1.5;

/// Where a result's figures come from.
enum class Origin { measured, modelled };

constexpr auto names_for(Origin) {
    return name_list("measured", "modelled");
}

/// What became of a case. Only an `ok` result has times; every other has a message.
struct Result {
    Case measured;
    Status status = Status::ok;
    std::string message;
    std::string routine;
    /// Host wall time of one call, for each bare sample, in the order taken.
    std::vector<double> sample_seconds;
    /// Of `sample_seconds`. Verdicts use this time alone.
    Estimate total_seconds;
    std::optional<Trace> trace;
    /// The time of one of many resident calls behind one synchronisation.
    std::optional<double> queued_seconds;
    /// Until a resident call returns, with the GPU still at work: what a timer without synchronisation shows.
    std::optional<double> returned_seconds;
    std::optional<double> first_call_seconds;
    /// Relative to the size of the exact result. Absent when not finite.
    std::optional<double> error;
    /// What making the inputs and checking the output took, outside every clock above.
    double checking_seconds = 0;
    std::vector<Disturbance> disturbances;
    /// The routine was called once for each member of a batch.
    bool looped = false;
    Work work;
    Origin origin = Origin::measured;

    [[nodiscard]] bool ok() const { return status == Status::ok; }
    [[nodiscard]] bool had(Disturbance disturbance) const { return std::ranges::count(disturbances, disturbance) > 0; }
    bool operator==(const Result&) const = default;
};

} // namespace breakeven::inline model
