#pragma once

#include "engine/analysis/verdict.h"

namespace breakeven::report {

/// What a verdict on this operation or type leaves out: a cheaper operation, planning, slow lengths, a faster library.
std::string operation_notes(const analysis::Curves& curves, const analysis::Verdict& verdict);

} // namespace breakeven::report
