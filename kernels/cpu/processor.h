#pragma once

#include "engine/measure/backend.h"

namespace breakeven::cpu {

/// Eigen, OpenBLAS and our own routines. It describes the processor, and measures its ceilings.
std::unique_ptr<measure::Backend> make_builtin_backend();

} // namespace breakeven::cpu
