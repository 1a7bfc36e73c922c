#pragma once

#include "app/window/pages/run_actions.h"
#include "app/window/widgets/page.h"

class QTableWidget;

namespace breakeven {

/// Every operation in one table. A click opens the row.
class ScoreboardPage : public Page {
public:
    struct Handlers {
        std::function<void(Precision)> run;
        std::function<void()> show_results;
        /// Empty if the recording is not installed.
        std::function<void()> open_recorded;
        /// These act on the current run.
        RunActions::Handlers actions;
    };

    ScoreboardPage(Workspace& workspace, Handlers handlers);

protected:
    void build(QBoxLayout* column, QBoxLayout* heading) override;
    void refresh() override;

private:
    void make_current();
    void open(int row);

    Workspace& workspace_;
    Handlers handlers_;
    RunActions* actions_ = nullptr;
    QLabel* hint_ = nullptr;
    QTableWidget* table_ = nullptr;
};

} // namespace breakeven
