#include "app/window/scoreboard_page.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QPushButton>
#include <QTableWidget>

#include "app/window/parts.h"
#include "app/window/results_table.h"
#include "engine/operations/operation.h"
#include "engine/report/labels.h"
#include "engine/report/tables.h"

namespace breakeven {
namespace {

Table unmeasured_table() {
    Table table{.header = {"Operation", "Computes"}};
    for (const Operation& operation : operations()) {
        table.rows.push_back({std::string(operation.title), std::string(operation.formula)});
    }
    return table;
}

} // namespace

ScoreboardPage::ScoreboardPage(Workspace& workspace, std::function<void(Precision)> on_run,
                               std::function<void()> on_open)
    : Page("Scoreboard"), workspace_(workspace), on_run_(std::move(on_run)), on_open_(std::move(on_open)) {
    workspace.listen([this](Change change) {
        if (change == Change::results) {
            invalidate();
        }
    });
}

void ScoreboardPage::build(QBoxLayout* column, QBoxLayout* heading) {
    QComboBox* precision = make_combo("Precision of the scoreboard", "scoreboard-precision");
    precision->addItems({"f64", "f32"});
    precision->setMinimumWidth(70);
    heading->addWidget(precision);
    heading->addWidget(make_button("Score every operation", "primary", "scoreboard-run", [this, precision] {
        on_run_(precision->currentIndex() == 0 ? Precision::f64 : Precision::f32);
    }));
    table_ = new QTableWidget;
    table_->setObjectName("scoreboard");
    style_table(*table_, "Scoreboard");
    table_->setWordWrap(false);
    table_->verticalHeader()->setDefaultSectionSize(32);
    table_->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft);
    column->addWidget(table_, 1);
    connect(table_, &QTableWidget::cellClicked, this, [this](int row) { open(row); });
    connect(table_, &QTableWidget::cellActivated, this, [this](int row) { open(row); });
}

void ScoreboardPage::refresh() {
    const std::shared_ptr<Run>& run = workspace_.scoreboard();
    const Table table = run ? scoreboard_table(curves_of(run->recording)) : unmeasured_table();
    set_text(subtitle(), run ? provenance_of(run->recording, run->origin) + ". Click a row to see its charts."
                             : "The crossover and the limiter of every operation on this machine, in about a minute.");
    QStringList header;
    for (const std::string& title : table.header) {
        header << qt(title);
    }
    table_->setColumnCount(static_cast<int>(header.size()));
    table_->setHorizontalHeaderLabels(header);
    table_->setRowCount(static_cast<int>(table.rows.size()));
    for (int row = 0; row < table_->rowCount(); ++row) {
        for (int column = 0; column < table_->columnCount(); ++column) {
            table_->setItem(row, column, new QTableWidgetItem(qt(table.rows[row].at(column))));
        }
    }
    table_->resizeColumnsToContents();
    table_->viewport()->setCursor(run ? Qt::PointingHandCursor : Qt::ArrowCursor);
}

void ScoreboardPage::open(int row) {
    if (const std::shared_ptr<Run> run = workspace_.scoreboard()) {
        if (run != workspace_.current()) {
            workspace_.show(run);
        }
        workspace_.select_track(row);
        on_open_();
    }
}

} // namespace breakeven
