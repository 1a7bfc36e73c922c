#pragma once

#include "app/window/state/run_controller.h"
#include "app/window/widgets/builders.h"

class QProgressBar;

namespace breakeven::window {

class PlanForm;
class ViaForm;

/// The controls, over Run with its cost or Stop with the progress.
class Sidebar : public QFrame {
    Q_OBJECT

public:
    Sidebar(Workspace& workspace, RunController& controller);

    [[nodiscard]] PlanForm& form() const { return *form_; }
    [[nodiscard]] ViaForm& via() const { return *via_; }
    /// Starts the run, or puts the cursor in the field that is wrong.
    void run();
    void show_activity();

signals:
    void run_starting();

private:
    void show_cost();

    RunController& controller_;
    PlanForm* form_;
    ViaForm* via_;
    QPushButton* button_;
    QProgressBar* bar_;
    QLabel* note_;
    QLabel* warning_;
    bool was_running_ = false;
};

} // namespace breakeven::window
