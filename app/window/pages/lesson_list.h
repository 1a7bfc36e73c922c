#pragma once

#include "app/window/forms/files.h"
#include "app/window/widgets/page.h"

namespace breakeven::window {

/// The lessons that come with the program, a card for each.
class LessonList : public Page {
public:
    explicit LessonList(Files& files) : Page("Lessons"), files_(files) {}

protected:
    void build(QBoxLayout* column, QBoxLayout* heading) override;
    void refresh() override {}

private:
    Files& files_;
};

} // namespace breakeven::window
