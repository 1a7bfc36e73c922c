#include "app/charts/printed_table.h"

#include <QPainter>
#include <algorithm>
#include <numeric>

#include "app/charts/labels.h"

namespace breakeven::charts {

void paint_table(QPainter& painter, const report::Table& table, const Colours& colours, const QRect& area) {
    constexpr int row_height = 24;
    const QFontMetrics metrics(font_of(13, QFont::DemiBold));
    const std::vector<std::vector<std::string>> rows = table.texts();
    std::vector<int> widths(table.columns.size());
    for (const auto& row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            widths.at(column) = std::max(widths.at(column), metrics.horizontalAdvance(printable(row[column])) + 18);
        }
    }
    const QSizeF natural(std::accumulate(widths.begin(), widths.end(), 1),
                         static_cast<double>(rows.size()) * row_height);
    const double scale = std::min({area.width() / natural.width(), area.height() / natural.height(), 1.2});
    const double stretch = area.width() / scale / natural.width();
    painter.save();
    painter.translate(area.topLeft());
    painter.scale(scale, scale);
    QRectF cell(0, 0, 0, row_height * std::min(area.height() / scale / natural.height(), 2.0));
    for (const auto& row : rows) {
        painter.setFont(font_of(13, &row == &rows.front() ? QFont::DemiBold : QFont::Normal));
        painter.setPen(colours.text);
        cell.moveLeft(0);
        for (std::size_t column = 0; column < row.size(); ++column) {
            cell.setWidth(widths[column] * stretch);
            painter.drawText(cell, Qt::AlignVCenter, printable(row[column]));
            cell.moveLeft(cell.right());
        }
        painter.fillRect(QRectF(0, cell.bottom() - 1, area.width() / scale, 1), colours.grid);
        cell.translate(0, cell.height());
    }
    painter.restore();
}

} // namespace breakeven::charts
