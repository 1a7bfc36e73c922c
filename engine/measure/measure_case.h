#pragma once

#include "engine/measure/backend.h"

namespace breakeven::measure {

/// Admits, prepares, samples and checks one case. Whatever goes wrong becomes the result's status.
Result measure_case(Backend& backend, Workload& workload, const Case& to_measure, const Budget& budget);

} // namespace breakeven::measure
