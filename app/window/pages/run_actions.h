#pragma once

#include <QWidget>
#include <functional>

#include "app/window/state/workspace.h"

class QPushButton;

namespace breakeven {

/// The buttons that do more with a finished run: replay it, or lay this machine's CPU over it.
class RunActions : public QWidget {
public:
    struct Handlers {
        std::function<void()> replay;
        std::function<void()> add_own_cpu;
    };

    /// The buttons are called `name`-replay and `name`-own-cpu.
    RunActions(const QString& name, const Handlers& handlers);
    /// Offers what applies to the run, which may be null.
    void offer_for(const Run* run);

private:
    QPushButton* replay_;
    QPushButton* own_cpu_;
};

bool can_replay(const Run* run);
bool can_take_own_cpu(const Run* run);

} // namespace breakeven
