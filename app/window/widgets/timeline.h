#pragma once

#include <QWidget>
#include <optional>

#include "engine/model/result.h"

namespace breakeven::window {

/// One traced GPU run, lane by lane and slice by slice, beside the CPU's time on the same scale.
class Timeline : public QWidget {
public:
    Timeline();
    /// Either may be null.
    void show_results(const Result* gpu, const Result* cpu);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::optional<Trace> trace_;
    std::optional<double> cpu_seconds_;
};

} // namespace breakeven::window
