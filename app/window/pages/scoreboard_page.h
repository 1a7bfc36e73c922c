#pragma once

#include "app/window/pages/run_actions.h"
#include "app/window/widgets/page.h"

class QTableWidget;

namespace breakeven::window {

/// Every operation in one table. A click opens the row.
class ScoreboardPage : public Page {
    Q_OBJECT

public:
    explicit ScoreboardPage(Workspace& workspace);

signals:
    void run_chosen(const Precision& precision);
    void recorded_chosen();
    // Before these, the scoreboard is made the current run.
    void row_opened();
    void replay_chosen();
    void own_cpu_chosen();

protected:
    void build(QBoxLayout* column, QBoxLayout* heading) override;
    void refresh() override;

private:
    void make_current();
    void open(int row);

    Workspace& workspace_;

    RunActions* actions_ = nullptr;
    QLabel* hint_ = nullptr;
    QTableWidget* table_ = nullptr;
};

} // namespace breakeven::window
