#include "app/window/pages/scoreboard_page.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QGuiApplication>
#include <QHeaderView>
#include <QLabel>
#include <QPushButton>
#include <QTableWidget>

#include "app/charts/colours.h"
#include "app/charts/labels.h"
#include "app/window/pages/results_table.h"
#include "app/window/widgets/builders.h"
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

/// With a GPU, its verdicts need the room. What is left out is a click away, and in every export.
bool is_left_out(const std::string& title, bool with_gpu) {
    return with_gpu && (title == "CPU" || title == "Rate" || title.starts_with("GPU, "));
}

/// Writes each verdict in which the GPU ends ahead, in the colour of its mode.
void colour_wins(QTableWidget& table, const Table& words, const std::vector<Curves>& all) {
    const Colours& colours = colours_for(QGuiApplication::palette());
    for (int row = 0; row < std::ssize(all); ++row) {
        for (const auto& [transfer, curve] : all[row].gpu_best) {
            const std::vector<Lead> leads = verdict_of(all[row], transfer).leads;
            const auto column = std::ranges::find(words.header, label_of(transfer));
            if (column != words.header.end() && !leads.empty() && leads.back().winner == Device::gpu) {
                table.item(row, static_cast<int>(column - words.header.begin()))
                    ->setForeground(colours.of(colour_role_of(transfer)));
            }
        }
    }
}

} // namespace

ScoreboardPage::ScoreboardPage(Workspace& workspace, Handlers handlers)
    : Page("Scoreboard"), workspace_(workspace), handlers_(std::move(handlers)) {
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
    if (handlers_.open_recorded) {
        heading->addWidget(make_button("See a recorded one", "", "scoreboard-recorded", handlers_.open_recorded));
    }
    heading->addWidget(precision);
    heading->addWidget(make_button("Score every operation", "primary", "scoreboard-run", [this, precision] {
        handlers_.run(precision->currentIndex() == 0 ? Precision::f64 : Precision::f32);
    }));
    table_ = new QTableWidget;
    table_->setObjectName("scoreboard");
    style_table(*table_, "Scoreboard");
    table_->setFont(font_of(12));
    table_->verticalHeader()->setDefaultSectionSize(40);
    table_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    table_->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignBottom);
    column->addWidget(table_, 1);
    const auto on_this_run = [this](const std::function<void()>& action) {
        return [this, action] {
            make_current();
            action();
        };
    };
    actions_ = new RunActions("scoreboard",
                              {on_this_run(handlers_.actions.replay), on_this_run(handlers_.actions.add_own_cpu)});
    QBoxLayout* foot = row_in(nullptr, 0, 10);
    column->addLayout(foot);
    foot->addWidget(hint_ = make_label("note"), 1);
    foot->addWidget(actions_);
    connect(table_, &QTableWidget::cellClicked, this, [this](int row) { open(row); });
    connect(table_, &QTableWidget::cellActivated, this, [this](int row) { open(row); });
}

void ScoreboardPage::refresh() {
    const Run* run = workspace_.scoreboard() ? &workspace_.as_shown(*workspace_.scoreboard()) : nullptr;
    actions_->offer_for(workspace_.scoreboard().get());
    set_text(hint_, run ? "A click opens the row. A question mark means doubt." : "");
    const std::vector<Curves> all = run ? curves_of(run->recording) : std::vector<Curves>{};
    const Table table = run ? scoreboard_table(all) : unmeasured_table();
    set_text(subtitle(), run ? provenance_of(run->recording, run->origin) + "."
                             : "The crossover and the limiter of every operation on this machine, in about a minute.");
    QStringList header;
    for (const std::string& title : table.header) {
        header << qt(title)
                      .replace(" against ", "\nagainst ")
                      .replace(" limited ", "\nlimited ")
                      .replace(" size", "\nsize");
    }
    table_->setColumnCount(static_cast<int>(header.size()));
    table_->setHorizontalHeaderLabels(header);
    table_->horizontalHeader()->setSectionResizeMode(0, QHeaderView::Fixed);
    table_->setColumnWidth(0, 210);
    for (int column = 1; column < table_->columnCount(); ++column) {
        // The columns of figures give way to the verdicts.
        const bool narrow = header[column].contains('\n');
        table_->horizontalHeader()->setSectionResizeMode(column,
                                                         narrow ? QHeaderView::ResizeToContents : QHeaderView::Stretch);
    }
    table_->setRowCount(static_cast<int>(table.rows.size()));
    for (int row = 0; row < table_->rowCount(); ++row) {
        for (int column = 0; column < table_->columnCount(); ++column) {
            // An operation's shape and precision go under its name.
            table_->setItem(
                row, column,
                new QTableWidgetItem(with_units_tied(qt(table.rows[row].at(column))).replace("), ", ")\n")));
        }
    }
    colour_wins(*table_, table, all);
    const bool with_gpu = std::ranges::any_of(all, [](const Curves& curves) { return !curves.gpu_best.empty(); });
    for (int column = 0; column < table_->columnCount(); ++column) {
        table_->setColumnHidden(column, is_left_out(table.header[column], with_gpu));
    }
    table_->viewport()->setCursor(run ? Qt::PointingHandCursor : Qt::ArrowCursor);
}

void ScoreboardPage::make_current() {
    if (workspace_.scoreboard() != workspace_.current()) {
        workspace_.show(workspace_.scoreboard());
    }
}

void ScoreboardPage::open(int row) {
    if (workspace_.scoreboard()) {
        make_current();
        workspace_.select_track(row);
        handlers_.show_results();
    }
}

} // namespace breakeven
