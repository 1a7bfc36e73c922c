#include "app/charts/marks.h"
#include "app/charts/fills.h"

#include <QPainter>
#include <algorithm>
#include <cmath>
#include <numbers>

namespace breakeven::charts {
namespace {

void paint_point(QPainter& painter, const Frame& frame, const Colours& colours, const ChartLine& line,
                 const ChartPoint& point) {
    const QColor colour = colours.of(line.colour_role);
    const QPointF centre = frame.pixel(point);
    painter.setPen(point.doubt ? QPen(colour, 1.2) : QPen(Qt::NoPen));
    painter.setBrush(point.doubt ? colours.card : colour);
    if (point.doubt) {
        painter.drawLine(QPointF(centre.x(), frame.pixel_y(std::max(point.doubt->low, frame.y.low))),
                         QPointF(centre.x(), frame.pixel_y(std::min(point.doubt->high, frame.y.high))));
    }
    paint_marker(painter, centre, line.marker, (point.doubt ? 3.4 : 2.8) * (line.points.size() == 1 ? 1.7 : 1));
}

} // namespace

void paint_marker(QPainter& painter, QPointF centre, std::size_t marker, double radius) {
    if (marker == 0) {
        painter.drawEllipse(centre, radius, radius);
        return;
    }
    // Triangles and squares, each in two rotations.
    const int corners = marker % 2 == 1 ? 3 : 4;
    const double turn = (marker - 1) / 2 % 2 == 0 ? 0 : 0.5;
    QPolygonF polygon;
    for (int corner = 0; corner < corners; ++corner) {
        const double angle = 2 * std::numbers::pi * (corner + turn) / corners;
        polygon << centre + 1.45 * radius * QPointF(std::sin(angle), -std::cos(angle));
    }
    painter.drawPolygon(polygon);
}

QRectF bar_slot(const Frame& frame, std::size_t bar) {
    const std::vector<ChartBar>& bars = frame.chart->bars;
    const double centre = frame.pixel_x(bars[bar].x);
    constexpr double widest = 44;
    const auto reach = [&](std::size_t neighbour, std::size_t opposite) {
        // A bar at the end is as wide on its open side as on the other.
        const std::size_t other = neighbour < bars.size() ? neighbour : opposite;
        const double half_gap = other < bars.size() ? std::abs(frame.pixel_x(bars[other].x) - centre) / 2 : widest;
        return std::min(widest, half_gap - std::min(3.0, half_gap / 5));
    };
    return {QPointF(std::max(centre - reach(bar - 1, bar + 1), frame.area.left()), frame.area.top()),
            QPointF(std::min(centre + reach(bar + 1, bar - 1), frame.area.right()), frame.area.bottom())};
}

void paint_bands(QPainter& painter, const Frame& frame, const Colours& colours) {
    for (const ChartBand& band : frame.chart->bands) {
        const QRectF whole(QPointF(frame.pixel_x(band.range.low) - 1, frame.area.top()),
                           QPointF(frame.pixel_x(band.range.high) + 1, frame.area.bottom()));
        painter.fillRect(whole & frame.area, colours.tint(colours.of(band.colour_role)));
    }
}

void paint_ranges(QPainter& painter, const Frame& frame, const Colours& colours) {
    painter.save();
    painter.setClipRect(frame.area);
    painter.setPen(Qt::NoPen);
    for (const ChartLine& line : frame.chart->lines) {
        QPolygonF outline;
        const double half_width = line.points.size() == 1 ? 18 : 0;
        for (const ChartPoint& point : line.points) {
            for (const double offset : point.range ? std::vector{-half_width, half_width} : std::vector<double>{}) {
                outline.append({frame.pixel_x(point.x) + offset, frame.pixel_y(point.range->high)});
                outline.prepend({frame.pixel_x(point.x) + offset, frame.pixel_y(point.range->low)});
            }
        }
        QColor colour = colours.of(line.colour_role);
        colour.setAlphaF(line.prominent ? 0.2F : 0.1F);
        painter.setBrush(colour);
        painter.drawPolygon(outline);
    }
    painter.restore();
}

void paint_bars(QPainter& painter, const Frame& frame, const Colours& colours) {
    for (std::size_t index = 0; index < frame.chart->bars.size(); ++index) {
        const ChartBar& bar = frame.chart->bars[index];
        if (!frame.x.holds(bar.x)) {
            continue;
        }
        const QRectF slot = bar_slot(frame, index);
        double below = 0;
        for (std::size_t part = 0; part < bar.parts.size(); ++part) {
            const QRectF piece(QPointF(slot.left(), frame.pixel_y(below + bar.parts[part])),
                               QPointF(slot.right(), frame.pixel_y(below)));
            paint_fill(painter, piece & frame.area, bar_colours[part], colours);
            below += bar.parts[part];
        }
    }
}

void paint_columns(QPainter& painter, const Frame& frame, const Colours& colours) {
    if (!frame.chart->in_columns()) {
        return;
    }
    const double reach = std::min(frame.area.width() / static_cast<double>(frame.chart->lines.size() + 1) / 4, 12.0);
    // A ratio grows from 1, up or down.
    const double foot = frame.chart->y.unit == Unit::ratio ? frame.pixel_y(1) : frame.area.bottom();
    for (const ChartLine& line : frame.chart->lines) {
        const QPointF head = frame.pixel(line.points.front());
        const QRectF column(head - QPointF(reach, 0), QPointF(head.x() + reach, foot));
        painter.fillRect(column.normalized() & frame.area,
                         colours.tint(colours.of(line.colour_role), line.prominent ? 0.35F : 0.2F));
    }
}

void paint_markers(QPainter& painter, const Frame& frame, const Colours& colours) {
    for (const ChartLine& line : frame.chart->lines) {
        if (!line.prominent && line.points.size() > 1) {
            continue;
        }
        std::optional<QPointF> last;
        for (const ChartPoint& point : line.points) {
            // Where the axis is not about sizes, the points are a formula's, not measurements.
            if (!frame.shows(point) || point.size == 0 || point.range) {
                continue;
            }
            const QPointF centre = frame.pixel(point);
            // Markers that touch show nothing more, and are most of the time of a redraw. On paper, the
            // dashes must show between them.
            if (!point.doubt && last && (centre - *last).manhattanLength() < (colours.paper ? 30 : 8)) {
                continue;
            }
            last = centre;
            paint_point(painter, frame, colours, line, point);
        }
    }
}

} // namespace breakeven::charts
