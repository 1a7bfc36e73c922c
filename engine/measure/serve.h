#pragma once

#include <functional>
#include <memory>

#include "engine/measure/backend.h"

namespace breakeven::measure {

/// A runner's whole life: greets on standard output, then answers requests until standard input ends. Returns the exit
/// status. If `make_backend` throws Skip, it greets with nothing to run and that reason.
int serve(const std::function<std::unique_ptr<Backend>()>& make_backend);

} // namespace breakeven::measure
