#pragma once

#include <QVariantAnimation>
#include <QWidget>
#include <functional>

#include "app/lessons/slide.h"

namespace breakeven {

/// Shows a slide as large as it fits, and takes a clicker's keys. As a window of its own it is the presentation.
class SlideView : public QWidget {
public:
    enum class Move { next, back, first, last };

    explicit SlideView(std::function<void(Move)> on_move);

    void show_slide(Slide slide);
    [[nodiscard]] const Slide& slide() const { return slide_; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void ask_for(Move move);
    void set_blank(bool blank);

    std::function<void(Move)> on_move_;
    Slide slide_;
    QVariantAnimation reveal_{this};
    bool blank_ = false;
};

} // namespace breakeven
