#pragma once

#include "engine/platform/folders.h"
#include "engine/protocol/events.h"

namespace breakeven::remote {

/// Does one job for a Breakeven on another machine: reads its order from one descriptor, and writes its events to the
/// other. It stops when either is closed, which is how it learns of Stop, a lost connection and a killed client
/// alike. SIGPIPE must be ignored. Throws std::runtime_error or std::invalid_argument if no valid order comes.
protocol::Ending serve_client(int input, int output, const platform::Folders& folders = {});

} // namespace breakeven::remote
