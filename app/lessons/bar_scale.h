#pragma once

#include <vector>

#include "engine/lessons/answer.h"

namespace breakeven::slides {

/// How long each bar is: from zero, unless the small ones would then have no length at all.
class BarScale {
public:
    explicit BarScale(const std::vector<lessons::LessonBar>& bars);

    [[nodiscard]] bool logarithmic() const { return foot_ > 0; }
    /// From 0 to 1.
    [[nodiscard]] double length_of(double value) const;
    /// The lengths at which the value has grown tenfold again. Empty on a linear scale.
    [[nodiscard]] std::vector<double> decades() const;

private:
    double foot_ = 0;
    double top_ = 0;
};

} // namespace breakeven::slides
