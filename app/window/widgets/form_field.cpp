#include "app/window/widgets/form_field.h"

#include <QLineEdit>

namespace breakeven::window {

FormField::FormField(QBoxLayout* layout, const QString& caption, std::string_view name, QWidget* editor,
                     std::string_view help)
    : editor_(editor), caption_(make_label("caption", caption)), error_(make_label("error")) {
    caption_->setWordWrap(false);
    editor->setObjectName(qt(name));
    editor->setAccessibleName(caption);
    editor->setAccessibleDescription(qt(help));
    error_->setObjectName(qt(name) + "-error");
    setToolTip(tooltip(help));
    QBoxLayout* column = column_in(this, 0, 4);
    column->addWidget(caption_);
    column->addWidget(editor);
    column->addWidget(error_);
    error_->hide();
    layout->addWidget(this);
}

void FormField::set_caption(const QString& caption) {
    caption_->setText(caption);
}

void FormField::show_error(const std::string& message) {
    set_text(error_, message);
    set_role(editor_, message.empty() ? "" : "wrong");
}

QLineEdit* make_edit(const QString& placeholder) {
    auto* edit = new QLineEdit;
    edit->setPlaceholderText(placeholder);
    return edit;
}

} // namespace breakeven::window
