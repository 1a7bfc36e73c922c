#pragma once

#include <set>

#include "engine/model/result.h"

namespace breakeven::inline model {

/// Reasons not to trust a time.
struct Doubt {
    bool wide_scatter = false;
    std::set<Disturbance> disturbances;

    [[nodiscard]] bool any() const { return wide_scatter || !disturbances.empty(); }
    void add(const Doubt& other) {
        wide_scatter = wide_scatter || other.wide_scatter;
        disturbances.insert(other.disturbances.begin(), other.disturbances.end());
    }
    bool operator==(const Doubt&) const = default;
};

/// Half the width of the median's 95% interval, over the median.
double spread_of(const Result& result);

Doubt doubt_of(const Result& result);

} // namespace breakeven::inline model
