#include "app/window/widgets/searchable_combo.h"

#include <QApplication>
#include <QCompleter>
#include <QLineEdit>
#include <QStandardItemModel>
#include <QTimer>

namespace breakeven::window {
namespace {

/// The item whose data is the text, or else the first that contains it. The current one if there is none.
int best_match(const QComboBox& box, const QString& typed) {
    const QString text = typed.simplified();
    if (const int exact = box.findData(text.toLower()); exact >= 0 && !text.isEmpty()) {
        return exact;
    }
    for (int row = 0; row < box.count() && !text.isEmpty(); ++row) {
        if (box.model()->index(row, 0).flags().testFlag(Qt::ItemIsEnabled) &&
            box.itemText(row).contains(text, Qt::CaseInsensitive)) {
            return row;
        }
    }
    return box.currentIndex();
}

} // namespace

void add_heading(QComboBox* box, const QString& text) {
    box->addItem(text);
    QStandardItem* item = qobject_cast<QStandardItemModel*>(box->model())->item(box->count() - 1);
    QFont font = box->font();
    font.setBold(true);
    item->setFont(font);
    item->setFlags(Qt::NoItemFlags);
}

void make_searchable(QComboBox* box) {
    box->setEditable(true);
    box->setInsertPolicy(QComboBox::NoInsert);
    box->completer()->setCompletionMode(QCompleter::PopupCompletion);
    box->completer()->setFilterMode(Qt::MatchContains);
    QLineEdit* edit = box->lineEdit();
    edit->setPlaceholderText("Search");
    const auto show_choice = [box, edit] {
        edit->setText(box->itemText(box->currentIndex()));
        edit->setCursorPosition(0);
    };
    // The box's own handling would choose a heading by its name.
    QObject::disconnect(edit, &QLineEdit::returnPressed, box, nullptr);
    QObject::disconnect(edit, &QLineEdit::editingFinished, box, nullptr);
    QObject::connect(edit, &QLineEdit::editingFinished, box, [=] {
        box->setCurrentIndex(best_match(*box, edit->text()));
        show_choice();
    });
    QObject::connect(box, &QComboBox::currentIndexChanged, box, show_choice);
    QObject::connect(qApp, &QApplication::focusChanged, box, [box, edit](QWidget*, const QWidget* now) {
        if (now == box) { // After the click that gave the focus, so that typing replaces the text.
            QTimer::singleShot(0, edit, &QLineEdit::selectAll);
        }
    });
    show_choice();
}

} // namespace breakeven::window
