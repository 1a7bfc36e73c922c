#pragma once

#include "engine/model/ceilings.h"
#include "engine/model/machine.h"
#include "engine/model/plan.h"
#include "engine/model/result.h"

// What the rest of the program relies on, checked where values come in: from a person, a file or a runner.
namespace breakeven::recording {

/// Throws FieldError, which names the field at fault.
void require_valid(const Plan& plan);

// These throw std::invalid_argument.
void require_valid(const ScalarType& type);
void require_valid(const Operation& operation);
void require_valid(const Implementation& implementation);
/// Gives a result without counts those of its operation.
void complete_and_validate(Result& result);
void require_valid(const Machine& machine);
void require_valid(const Ceilings& ceilings);

} // namespace breakeven::recording
