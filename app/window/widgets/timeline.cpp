#include "app/window/widgets/timeline.h"

#include <QPainter>
#include <algorithm>

#include "app/charts/colours.h"
#include "app/window/widgets/builders.h"
#include "engine/model/units.h"

namespace breakeven::window {
namespace {

constexpr int lane_height = 21;
constexpr int name_width = 48;
constexpr int time_width = 54;

} // namespace

Timeline::Timeline() {
    setObjectName("timeline");
    setAccessibleName("Timeline of one run");
    setFixedHeight(4 * lane_height);
    setToolTip(
        tooltip("H2D is the copy from host to device: from the computer's memory to the GPU's. The kernel is "
                "the computation on the GPU. D2H is the copy of the result back. The CPU's time is on the same scale, "
                "unless its bar is cut."));
}

void Timeline::show_results(const Result* gpu, const Result* cpu) {
    trace_ = gpu != nullptr ? gpu->trace : std::nullopt;
    cpu_seconds_ = cpu != nullptr ? std::optional(cpu->total_seconds.median) : std::nullopt;
    update();
}

void Timeline::paintEvent(QPaintEvent* /*event*/) {
    if (!trace_) {
        return;
    }
    const charts::Colours& colours = charts::colours_for(palette());
    // A far longer CPU bar is cut, or it would leave no room to see the GPU's slices.
    double longest = std::clamp(cpu_seconds_.value_or(0), trace_->wall_seconds, 3 * trace_->wall_seconds);
    for (const Span& span : trace_->spans) {
        longest = std::max(longest, span.end_seconds);
    }
    QPainter painter(this);
    painter.setFont(charts::font_of(12));
    const auto lane = [&](int index, const char* name, double seconds) {
        const QRect row(0, index * lane_height, width(), lane_height);
        painter.setPen(colours.muted);
        painter.drawText(row, Qt::AlignVCenter, name);
        painter.drawText(row, Qt::AlignVCenter | Qt::AlignRight, seconds > 0 ? qt(format_seconds(seconds)) : "none");
    };
    const auto bar = [&](int index, double start, double end, const QColor& colour) {
        const double scale = (width() - name_width - time_width) / longest;
        painter.fillRect(
            QRectF(name_width + start * scale, index * lane_height + 4, std::max((end - start) * scale, 1.5), 13),
            colour);
    };
    for (const Phase phase : {Phase::h2d, Phase::kernel, Phase::d2h}) {
        const auto index = static_cast<int>(phase);
        lane(index, charts::bar_names.at(index), trace_->busy_seconds(phase));
        bool odd = false;
        for (const Span& span : trace_->spans) {
            if (span.phase == phase) {
                // Neighbouring slices touch, so they differ in shade.
                bar(index, span.start_seconds, span.end_seconds,
                    colours.of(charts::bar_colours.at(index)).darker(odd ? 125 : 100));
                odd = !odd;
            }
        }
    }
    if (cpu_seconds_) {
        lane(3, "CPU", *cpu_seconds_);
        bar(3, 0, std::min(*cpu_seconds_, longest), colours.of(charts::ColourRole::cpu));
    }
    if (cpu_seconds_ > longest) {
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(colours.card, 2));
        for (const int from_end : {20, 26}) {
            const QPoint foot(width() - time_width - from_end, 4 * lane_height - 2);
            painter.drawLine(foot, foot + QPoint(6, 4 - lane_height));
        }
    }
}

} // namespace breakeven::window
