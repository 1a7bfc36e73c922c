#pragma once

#include <memory>

#include "engine/measure/backend.h"
#include "kernels/cuda/monitor.h"
#include "kernels/cuda/routine.h"
#include "kernels/cuda/staging.h"
#include "kernels/cuda/tracer.h"

namespace breakeven::cuda {

/// All that outlives a case.
struct DeviceResources {
    /// `own_processes` is how many of our runners have the card open.
    DeviceResources(Context& context, unsigned own_processes)
        : gpu(context), monitor(gpu.index(), own_processes), staging(gpu), tracer(gpu) {}

    Context& gpu;
    Monitor monitor;
    Staging staging;
    Tracer tracer;
    Stream upload_stream = make_stream();
    Stream download_stream = make_stream();
};

/// The case in its transfer mode. Every mode serves every operation.
std::unique_ptr<measure::PreparedCase> prepare_case(DeviceResources& resources, const ImplementationRow& implementation,
                                                    const Case& to_measure, const measure::Workload& workload);

} // namespace breakeven::cuda
