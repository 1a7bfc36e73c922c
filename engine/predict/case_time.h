#pragma once

#include "engine/model/case.h"
#include "engine/model/ceilings.h"

// Rough times, for planning only: what to skip, and how long a run will take. They never enter a result.
namespace breakeven {

/// A routine that destroys its input is a factorisation: a chain of dependent steps, far from every roof.
bool is_factorisation(const Problem& problem);

/// `known`, with a modest laptop's figures for any that are missing.
Ceilings with_assumed_ceilings(const Ceilings& known, int cpu_threads);

/// One call, from complete ceilings and the share of them that such a routine usually reaches.
double modelled_call_seconds(const Case& to_measure, const Ceilings& complete);

/// The copies within that call.
double modelled_copy_seconds(const Case& to_measure, const Ceilings& complete);

/// The calls that a case needs, however small its budget.
double least_case_seconds(const Case& to_measure, double call_seconds);

/// The whole case, with making its inputs, warming up and checking.
double usual_case_seconds(const Case& to_measure, double call_seconds, const Budget& budget);

} // namespace breakeven
