#pragma once

#include <QFrame>
#include <functional>

namespace breakeven {

/// The first screen, which invites a run.
class WelcomePage : public QFrame {
public:
    struct Actions {
        std::function<void()> run;
        std::function<void()> run_scoreboard;
        std::function<void()> open;
        std::function<void()> show_lessons;
        /// Empty if the recording is not installed.
        std::function<void()> open_example;
    };

    explicit WelcomePage(const Actions& actions);
};

} // namespace breakeven
