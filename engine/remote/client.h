#pragma once

#include <stop_token>

#include "engine/protocol/remote_messages.h"

namespace breakeven {

/// Has another machine do the job, and gives the listener every event but Finished. Throws Stopped, or
/// std::runtime_error with a sentence that says what went wrong on either side.
void run_job_via(const Via& via, const JobRequest& job_request, const Listener& listener, const std::stop_token& stop);

} // namespace breakeven
