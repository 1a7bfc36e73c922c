#pragma once

#include <functional>
#include <set>

// These wait without limit, so that a loaded machine cannot fail a test. What never happens ends in CTest's timeout.
namespace breakeven::test {

void wait_until(const std::function<bool()>& done);

/// A process that nobody has reaped yet counts as ended: a container may have no init to do that.
void wait_until_ended(const std::set<int>& process_ids);

} // namespace breakeven::test
