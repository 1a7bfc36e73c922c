#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "engine/measure/workload.h"
#include "engine/model/units.h"
#include "engine/protocol/runner_messages.h"

// What a runner supplies. The rules of measuring are in measure_case(), the same for every device.
namespace breakeven::measure {

/// The case cannot run here, for a reason that is nobody's fault: it is too large, or not offered.
class Skip : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A user's code has failed. The message names the file, and its line where there is one.
class CodeError : public std::runtime_error {
public:
    explicit CodeError(const std::string& message, std::optional<int> line = {})
        : std::runtime_error(message), line_(line) {}

    /// Of the file that was loaded.
    [[nodiscard]] std::optional<int> line() const { return line_; }

private:
    std::optional<int> line_;
};

/// A user's file cannot be loaded.
class CannotLoad : public CodeError {
public:
    using CodeError::CodeError;
};

/// One case, with its memory, handles and workspace in place.
class PreparedCase {
public:
    virtual ~PreparedCase() = default;

    [[nodiscard]] virtual std::string routine() const = 0;
    /// Whether the routine is called once for each member of a batch.
    [[nodiscard]] virtual bool looped() const { return false; }
    /// More than 1 where a call may be too short for the clock.
    [[nodiscard]] virtual Index most_calls_per_sample() const { return 1; }

    /// Before the first call: lets a library try out its ways of doing the work, and keep the fastest.
    virtual void measure_plan() {}
    /// Outside the clock: makes sure that an output left by an earlier call cannot pass for the next one's.
    virtual void poison() = 0;
    /// Outside the clock: restores the inputs of the next `calls` calls, and empties the caches if asked to.
    virtual void prepare(Index calls) = 0;
    /// What is timed: `calls` calls, through to synchronisation.
    virtual void run(Index calls) = 0;
    /// Outside the clock: brings the outputs into the workload. Throws if the library reported a failure.
    virtual void collect() {}

    /// After collect().
    virtual operations::Accuracy accuracy(const Workload& workload) { return workload.check(); }

    /// Adds what only the case knows to an `ok` result.
    virtual void annotate(Result& /*result*/) const {}

    /// One call with its phases timed; empty on a device without phases.
    virtual std::optional<Trace> trace() { return std::nullopt; }
    /// Whether the last case has left its tracer attached, which is slow to attach and slows every call.
    [[nodiscard]] virtual bool has_tracer_attached() const { return false; }
    virtual void detach_tracer() {}
    /// Whether run() can queue many calls behind one synchronisation.
    [[nodiscard]] virtual bool queues() const { return false; }
    /// What replays `calls` calls as one graph, through to synchronisation; null where they cannot be captured.
    virtual std::function<void()> capture_graph(Index /*calls*/) { return nullptr; }
    /// The time until one call returns, not waiting for the device; empty where that is the whole call.
    virtual std::optional<double> seconds_until_return() { return std::nullopt; }
    /// Asked straight after sampling, while the device is still under load.
    virtual std::vector<Disturbance> disturbances() { return {}; }
};

class Backend {
public:
    virtual ~Backend() = default;

    virtual protocol::Greeting greeting() = 0;
    virtual protocol::Offers offers(const Problem& problem) = 0;
    virtual Ceilings ceilings() = 0;

    /// Throws Skip if the case cannot run. Nothing is allocated yet; `host_bytes` could be.
    virtual void admit(const Case& to_measure, double host_bytes) = 0;
    /// Makes the inputs.
    virtual void load(const Case& to_measure, Workload& workload) { workload.load(to_measure.problem()); }

    virtual std::unique_ptr<PreparedCase> prepare(const Case& to_measure, const Workload& workload) = 0;
    /// The case by another routine of the same library, for when the usual one's result is wrong. Null without one.
    virtual std::unique_ptr<PreparedCase> prepare_fallback(const Case& /*to_measure*/, const Workload& /*workload*/) {
        return nullptr;
    }
    /// Says how many of our runners have the card open.
    virtual void share_card(int /*runners*/) {}

    /// Gives back what is kept between cases, such as memory.
    virtual void release() {}
    /// False without a device, and after a fault that only a new process clears.
    virtual bool usable() { return true; }
};

/// Throws Skip, with both figures, unless what a case needs of some `memory` is available.
inline void require_memory(double needed_bytes, double available_bytes, std::string_view memory) {
    if (needed_bytes > available_bytes) {
        throw Skip("needs " + format_bytes(needed_bytes) + " of " + std::string(memory) + " memory, and " +
                   format_bytes(available_bytes) + " can be spared");
    }
}

} // namespace breakeven::measure
