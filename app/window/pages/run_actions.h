#pragma once

#include "app/window/state/workspace.h"
#include "app/window/widgets/builders.h"

namespace breakeven::window {

/// The buttons that do more with a finished run: replay it, or lay this machine's CPU over it.
class RunActions : public QWidget {
    Q_OBJECT

public:
    /// The buttons are called `name`-replay and `name`-own-cpu.
    explicit RunActions(const QString& name);
    /// Offers what applies to the run, which may be null.
    void offer_for(const Run* run);

signals:
    void replay_chosen();
    void own_cpu_chosen();

private:
    QPushButton* replay_;
    QPushButton* own_cpu_;
};

bool can_replay(const Run* run);
bool can_take_own_cpu(const Run* run);

} // namespace breakeven::window
