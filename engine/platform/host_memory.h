#pragma once

#include <cstddef>
#include <memory>

#include "engine/model/problem.h"

namespace breakeven {

constexpr Index round_up(Index value, Index unit) {
    return (value + unit - 1) / unit * unit;
}

/// Ordinary, page-aligned memory that grows and is reused. Growing loses the contents.
class HostMemory {
public:
    /// Throws std::bad_alloc.
    std::byte* reserve(Index bytes);

    [[nodiscard]] std::byte* data() const { return memory_.get(); }
    [[nodiscard]] Index capacity_bytes() const { return memory_ ? memory_.get_deleter().bytes : 0; }

private:
    struct Unmap {
        Index bytes;
        void operator()(std::byte* address) const;
    };

    std::unique_ptr<std::byte, Unmap> memory_;
};

} // namespace breakeven
