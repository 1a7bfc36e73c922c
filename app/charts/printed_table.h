#pragma once

#include "app/charts/colours.h"

class QPainter;
class QRect;

namespace breakeven::charts {

/// Scaled to fill the area.
void paint_table(QPainter& painter, const report::Table& table, const Colours& colours, const QRect& area);

} // namespace breakeven::charts
