#include "app/window/pages/code_results.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

#include "app/charts/figure_widget.h"
#include "app/charts/views.h"
#include "app/window/widgets/builders.h"
#include "engine/report/answer/verdict_words.h"
#include "engine/report/point/point_words.h"
#include "engine/report/text/labels.h"
#include "engine/report/text/phrases.h"

namespace breakeven::window {
namespace {

/// At the selected size.
std::string findings_in(const charts::Scene& scene) {
    if (scene.size == 0) {
        return "";
    }
    const report::PointReport point = report::point_report(scene.curves(), scene.transfer, scene.size);
    std::vector<std::string> lines{point.title + ": " + point.times + "."};
    // Of a kernel, the findings give the shares of the ceilings themselves.
    const Result* on_gpu = analysis::at_size(scene.curves().gpu(scene.transfer), scene.size);
    const auto diagnosis = on_gpu == nullptr ? std::nullopt : analysis::diagnose(scene.curves(), *on_gpu);
    if (!diagnosis || diagnosis->limiter != analysis::Limiter::routine || !on_gpu->measured.implementation->by_user()) {
        lines.push_back(point.why);
    }
    std::ranges::transform(point.code, std::back_inserter(lines), &report::Row::value);
    return report::joined_parts(lines, "\n");
}

} // namespace

CodeResults::CodeResults(Workspace& workspace)
    : workspace_(workspace),
      help_(make_label("muted", {}, "code-help")),
      answer_(new QWidget),
      headline_(make_label("heading", {}, "code-headline")),
      source_(make_label("note", {}, "code-source")),
      gain_(make_label("", {}, "code-gain")),
      caveat_(make_label("warning", {}, "code-caveat")),
      findings_(make_label("value", {}, "code-findings")),
      chart_(new charts::FigureWidget) {
    set_role(this, "card");
    QBoxLayout* outer = column_in(this, 16, 0);
    help_->setAlignment(Qt::AlignCenter);
    help_->setMargin(50);
    outer->addWidget(help_);
    outer->addWidget(answer_);
    QBoxLayout* column = column_in(answer_, 0, 6);
    QBoxLayout* top = row_in(nullptr, 0, 12);
    column->addLayout(top);
    top->addWidget(headline_, 1);
    top->addWidget(make_button("All views", "quiet", "code-all-views", [this] { emit all_views_chosen(); }), 0,
                   Qt::AlignTop);
    column->addWidget(source_);
    column->addWidget(gain_);
    column->addWidget(caveat_);
    column->addWidget(chart_, 1);
    column->addWidget(findings_);
    chart_->setObjectName("code-chart");
    chart_->setAccessibleName("Chart");
    connect(chart_, &charts::FigureWidget::picked, &workspace, &Workspace::select);
    connect(&workspace, &Workspace::changed, this, &CodeResults::refresh);
}

void CodeResults::set_can_measure(bool can_measure) {
    if (std::exchange(can_measure_, can_measure) != can_measure) {
        refresh();
    }
}

void CodeResults::showEvent(QShowEvent* /*event*/) {
    refresh();
}

void CodeResults::refresh() {
    if (!isVisible()) {
        return;
    }
    const bool has_run = !workspace_.empty() && workspace_.current()->of_editor;
    help_->setText(can_measure_
                       ? "Press Run, or Ctrl+R.\n\nBreakeven makes the inputs, checks the result, and times your code "
                         "on the CPU and the GPU at every size, copies included.\n\nThen change something and run it "
                         "again: the last version stays on the chart."
                       : "This kernel needs a GPU to run. The lesson's next question shows what was measured.");
    help_->setHidden(has_run);
    answer_->setVisible(has_run);
    if (!has_run) {
        return;
    }
    const charts::Scene& scene = workspace_.scene();
    const report::Summary summary = report::summary_of(scene.curves());
    set_text(headline_, charts::headline_naming_gpu(scene, summary.headline));
    const charts::Track& track = scene.tracks[scene.track];
    set_text(source_,
             track.curves.recording->is_live()
                 ? ""
                 : report::provenance_of(*track.curves.recording) +
                       (can_measure_ ? ". Run measures it here." : ". This machine has no GPU to measure it on."));
    headline_->setToolTip(tooltip(summary.sentence));
    // Without a winner, this says what went wrong. With one, the findings say more.
    set_text(gain_,
             report::joined_parts({summary.has_answer ? "" : summary.sentence, charts::against_baseline(scene)}, " "));
    set_text(caveat_, summary.caveat);
    set_text(findings_, findings_in(scene));
    charts::Figure figure = charts::figure_of(scene, charts::View::time);
    chart_->show_figure(height() > 760 ? std::move(figure) : charts::upper_chart_alone(std::move(figure)),
                        /*keep_zoom=*/false, charts::pick_of(scene));
}

} // namespace breakeven::window
