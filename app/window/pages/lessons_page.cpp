#include "app/window/pages/lessons_page.h"

#include "app/window/pages/lesson_list.h"
#include "app/window/shell/files.h"

namespace breakeven {

LessonsPage::LessonsPage(Workspace& workspace, RunController& controller, Files& files,
                         std::function<void(View)> show_results)
    : make_view_([&, show_results = std::move(show_results)] {
          return new LessonView(workspace, controller, files, {[this] { setCurrentIndex(0); }, show_results});
      }) {
    addWidget(new LessonList([&files](const LessonSource& source) { files.open_lesson(source); },
                             [&files] { files.ask_for_lesson(); }));
}

void LessonsPage::open(LoadedLesson loaded) {
    if (view_ == nullptr) {
        addWidget(view_ = make_view_());
    }
    view_->open(std::move(loaded));
    setCurrentWidget(view_);
    view_->setFocus();
}

void LessonsPage::present() {
    if (currentWidget() == view_) {
        view_->present();
    }
}

void LessonsPage::follow_controller() {
    if (view_ != nullptr) {
        view_->follow_controller();
    }
}

} // namespace breakeven
