#pragma once

#include "engine/platform/shared_library.h"
#include "kernels/cuda/routine.h"

namespace breakeven::cuda {

/// Starts MAGMA on the current card, and gives a row for each factorisation that the library exports. Throws
/// std::runtime_error with a phrase such as "it has 64-bit integers".
std::vector<ImplementationRow> magma_rows(const platform::SharedLibrary& library);

std::string magma_version(const platform::SharedLibrary& library);

} // namespace breakeven::cuda
