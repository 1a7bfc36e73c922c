#pragma once

#include <QObject>
#include <QTimer>

#include "app/window/state/workspace.h"

namespace breakeven::window {

/// Lets the current run's results into the workspace at about the pace at which they were measured.
class Replay : public QObject {
    Q_OBJECT

public:
    explicit Replay(Workspace& workspace);

    [[nodiscard]] bool playing() const { return timer_.isActive(); }
    /// From where it stands, or from the start if that is the end.
    void play();
    void pause();
    /// Pauses, and goes on or back by that many results.
    void step(int results);
    void set_speed(double speed) { speed_ = speed; }

signals:
    void changed();

private:
    void tick();
    [[nodiscard]] const std::vector<Result>& results() const { return workspace_.current()->recording.results; }

    Workspace& workspace_;
    QTimer timer_;
    double speed_ = 1;
    /// Played, but not yet enough for the next result.
    double unspent_seconds_ = 0;
};

} // namespace breakeven::window
