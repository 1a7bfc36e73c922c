#pragma once

#include <QString>

#include "app/charts/colours.h"
#include "app/charts/frame.h"

class QFontMetrics;
class QPainter;

namespace breakeven::charts {

/// Without control characters, which XML forbids even when escaped.
QString printable(const std::string& text);

/// So that no line ends between a number and its unit, or within "n = 16".
QString with_units_tied(QString text);

/// Moves the positions, which are in order, as little as keeps them `gap` apart and within the range.
std::vector<double> spread_apart(std::vector<double> positions, double gap, AxisRange within);

/// The room that the names at the lines' ends need to the right of the axes.
int line_labels_width(const Chart& chart);
/// The room that the title and the labels of bands and bars need above the axes.
int heading_height(const Chart& chart);

/// The title, or its brief form, cut short only if neither fits in `room` pixels.
QString fitting_title(const Chart& chart, const QFontMetrics& metrics, int room);

/// The title, each line's name at its end, and the labels of bands and bars.
void paint_labels(QPainter& painter, const Frame& frame, const Colours& colours, const QRectF& outer);

/// Lays out the key to the line styles from the area's top left, paints it if there is a painter, and returns its
/// height.
int paint_variant_key(QPainter* painter, const Figure& figure, const Colours& colours, const QRectF& area);

} // namespace breakeven::charts
