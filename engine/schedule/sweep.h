#pragma once

#include "engine/protocol/events.h"
#include "engine/runners/runner_pool.h"

namespace breakeven::schedule {

/// Measures a plan, giving the listener each Result, and Progress and Warnings between. Throws what the runners throw.
void sweep(const Plan& plan, const protocol::Survey& survey, runners::RunnerPool& runners,
           const protocol::Listener& listener, const std::stop_token& stop);

} // namespace breakeven::schedule
