#pragma once

#include <vector>

#include "engine/measure/workload.h"
#include "engine/operations/slicing.h"
#include "kernels/cuda/routine.h"

namespace breakeven::cuda {

/// A region of a host operand, and the device memory that holds it end to end.
struct Copy {
    std::size_t operand = 0;
    std::byte* host = nullptr;
    std::byte* device = nullptr;
    operations::Region region;

    [[nodiscard]] Index bytes() const { return region.run_bytes * region.runs; }
};

/// Copy in, compute, copy out. A case is one stage, or one for each slice when overlapped.
struct Stage {
    std::vector<Copy> uploads;
    Routine routine;
    Buffers on_device;
    std::vector<Copy> downloads;
};

/// Lays a problem out on the device from its operands' roles alone. Only one that has a slicing_axis() may be `sliced`.
std::vector<Stage> make_stages(Context& gpu, const ImplementationRow& implementation, const measure::Workload& workload,
                               bool sliced);

} // namespace breakeven::cuda
