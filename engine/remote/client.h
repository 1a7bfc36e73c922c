#pragma once

#include <stop_token>

#include "engine/protocol/remote_messages.h"

namespace breakeven {

/// Has another machine do the job, and gives the listener every event but Finished. Throws Stopped, or
/// std::runtime_error with a sentence that says what went wrong on either side.
void carry_out_via(const Via& via, const Order& order, const Listener& listener, const std::stop_token& stop);

} // namespace breakeven
