#pragma once

#include "app/window/widgets/builders.h"

namespace breakeven::window {

/// A card with a title and a line under it. It is built when first shown, and does no work while hidden.
class Page : public QFrame {
public:
    /// Brings the page up to date, now or when it is next shown.
    void invalidate();
    void setVisible(bool visible) override;

protected:
    explicit Page(const QString& title);

    /// Adds the page's widgets to `column`, and its buttons to `heading`.
    virtual void build(QBoxLayout* column, QBoxLayout* heading) = 0;
    virtual void refresh() = 0;
    [[nodiscard]] QLabel* subtitle() const { return subtitle_; }

    void changeEvent(QEvent* event) override;

private:
    QString title_;
    QLabel* subtitle_ = nullptr;
};

} // namespace breakeven::window
