#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace breakeven::platform {

constexpr std::int64_t round_up(std::int64_t value, std::int64_t unit) {
    return (value + unit - 1) / unit * unit;
}

/// Ordinary, page-aligned memory that grows and is reused. Growing loses the contents.
class HostMemory {
public:
    /// Throws std::bad_alloc.
    std::byte* reserve(std::int64_t bytes);

    [[nodiscard]] std::byte* data() const { return memory_.get(); }
    [[nodiscard]] std::int64_t capacity_bytes() const { return memory_ ? memory_.get_deleter().bytes : 0; }

private:
    struct Unmap {
        std::int64_t bytes;
        void operator()(std::byte* address) const;
    };

    std::unique_ptr<std::byte, Unmap> memory_;
};

} // namespace breakeven::platform
