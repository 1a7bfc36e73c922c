#pragma once

#include "engine/measure/backend.h"
#include "kernels/cpu/common/blas_library.h"

namespace breakeven::cpu {

/// Offers the rows that the program's files have registered, and the library's routines as `implementation`. Without
/// `measure_ceilings` it has no ceilings.
std::unique_ptr<measure::Backend> make_backend(Machine machine, BlasLibrary library,
                                               Shared<Implementation> implementation,
                                               CpuCeilings (*measure_ceilings)() = nullptr);

} // namespace breakeven::cpu
