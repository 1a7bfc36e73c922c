#include "app/window/widgets/timeline.h"

#include <QPainter>
#include <algorithm>

#include "app/charts/colours.h"
#include "app/window/widgets/builders.h"
#include "engine/model/units.h"
#include "engine/predict/time_model.h"

namespace breakeven::window {
namespace {

constexpr int lane_height = 21;
constexpr int name_width = 48;
constexpr int time_width = 54;
constexpr int waiting_lane = 3;
constexpr int cpu_lane = 4;

/// The trace's spans, with each phase and the gaps between them as long as the parts say.
std::vector<Span> spans_to_scale(const Trace& trace, const predict::TimeParts& parts) {
    const double gaps_seconds = trace.wall_seconds - trace.working_seconds();
    const double gap_scale = gaps_seconds > 0 ? parts.waiting_seconds / gaps_seconds : 0;
    std::vector<Span> spans = trace.spans;
    std::ranges::stable_sort(spans, {}, &Span::start_seconds);
    double traced_end = 0;
    double drawn_end = 0;
    for (Span& span : spans) {
        const double gap = span.start_seconds - traced_end;
        const double start = std::max(0.0, drawn_end + gap * (gap > 0 ? gap_scale : parts.scale));
        const double share = predict::over_known(span.end_seconds - span.start_seconds, trace.busy_seconds(span.phase));
        traced_end = std::max(traced_end, span.end_seconds);
        span = {span.phase, start, start + share * parts.seconds_of(span.phase)};
        drawn_end = std::max(drawn_end, span.end_seconds);
    }
    return spans;
}

} // namespace

Timeline::Timeline() {
    setObjectName("timeline");
    setAccessibleName("Timeline of one run");
    setFixedHeight(5 * lane_height);
    setToolTip(
        tooltip("H2D is the copy from host to device: from the computer's memory to the GPU's. The kernel is the "
                "computation on the GPU. D2H is the copy of the result back. The rest of the call is launching and "
                "waiting. The CPU's time is on the same scale, unless its bar is cut."));
}

void Timeline::show_results(const Result* gpu, const Result* cpu, const recording::Recording& recording) {
    parts_ = gpu != nullptr ? predict::time_parts_of(*gpu, recording) : std::nullopt;
    spans_ = parts_ ? spans_to_scale(*gpu->trace, *parts_) : std::vector<Span>{};
    cpu_seconds_ = cpu != nullptr ? std::optional(cpu->total_seconds.median) : std::nullopt;

    update();
}

void Timeline::paintEvent(QPaintEvent* /*event*/) {
    if (!parts_) {
        return;
    }
    const charts::Colours& colours = charts::colours_for(palette());
    // A far longer CPU bar is cut, or it would leave no room to see the GPU's slices.
    double longest = std::clamp(cpu_seconds_.value_or(0), parts_->whole_seconds, 3 * parts_->whole_seconds);
    for (const Span& span : spans_) {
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
        lane(index, charts::bar_names.at(index), parts_->seconds_of(phase));
        bool odd = false;
        for (const Span& span : spans_) {
            if (span.phase == phase) {
                // Neighbouring slices touch, so they differ in shade.
                bar(index, span.start_seconds, span.end_seconds,
                    colours.of(charts::bar_colours.at(index)).darker(odd ? 125 : 100));
                odd = !odd;
            }
        }
    }
    lane(waiting_lane, "Wait", parts_->waiting_seconds);
    double reached = 0;
    const auto wait_until = [&](double seconds) {
        if (seconds - reached > longest / 1000) {
            bar(waiting_lane, reached, seconds, colours.of(charts::ColourRole::overhead));
        }
    };
    for (const Span& span : spans_) {
        wait_until(span.start_seconds);
        reached = std::max(reached, span.end_seconds);
    }
    wait_until(parts_->whole_seconds);
    if (cpu_seconds_) {
        lane(cpu_lane, "CPU", *cpu_seconds_);
        bar(cpu_lane, 0, std::min(*cpu_seconds_, longest), colours.of(charts::ColourRole::cpu));
    }
    if (cpu_seconds_ > longest) {
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(colours.card, 2));
        for (const int from_end : {20, 26}) {
            const QPoint foot(width() - time_width - from_end, (cpu_lane + 1) * lane_height - 2);
            painter.drawLine(foot, foot + QPoint(6, 4 - lane_height));
        }
    }
}

} // namespace breakeven::window
