#pragma once

#include <QWidget>
#include <optional>

#include "engine/predict/time_parts.h"

namespace breakeven::window {

/// One GPU call, lane by lane and slice by slice, beside the CPU's time on the same scale.
class Timeline : public QWidget {
public:
    Timeline();

    /// Either result may be null.
    void show_results(const Result* gpu, const Result* cpu, const recording::Recording& recording);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::optional<predict::TimeParts> parts_;
    std::vector<Span> spans_;
    std::optional<double> cpu_seconds_;
};

} // namespace breakeven::window
