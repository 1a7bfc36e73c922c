#include "app/window/pages/lessons_page.h"

#include "app/window/shell/files.h"
#include "app/window/pages/lesson_list.h"

namespace breakeven {

LessonsPage::LessonsPage(Workspace& workspace, Bench& bench, Files& files, std::function<void(View)> show_results)
    : make_stage_([&, show_results = std::move(show_results)] {
          return new LessonStage(workspace, bench, files, {[this] { setCurrentIndex(0); }, show_results});
      }) {
    addWidget(new LessonShelf([&files](const LessonSource& source) { files.open_lesson(source); },
                              [&files] { files.ask_for_lesson(); }));
}

void LessonsPage::open(LoadedLesson loaded) {
    if (stage_ == nullptr) {
        addWidget(stage_ = make_stage_());
    }
    stage_->open(std::move(loaded));
    setCurrentWidget(stage_);
    stage_->setFocus();
}

void LessonsPage::present() {
    if (currentWidget() == stage_) {
        stage_->present();
    }
}

void LessonsPage::follow_bench() {
    if (stage_ != nullptr) {
        stage_->follow_bench();
    }
}

} // namespace breakeven
