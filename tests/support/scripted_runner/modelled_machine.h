#pragma once

#include "engine/protocol/runner_messages.h"
#include "tests/support/script.h"

namespace breakeven::test {

/// The answers of one runner on invented hardware. The same request always gets the same answer.
class ModelledMachine {
public:
    /// An `extra` one has only gemm, by a library that is not built in.
    ModelledMachine(Hardware hardware, Device device, int gpu_index, bool extra);

    [[nodiscard]] protocol::Greeting greeting() const;
    [[nodiscard]] protocol::Offers offers(const Problem& problem) const;
    [[nodiscard]] Ceilings ceilings() const;
    [[nodiscard]] Result measure(const Case& to_measure, double slowness) const;

private:
    [[nodiscard]] double cpu_seconds(const Case& to_measure) const;
    [[nodiscard]] Trace gpu_trace(const Case& to_measure) const;

    Hardware hardware_;
    Device device_;
    int gpu_index_;
    bool extra_;
    Machine machine_;
    CpuCeilings cpu_;
    GpuCeilings gpu_;
};

} // namespace breakeven::test
