#pragma once

#include <QVariantAnimation>
#include <QWidget>

#include "app/lessons/slide.h"

namespace breakeven::slides {

/// Shows a slide as large as it fits, and takes a clicker's keys. As a window of its own it is the presentation.
class SlideView : public QWidget {
    Q_OBJECT

public:
    enum class Move { next, back, first, last };

    SlideView();

    void show_slide(Slide slide);
    [[nodiscard]] const Slide& slide() const { return slide_; }

signals:
    void moved(Move move);

protected:
    void paintEvent(QPaintEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void ask_for(Move move);
    void set_blank(bool blank);

    Slide slide_;
    QVariantAnimation reveal_{this};
    bool blank_ = false;
};

} // namespace breakeven::slides
