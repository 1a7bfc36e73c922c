#pragma once

#include <cstdlib>
#include <memory>

#include "engine/measure/workload.h"

namespace breakeven::measure {

/// Host memory for one call's result, taken from the C library's allocator as a program's would be.
class FreshOutputs {
public:
    explicit FreshOutputs(const Workload& workload) : workload_(workload) {}
    ~FreshOutputs() { poison(); }
    FreshOutputs(const FreshOutputs&) = delete;
    FreshOutputs& operator=(const FreshOutputs&) = delete;

    /// Returns the buffers with a new address for each output, in place of the last call's.
    operations::Buffers allocate(operations::Buffers buffers);
    /// Copies into them the operands that are inputs too, since a routine that returns a new result leaves those whole.
    void copy_inputs(const operations::Buffers& from, int threads) const;

    // These belong outside the clock.
    void release() { outputs_ = {}; }
    /// The allocator may give the same memory to the next call, which must not find a right result in it.
    void poison() const;
    /// Puts the result where the checker reads it.
    void collect() const;

private:
    struct Free {
        void operator()(std::byte* address) const { std::free(address); }
    };

    const Workload& workload_;
    std::array<std::unique_ptr<std::byte, Free>, operations::Buffers::capacity> outputs_;
};

} // namespace breakeven::measure
