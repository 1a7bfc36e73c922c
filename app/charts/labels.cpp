#include "app/charts/labels.h"

#include <QPainter>
#include <QRegularExpression>
#include <algorithm>
#include <cmath>
#include <ranges>

#include "app/charts/guides.h"
#include "app/charts/marks.h"
#include "engine/report/text/escape.h"

namespace breakeven::charts {
namespace {

constexpr int row_height = 16;
constexpr int title_height = 26;
constexpr int widest_label = 240;
constexpr int label_gap = 12;

QFont label_font() {
    return font_of(12, QFont::DemiBold);
}

/// Plain Eigen is often left out at large sizes. In the margin, its name would then stand at a time that it never had.
bool is_named_at_its_end(const Frame& frame, const ChartLine& line) {
    const auto goes_further = [&](const ChartLine& other) {
        return !other.points.empty() && other.points.back().x > line.points.back().x;
    };
    return line.colour_role == ColourRole::cpu_reference && !frame.chart->in_columns() &&
           frame.shows(line.points.back()) && frame.pixel(line.points.back()).x() < frame.area.right() - 60 &&
           std::ranges::any_of(frame.chart->lines, goes_further);
}

/// Above the end or below it, and to either side. False if there is no room.
bool paint_label_at_end(QPainter& painter, const Frame& frame, const Colours& colours, const ChartLine& line,
                        Occupancy& occupancy) {
    painter.setFont(label_font());
    const QPointF end = frame.pixel(line.points.back());
    const double width = painter.fontMetrics().horizontalAdvance(printable(line.label));
    std::vector<QLineF> baselines;
    for (const QPointF& from : {QPointF(8, 7), QPointF(-16, -6), QPointF(-16, 20), QPointF(-width, -6)}) {
        baselines.emplace_back(end + from, end + from + QPointF(width + 12, 0));
    }
    return paint_label_in_free_place(painter, {line.label}, baselines, colours.of(line.colour_role), colours,
                                     occupancy);
}

void paint_line_labels(QPainter& painter, const Frame& frame, const Colours& colours, Occupancy& occupancy) {
    std::vector<std::pair<double, const ChartLine*>> ends;
    for (const ChartLine& line : frame.chart->lines) {
        if (!line.has_label() ||
            (is_named_at_its_end(frame, line) && paint_label_at_end(painter, frame, colours, line, occupancy))) {
            continue;
        }
        const std::vector<ChartPoint> visible = frame.shows(line.points.back())
                                                    ? std::vector{line.points.back()}
                                                    : clip_line(*frame.chart, frame.x, frame.y, line.points);
        if (!visible.empty()) {
            ends.emplace_back(frame.pixel_y(visible.back().y), &line);
        }
    }
    // Where even small type has no room for all, the last are left to the readout under the pointer.
    constexpr int small_row_height = 12;
    const AxisRange room{frame.area.top() + 4, frame.area.bottom() - 2};
    const bool tight = static_cast<double>(ends.size()) * (row_height - 1) > room.high - room.low;
    ends.resize(
        std::min(ends.size(), static_cast<std::size_t>(std::max(0.0, room.high - room.low) / small_row_height) + 1));
    std::ranges::sort(ends);
    std::vector<double> heights(ends.size());
    std::ranges::transform(ends, heights.begin(), [](const auto& end) { return end.first; });
    heights = spread_apart(heights, tight ? small_row_height : row_height - 1, room);
    painter.setFont(tight ? font_of(10, QFont::DemiBold) : label_font());
    for (std::size_t index = 0; index < ends.size(); ++index) {
        const ChartLine& line = *ends[index].second;

        // Columns have no line that leads to their name.
        if (frame.chart->in_columns()) {
            painter.setPen(Qt::NoPen);
            painter.setBrush(colours.of(line.colour_role));
            paint_marker(painter, {frame.area.right() - 4, heights[index]}, line.marker, 3.4);
        }
        painter.setPen(colours.of(line.colour_role));
        painter.drawText(QPointF(frame.area.right() + 4, heights[index] + 4),
                         painter.fontMetrics().elidedText(printable(line.label), Qt::ElideRight, widest_label));
    }
}

/// A column's length on a logarithmic axis says little, so each has its value: upright where they would touch.
void paint_values(QPainter& painter, const Frame& frame, const Colours& colours, Occupancy& occupancy) {
    painter.setFont(font_of(11));
    painter.setPen(colours.text);
    const auto value_of = [&](const ChartLine& line) {
        return printable(format_value(frame.chart->y.unit, line.points.front().y));
    };
    const auto hangs = [&](const ChartLine& line) {
        return frame.chart->y.unit == Unit::ratio && line.points.front().y < 1;
    };
    std::vector<QRectF> boxes;
    bool upright = false;
    for (const ChartLine& line : frame.chart->lines) {
        QRectF box(0, 0, painter.fontMetrics().horizontalAdvance(value_of(line)) + 4, 12);
        box.moveCenter(frame.pixel(line.points.front()) + QPointF(0, hangs(line) ? 15 : -14));
        upright = upright || std::ranges::any_of(boxes, [&](const QRectF& other) { return other.intersects(box); });
        boxes.push_back(box);
    }
    for (std::size_t index = 0; const ChartLine& line : frame.chart->lines) {
        const QRectF& box = boxes[index++];
        if (!frame.shows(line.points.front())) {
            continue;
        }
        if (!upright) {
            painter.drawText(box.bottomLeft() + QPointF(2, -2), value_of(line));
            occupancy.add_label(box);
            continue;
        }
        const QPointF head = frame.pixel(line.points.front());
        const bool below = head.y() - box.width() < frame.area.top() - row_height / 2.0 ||
                           (hangs(line) && head.y() + box.width() < frame.area.bottom());
        const QPointF foot = head + QPointF(4, below ? box.width() + 5 : -9);
        occupancy.add_label(QRectF(foot - QPointF(11, box.width()), QSizeF(14, box.width())));
        painter.save();
        painter.translate(foot);
        painter.rotate(-90);
        painter.drawText(QPointF(), value_of(line));
        painter.restore();
    }
}

/// Centres the text over `x` in the row above the axes, but clear of the ticks' labels. It is left out if it would
/// touch the text to its right.
void paint_if_free(QPainter& painter, const Frame& frame, const std::string& text, double x, double& free_until) {
    if (x > free_until) {
        return; // Measuring a text is slow.
    }
    const QString label = printable(text);
    const double width = painter.fontMetrics().horizontalAdvance(label);
    x = std::max(x, frame.area.left() + width / 2);
    if (x + width / 2 <= free_until) {
        painter.drawText(QPointF(x - width / 2, frame.area.top() - 6), label);
        free_until = x - width / 2 - label_gap;
    }
}

/// From the right, because the last crossing matters most. To make room, a label may slide until only its end is over
/// its band. One that still has none goes inside the axes.
void paint_band_labels(QPainter& painter, const Frame& frame, const Colours& colours, double& free_until,
                       Occupancy& occupancy) {
    painter.setFont(label_font());
    std::vector<std::pair<double, const ChartBand*>> shown;
    for (const ChartBand& band : std::views::reverse(frame.chart->bands)) {
        if (band.range.high >= frame.x.low && band.range.low <= frame.x.high) {
            shown.emplace_back(std::midpoint(frame.pixel_x(std::max(band.range.low, frame.x.low)),
                                             frame.pixel_x(std::min(band.range.high, frame.x.high))),
                               &band);
        }
    }
    for (std::size_t index = 0; index < shown.size(); ++index) {
        const auto [middle, band] = shown[index];
        const double half = painter.fontMetrics().horizontalAdvance(printable(band->label)) / 2.0;
        const double wanted = index + 1 < shown.size() ? shown[index + 1].first + label_gap + half : middle;
        const double inside = std::max(std::clamp(wanted, middle, middle + half), frame.area.left() + half);
        const double x = std::min(inside, std::floor(free_until - half));
        painter.setPen(colours.of(band->colour_role));
        if (x >= std::max(middle - half - 1, frame.area.left() + half)) {
            paint_if_free(painter, frame, band->label, x, free_until);
        } else {
            const double top = frame.area.top() + row_height;
            paint_label_in_free_place(
                painter, {band->label},
                {{middle + 6, top, middle + 2 * half + 7, top}, {middle - 2 * half - 6, top, middle - 5, top}},
                colours.of(band->colour_role), colours, occupancy);
        }
    }
}

/// Returns where it begins.
double paint_phase_key(QPainter& painter, const Chart& chart, const Colours& colours, QPointF right_end) {
    painter.setFont(font_of(12));
    painter.setPen(colours.muted);
    for (const ColourKey& key : std::views::reverse(chart.key)) {
        right_end.rx() -= painter.fontMetrics().horizontalAdvance(printable(key.name));
        painter.drawText(right_end, printable(key.name));
        painter.fillRect(QRectF(right_end + QPointF(-16, -10), QSizeF(11, 11)), colours.of(key.colour_role));
        right_end.rx() -= 26;
    }
    return right_end.x();
}

/// With a sample of the bands, if the lines have them. Returns where it begins.
double paint_modelled_mark(QPainter& painter, const Chart& chart, const Colours& colours, QPointF right_end) {
    const QString mark = "modelled";
    painter.setFont(font_of(12));
    painter.setPen(colours.muted);
    right_end.rx() -= painter.fontMetrics().horizontalAdvance(mark);
    painter.drawText(right_end, mark);
    if (std::ranges::any_of(chart.lines, [](const ChartLine& line) { return line.points.front().range.has_value(); })) {
        right_end.rx() -= 27;
        painter.fillRect(QRectF(right_end + QPointF(0, -10), QSizeF(22, 11)), colours.tint(colours.muted, 0.25F));
        painter.fillRect(QRectF(right_end + QPointF(0, -5.5), QSizeF(22, 2)), colours.muted);
    }
    return right_end.x() - label_gap;
}

} // namespace

QString printable(const std::string& text) {
    return QString::fromStdString(report::for_terminal(text));
}

QString with_units_tied(QString text) {
    static const QRegularExpression tied(R"((?<=\d) (?=[nµm]?s\b|[kMGT]?(B|FLOP)\b)|(?<=\bn) (?=[=≈])|(?<=\bn [=≈]) )");
    return text.replace(tied, QChar(QChar::Nbsp));
}

std::vector<double> spread_apart(std::vector<double> positions, double gap, AxisRange within) {
    const auto count = static_cast<double>(positions.size());
    gap = std::min(gap, (within.high - within.low) / std::max(count - 1, 1.0));
    double least = within.low;
    for (double& position : positions) {
        position = std::max(position, least);
        least = position + gap;
    }
    double most = within.high;
    for (double& position : std::views::reverse(positions)) {
        position = std::min(position, most);
        most = position - gap;
    }
    return positions;
}

int line_labels_width(const Chart& chart) {
    const QFontMetrics metrics(label_font());
    int width = 16;
    for (const ChartLine& line : chart.lines) {
        if (line.has_label() && chart.names_lines) {
            width = std::max(width, metrics.horizontalAdvance(printable(line.label)));
        }
    }
    return std::min(width, widest_label) + 8;
}

int heading_height(const Chart& chart) {
    const bool has_second_row = chart.strips.empty() || !chart.key.empty();
    return (chart.title.empty() ? 0 : title_height) + (has_second_row ? row_height + 4 : 0);
}

QString fitting_title(const Chart& chart, const QFontMetrics& metrics, int room) {
    // A chart of lines has the mark in its corner.
    const QString mark = chart.modelled && chart.lines.empty() ? " (modelled)" : "";
    room -= metrics.horizontalAdvance(mark);
    const bool brief = !chart.brief_title.empty() && metrics.horizontalAdvance(printable(chart.title)) > room;
    return metrics.elidedText(printable(brief ? chart.brief_title : chart.title), Qt::ElideRight, room) + mark;
}

void paint_labels(QPainter& painter, const Frame& frame, const Colours& colours, const QRectF& outer) {
    const Chart& chart = *frame.chart;
    const double title_end = chart.bars.empty()
                                 ? outer.right()
                                 : paint_phase_key(painter, chart, colours, outer.topRight() + QPointF(-4, 18));
    painter.setFont(font_of(13, QFont::DemiBold));
    painter.setPen(colours.text);
    painter.drawText(outer.topLeft() + QPointF(2, 18),
                     fitting_title(chart, painter.fontMetrics(), static_cast<int>(title_end - outer.left()) - 4));
    if (chart.empty()) {
        painter.setFont(font_of(13));
        painter.setPen(colours.muted);
        painter.drawText(outer.adjusted(40, title_height, -40, 0), Qt::AlignCenter | Qt::TextWordWrap,
                         printable(chart.absence));
        return;
    }
    Occupancy occupancy(frame);
    if (chart.in_columns()) {
        paint_values(painter, frame, colours, occupancy);
    }
    double free_until = outer.right() - 1;
    if (chart.modelled && !chart.lines.empty()) {
        free_until = paint_modelled_mark(painter, chart, colours, {free_until, frame.area.top() - 8});
    }
    paint_band_labels(painter, frame, colours, free_until, occupancy);
    if (chart.names_lines) {
        paint_line_labels(painter, frame, colours, occupancy);
    }
    paint_guide_labels(painter, frame, colours, occupancy);
    painter.setFont(font_of(11));
    painter.setPen(colours.muted);
    for (const ChartBar& bar : std::views::reverse(chart.bars)) {
        if (frame.x.holds(bar.x) && frame.pixel_x(bar.x) + label_gap < free_until) {
            paint_if_free(painter, frame, bar.label, frame.pixel_x(bar.x), free_until);
        }
    }
}

bool paint_label_in_free_place(QPainter& painter, const std::vector<std::string>& texts,
                               const std::vector<QLineF>& baselines, const QColor& colour, const Colours& colours,
                               Occupancy& occupancy) {
    std::optional<Occupancy::Place> place;
    QString label;
    for (const std::string& text : texts) {
        if (text.empty() || (place && place->crossings == 0)) {
            continue;
        }
        const QString shown = printable(text);
        if (const auto found = occupancy.best_place(baselines, painter.fontMetrics().horizontalAdvance(shown))) {
            place = found;
            label = shown;
        }
    }
    if (!place) {
        return false;
    }
    const QRectF box(0, -Occupancy::label_height, painter.fontMetrics().horizontalAdvance(label),
                     Occupancy::label_height);
    painter.save();
    painter.setTransform(place->transform, true);
    if (place->crossings > 0) {
        painter.fillRect(box, colours.card);
    }
    painter.setPen(colour);
    painter.drawText(QPointF(0, -3), label);
    painter.restore();
    occupancy.add_label(place->transform.map(QPolygonF(box.adjusted(-4, 0, 4, 0))));
    return true;
}

} // namespace breakeven::charts
