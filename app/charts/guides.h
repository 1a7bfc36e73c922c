#pragma once

#include "app/charts/colours.h"
#include "app/charts/frame.h"

class QPainter;

namespace breakeven::charts {

/// Each with its label along it, wherever that crosses the fewest lines.
void paint_guides(QPainter& painter, const Frame& frame, const Colours& colours);

} // namespace breakeven::charts
