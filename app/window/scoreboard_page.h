#pragma once

#include "app/window/page.h"
#include "app/window/workspace.h"

class QTableWidget;

namespace breakeven {

/// Every operation in one table. A click opens the row.
class ScoreboardPage : public Page {
public:
    ScoreboardPage(Workspace& workspace, std::function<void(Precision)> on_run, std::function<void()> on_open);

protected:
    void build(QBoxLayout* column, QBoxLayout* heading) override;
    void refresh() override;

private:
    void open(int row);

    Workspace& workspace_;
    std::function<void(Precision)> on_run_;
    std::function<void()> on_open_;
    QTableWidget* table_ = nullptr;
};

} // namespace breakeven
