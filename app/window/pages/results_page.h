#pragma once

#include <QWidget>

#include "app/charts/figure_widget.h"
#include "app/charts/views.h"
#include "app/window/pages/run_actions.h"

class QTabBar;

namespace breakeven::window {

class HeadlineCard;
class PointPanel;
class ResultsTable;
class ViewOptions;

/// The headline over the views, with the selected point beside them. It does no work while it is hidden.
class ResultsPage : public QWidget {
    Q_OBJECT

public:
    static constexpr std::array views{charts::View::time,     charts::View::speedup, charts::View::throughput,
                                      charts::View::roofline, charts::View::reuse,   charts::View::compare,
                                      charts::View::table};

    explicit ResultsPage(Workspace& workspace);

    [[nodiscard]] charts::View view() const;
    void show_view(charts::View view);
    [[nodiscard]] charts::FigureWidget& chart() const { return *chart_; }
    /// The view as it is on screen, zoom included.
    [[nodiscard]] charts::Figure figure() const;

signals:
    void export_chosen();
    void replay_chosen();
    void own_cpu_chosen();

protected:
    void showEvent(QShowEvent* event) override;
    void changeEvent(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void refresh(Change change);

    Workspace& workspace_;
    RunActions* actions_;
    HeadlineCard* headline_;
    QTabBar* tabs_;
    charts::FigureWidget* chart_;
    ResultsTable* table_;
    ViewOptions* options_;
    PointPanel* point_;
    /// What the zoom belongs to.
    std::tuple<const Run*, std::string, charts::View, std::optional<charts::Unit>> drawn_;
};

} // namespace breakeven::window
