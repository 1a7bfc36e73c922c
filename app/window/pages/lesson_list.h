#pragma once

#include "app/window/widgets/page.h"
#include "engine/lessons/shipped.h"

namespace breakeven {

/// The lessons that come with the program, a card for each.
class LessonList : public Page {
public:
    LessonList(std::function<void(const LessonSource&)> on_open, std::function<void()> on_open_own);

protected:
    void build(QBoxLayout* column, QBoxLayout* heading) override;
    void refresh() override {}

private:
    std::function<void(const LessonSource&)> on_open_;
    std::function<void()> on_open_own_;
};

} // namespace breakeven
