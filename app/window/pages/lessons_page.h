#pragma once

#include <QStackedWidget>

#include "app/window/pages/lesson_view.h"

namespace breakeven {

/// The shelf of lessons, or the one that is open.
class LessonsPage : public QStackedWidget {
public:
    LessonsPage(Workspace& workspace, RunController& controller, Files& files, std::function<void(View)> show_results);

    void open(LoadedLesson loaded);
    /// Does nothing unless a lesson is open.
    void present();
    void follow_controller();

private:
    /// Made with the first lesson, so that the window starts no slower.
    std::function<LessonView*()> make_view_;
    LessonView* view_ = nullptr;
};

} // namespace breakeven
