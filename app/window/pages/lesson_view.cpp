#include "app/window/pages/lesson_view.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QPushButton>
#include <QScreen>

#include "app/lessons/handout.h"
#include "app/window/shell/files.h"
#include "app/window/widgets/builders.h"
#include "app/window/pages/run_actions.h"

namespace breakeven {

LessonStage::LessonStage(Workspace& workspace, Bench& bench, Files& files, Handlers handlers)
    : workspace_(workspace),
      bench_(bench),
      files_(files),
      handlers_(std::move(handlers)),
      view_(new SlideView([this](SlideView::Move move) { go(move); })),
      screen_(new SlideView([this](SlideView::Move move) { go(move); })),
      figures_(make_combo("Where the figures come from", "lesson-figures")) {
    set_role(this, "card");
    view_->setObjectName("slide");
    setFocusProxy(view_);
    screen_->setObjectName("presentation");
    screen_->setParent(this, Qt::Window);
    screen_->setWindowTitle("Lesson – Breakeven");
    screen_->setCursor(Qt::BlankCursor);
    QBoxLayout* column = column_in(this, 12, 8);
    QBoxLayout* row = row_in(nullptr, 0, 8);
    column->addWidget(view_, 1);
    column->addLayout(row);
    add_controls(row);
}

void LessonStage::add_controls(QBoxLayout* row) {
    const auto add = [&](const QString& text, const char* name, const char* help, std::function<void()> action) {
        QPushButton* button = make_button(text, "", name, std::move(action));
        button->setToolTip(tooltip(help));
        row->addWidget(button);
        return button;
    };
    add("All lessons", "lesson-leave", "", [this] {
        classroom_->stop();
        screen_->close();
        handlers_.leave();
    });
    figures_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    figures_->setToolTip(figures_->accessibleName());
    row->addWidget(figures_);
    measure_ = add({}, "lesson-measure", "", [this] {
        classroom_->measuring() ? classroom_->stop() : classroom_->measure_again();
        refresh();
    });
    row->addStretch();
    back_ = add("Back", "lesson-back", "Page Up", [this] { go(SlideView::Move::back); });
    next_ = add({}, "lesson-next", "Page Down or Space", [this] { go(SlideView::Move::next); });
    next_->setMinimumWidth(110);
    row->addStretch();
    add("Explore", "lesson-explore", "Open these measurements in the views, to zoom, ask why, or replay them.",
        [this] { explore(); });
    add("Handout…", "lesson-handout", "The questions and the answers as one HTML page.", [this] {
        files_.ask_and_write(classroom_->loaded().name, "HTML handout", "html",
                             [this] { return handout_of(classroom_->loaded().lesson, classroom_->measurements()); });
    });
    set_role(
        add("Present", "lesson-present", "Full screen (F5). B blanks it, and Esc comes back.", [this] { present(); }),
        "accent");
    connect(figures_, &QComboBox::activated, this, [this] {
        classroom_->use(static_cast<Figures>(figures_->currentData().toInt()));
        refresh();
        view_->setFocus();
    });
}

void LessonStage::open(LoadedLesson loaded) {
    if (classroom_) {
        classroom_->stop();
    }
    figures_->clear();
    const auto offer = [this](const QString& label, Figures figures) {
        figures_->addItem(label, static_cast<int>(figures));
    };
    if (loaded.recorded) {
        offer("Recorded", Figures::recorded);
    }
    offer("Measured live", Figures::live);
    if (can_take_own_cpu(loaded.recorded.get())) {
        offer("My CPU, recorded GPU", Figures::own_cpu);
    }
    classroom_.emplace(std::move(loaded), workspace_, bench_);
    follow_bench();
}

void LessonStage::follow_bench() {
    if (classroom_) {
        classroom_->follow_bench();
        refresh();
    }
}

void LessonStage::present() {
    screen_->setScreen(screen());
    screen_->setGeometry(screen()->geometry());
    screen_->showFullScreen();
    screen_->activateWindow();
}

void LessonStage::go(SlideView::Move move) {
    const auto here = static_cast<std::ptrdiff_t>(classroom_->position());
    const std::array<std::ptrdiff_t, 4> destinations{here + 1, here - 1, 0, PTRDIFF_MAX};
    classroom_->go_to(destinations.at(static_cast<std::size_t>(move)));
    refresh();
}

void LessonStage::explore() {
    if (classroom_->explore()) {
        handlers_.show_results(from_name<View>(name_of(view_->slide().answer.view)).value_or(View::time));
    }
}

void LessonStage::refresh() {
    const Slide slide = classroom_->slide();
    view_->show_slide(slide);
    screen_->show_slide(slide);
    figures_->setCurrentIndex(figures_->findData(static_cast<int>(classroom_->figures())));
    measure_->setHidden(classroom_->figures() == Figures::recorded);
    measure_->setText(classroom_->measuring() ? "Stop" : "Measure again");
    constexpr std::array ways_on{"Begin", "Reveal", "Why?", "Next", "Next"};
    next_->setText(ways_on.at(static_cast<std::size_t>(slide.place.beat)));
    next_->setEnabled(classroom_->position() + 1 < classroom_->slides());
    back_->setEnabled(classroom_->position() > 0);
}

} // namespace breakeven
