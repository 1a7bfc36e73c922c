#pragma once

#include <string>
#include <string_view>

#include "app/window/widgets/builders.h"

class QLineEdit;

namespace breakeven::window {

/// An editor under its caption, with room below for what is wrong with it.
class FormField : public QWidget {
public:
    /// Adds itself to the layout. Its editor is called `name`, and its error `name`-error.
    FormField(QBoxLayout* layout, const QString& caption, std::string_view name, QWidget* editor,
              std::string_view help);

    void set_caption(const QString& caption);
    /// Empty for none.
    void show_error(const std::string& message);
    [[nodiscard]] QWidget* editor() const { return editor_; }

private:
    QWidget* editor_;
    QLabel* caption_;
    QLabel* error_;
};

QLineEdit* make_edit(const QString& placeholder);

} // namespace breakeven::window
