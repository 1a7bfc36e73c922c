#include "app/window/widgets/page.h"

#include <QEvent>

namespace breakeven::window {

Page::Page(const QString& title) : title_(title) {
    set_role(this, "card");
}

void Page::invalidate() {
    if (isVisible()) {
        refresh();
    }
}

void Page::changeEvent(QEvent* event) {
    QFrame::changeEvent(event);
    if (event->type() == QEvent::PaletteChange) {
        invalidate();
    }
}

void Page::setVisible(bool visible) {
    if (visible && subtitle_ == nullptr) {
        QBoxLayout* column = column_in(this, 20, 14);
        QBoxLayout* heading = row_in(nullptr, 0, 10);
        QBoxLayout* words = column_in(nullptr, 0, 4);
        subtitle_ = make_label("muted");
        column->addLayout(heading);
        heading->addLayout(words, 1);
        words->addWidget(make_label("headline", title_));
        words->addWidget(subtitle_);
        build(column, heading);
    }
    if (visible) {
        refresh();
    }
    QFrame::setVisible(visible);
}

} // namespace breakeven::window
