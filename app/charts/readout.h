#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/charts/colours.h"
#include "app/charts/frame.h"

class QPainter;

namespace breakeven::charts {

/// The values under the pointer.
struct Readout {
    struct Row {
        std::optional<ColourRole> colour_role;
        std::string label;
        std::string value;
    };

    Pick pick;
    QPointF anchor;
    std::string heading;
    std::vector<Row> rows;
};

/// Of the bar or point nearest to the pointer, with the other lines of its series at the same size.
std::optional<Readout> readout_at(const Frame& frame, const std::vector<VariantKey>& variants, QPointF pointer);

void paint_readout(QPainter& painter, const Readout& readout, const Colours& colours, const QRectF& within);
void paint_selection(QPainter& painter, const Frame& frame, const Colours& colours, const Pick& selected);

} // namespace breakeven::charts
