#pragma once

#include "app/window/state/replay.h"
#include "app/window/widgets/builders.h"

class QSlider;

namespace breakeven::window {

/// The controls of a replay, on show only while there is one.
class ReplayBar : public QFrame {
public:
    explicit ReplayBar(Workspace& workspace);
    /// From the first result.
    void start();
    /// Whether the page on show draws the run.
    void set_wanted(bool wanted);

private:
    void refresh();

    Workspace& workspace_;
    Replay replay_;
    QPushButton* play_;
    QSlider* slider_;
    QLabel* position_;
    bool wanted_ = true;
};

} // namespace breakeven::window
