#pragma once

#include "engine/remote/via.h"
#include "engine/schedule/engine.h"

namespace breakeven::remote {

/// Has that machine do an engine's jobs. It throws Stopped, or std::runtime_error with a sentence that says what went
/// wrong on either side.
schedule::Executor executor_for(const Via& via);

} // namespace breakeven::remote
