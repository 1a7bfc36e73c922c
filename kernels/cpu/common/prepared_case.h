#pragma once

#include <memory>

#include "engine/measure/backend.h"
#include "engine/measure/shared_core.h"
#include "kernels/cpu/common/blas_library.h"
#include "kernels/cpu/common/routine.h"

namespace breakeven::cpu {

/// Whether the implementation can use more than one thread on the problem.
bool is_threaded(const ImplementationRow& implementation, const Problem& problem);

std::unique_ptr<measure::PreparedCase> prepare_case(const ImplementationRow& implementation, const Case& to_measure,
                                                    const measure::Workload& workload, const BlasLibrary& library,
                                                    measure::SharedCoreDetector& detector);

} // namespace breakeven::cpu
