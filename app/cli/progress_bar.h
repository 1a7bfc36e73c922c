#pragma once

#include <string>

#include "engine/protocol/events.h"

namespace breakeven::cli {

/// One line of standard error that is drawn again and again. Unless that is a terminal, it draws nothing.
class ProgressBar {
public:
    ProgressBar();

    void show(const protocol::Progress& progress);
    /// Call it before printing anything else.
    void clear();

private:
    bool on_terminal_;
    bool shown_ = false;
};

} // namespace breakeven::cli
