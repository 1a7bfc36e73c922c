#pragma once

#include <QTableView>

#include "app/window/state/workspace.h"

namespace breakeven::window {

class ResultsModel;

/// Every result of the selected run, with or without a time. It sorts by value, and a row selects its point.
class ResultsTable : public QTableView {
public:
    explicit ResultsTable(Workspace& workspace);
    /// Must follow every change of results, shown or not, since the rows point into them.
    void forget();
    void refresh(Change change);

protected:
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;

private:
    Workspace& workspace_;
    ResultsModel* model_;
    bool following_ = false;
};

/// The look that the window's tables share.
void style_table(QTableView& table, const QString& accessible_name);

} // namespace breakeven::window
