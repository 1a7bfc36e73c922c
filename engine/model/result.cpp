#include "engine/model/result.h"

#include <algorithm>

namespace breakeven::inline model {

double Trace::busy_seconds(Phase phase) const {
    double seconds = 0;
    for (const Span& span : spans) {
        if (span.phase == phase) {
            seconds += span.end_seconds - span.start_seconds;
        }
    }
    return seconds;
}

double Trace::overhead_seconds() const {
    return wall_seconds - (busy_seconds(Phase::h2d) + busy_seconds(Phase::kernel) + busy_seconds(Phase::d2h));
}

bool Result::had(Disturbance disturbance) const {
    return std::ranges::find(disturbances, disturbance) != disturbances.end();
}

} // namespace breakeven::inline model
