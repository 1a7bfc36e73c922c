#pragma once

#include <QWidget>

#include "app/charts/views.h"
#include "app/window/pages/run_actions.h"

class QTabBar;

namespace breakeven {

class FigureWidget;
class HeadlineCard;
class PointPanel;
class ResultsTable;
class ViewOptions;

/// The headline over the views, with the selected point beside them. It does no work while it is hidden.
class ResultsPage : public QWidget {
    Q_OBJECT

public:
    static constexpr std::array views{View::time,  View::speedup, View::throughput, View::roofline,
                                      View::reuse, View::compare, View::table};

    explicit ResultsPage(Workspace& workspace);

    [[nodiscard]] View view() const;
    void show_view(View view);
    [[nodiscard]] FigureWidget& chart() const { return *chart_; }
    /// The view as it is on screen, zoom included.
    [[nodiscard]] Figure figure() const;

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
    FigureWidget* chart_;
    ResultsTable* table_;
    ViewOptions* options_;
    PointPanel* point_;
    /// What the zoom belongs to.
    std::tuple<const Run*, std::string, View, std::optional<Unit>> drawn_;
};

} // namespace breakeven
