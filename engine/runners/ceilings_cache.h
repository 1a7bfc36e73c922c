#pragma once

#include <filesystem>
#include <optional>

#include "engine/model/ceilings.h"
#include "engine/model/machine.h"

namespace breakeven::runners {

/// One runner's ceilings on disk, under its hardware, its libraries' versions and ours. A cache that is damaged or
/// cannot be written only costs the time to measure again.
class CeilingsCache {
public:
    /// `machine` is from that runner's greeting.
    CeilingsCache(const std::filesystem::path& folder, Device device, const Machine& machine);

    /// Nothing if there are none. Throws std::runtime_error if the file is damaged.
    [[nodiscard]] std::optional<Ceilings> load() const;
    /// Only sound ceilings are kept.
    void store(const Ceilings& ceilings) const;

private:
    Device device_;
    std::filesystem::path file_;
};

} // namespace breakeven::runners
