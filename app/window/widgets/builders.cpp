#include "app/window/widgets/builders.h"

#include <QCoreApplication>
#include <QStyle>
#include <QTimer>
#include <QVariant>
#include <QWheelEvent>

#include <QRegularExpression>
#include <map>
#include "app/charts/labels.h"

namespace breakeven::window {
namespace {

QBoxLayout* box_in(QBoxLayout::Direction direction, QWidget* widget, int margin, int spacing) {
    auto* box = new QBoxLayout(direction, widget);
    box->setContentsMargins(margin, margin, margin, margin);
    box->setSpacing(spacing);
    return box;
}

/// Lets the wheel scroll the form past it, instead of changing its choice.
class SteadyCombo : public QComboBox {
protected:
    void wheelEvent(QWheelEvent* event) override { event->ignore(); }
};

} // namespace

bool is_narrow(const QWidget& widget) {
    return widget.window()->width() < 1250;
}

void scroll_to(QWidget* widget) {
    for (QWidget* outer = widget; outer != nullptr; outer = outer->parentWidget()) {
        if (auto* heading = outer->property("fold").value<QPushButton*>()) {
            heading->setChecked(true);
        }
        if (auto* area = qobject_cast<QScrollArea*>(outer)) {
            QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
            area->ensureWidgetVisible(widget, 0, 8);
        }
    }
}

void set_role(QWidget* widget, const QString& role) {
    if (widget->property("role").toString() != role) {
        widget->setProperty("role", role);
        if (widget->testAttribute(Qt::WA_WState_Polished)) {
            widget->style()->unpolish(widget);
            widget->style()->polish(widget);
        }
    }
}

QLabel* make_label(const char* role, const QString& text, const char* name) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setWordWrap(true);
    // A layout wraps a label several times for each change of its text, and shaping would be most of that work.
    QFont unshaped;
    unshaped.setStyleStrategy(QFont::PreferNoShaping);
    label->setFont(unshaped);
    label->setObjectName(name);
    set_role(label, role);
    return label;
}

QString with_fields_for_flags(QString text) {
    static const std::map<QString, QString> fields{
        {"blas", "“Other BLAS or LAPACK”, under More settings › Libraries"},
        {"card", "in the field for cards"},
        {"case-limit", "“Skip cases longer than”, under More settings › Measuring"},
        {"code-flags", "“Compiler flags”"},
        {"fresh-output", "“Result in new memory”, under More settings"},
        {"gpu", "“GPU”, under More settings › Measuring"},
        {"keep", "“Inputs already on the GPU”"},
        {"magma", "“MAGMA”, under More settings › Libraries"},
        {"python", "the field “Python”"}};
    static const QRegularExpression flag(R"(\(--([a-z-]+)(?:[= ]([^)]*))?\))");
    for (const QRegularExpressionMatch& match : flag.globalMatch(QString(text))) {
        if (const auto field = fields.find(match.captured(1)); field != fields.end()) {
            const QString value = match.captured(2);
            text.replace(match.captured(), "(" + field->second + (value.isEmpty() ? "" : ": " + value) + ")");
        }
    }
    return text;
}

void set_text(QLabel* label, const std::string& text) {
    // A recording may hold a name of any length, and laying out a huge one would stall the window.
    constexpr int longest = 1500;
    label->setText(charts::with_units_tied(with_fields_for_flags(qt(text).left(longest))));
    label->setHidden(text.empty());
}

QString tooltip(std::string_view text) {
    return text.empty() ? QString() : "<p>" + with_fields_for_flags(qt(text)).toHtmlEscaped() + "</p>";
}

QString without_shortcut(std::string_view text) {
    return qt(text).replace('&', "&&");
}

QPushButton* make_button(const QString& text, const char* role, const char* name, std::function<void()> slot) {
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    button->setFocusPolicy(Qt::TabFocus);
    set_role(button, role);
    if (slot) {
        QObject::connect(button, &QPushButton::clicked, button, std::move(slot));
    }
    return button;
}

QComboBox* make_combo(const QString& accessible_name, const char* name) {
    auto* combo = new SteadyCombo;
    combo->setAccessibleName(accessible_name);
    combo->setObjectName(name);
    combo->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    combo->setMaxVisibleItems(20);
    return combo;
}

QBoxLayout* column_in(QWidget* widget, int margin, int spacing) {
    return box_in(QBoxLayout::TopToBottom, widget, margin, spacing);
}

QBoxLayout* row_in(QWidget* widget, int margin, int spacing) {
    return box_in(QBoxLayout::LeftToRight, widget, margin, spacing);
}

QFrame* make_card() {
    auto* card = new QFrame;
    set_role(card, "card");
    return card;
}

QScrollArea* make_scrolling(QWidget* content) {
    auto* area = new QScrollArea;
    content->setObjectName("scrolled");
    area->viewport()->setObjectName("viewport");
    area->setWidget(content);
    area->setWidgetResizable(true);
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    area->setFocusPolicy(Qt::NoFocus);
    return area;
}

QBoxLayout* add_fold(QBoxLayout* column, const QString& title, const char* name) {
    auto* body = new QWidget;
    QPushButton* heading = make_button(" " + title, "link", name, {});
    const QPixmap down(":/chevron.png");
    QIcon arrow(down.transformed(QTransform().rotate(-90)));
    arrow.addPixmap(down, QIcon::Normal, QIcon::On);
    heading->setIcon(arrow);
    heading->setIconSize({10, 10});
    heading->setCheckable(true);
    body->setProperty("fold", QVariant::fromValue(heading));
    QObject::connect(heading, &QPushButton::toggled, body, &QWidget::setVisible);
    QObject::connect(heading, &QPushButton::clicked, body, [body](bool open) {
        if (open) {
            QTimer::singleShot(0, body, [body] {
                if (body->isVisible()) {
                    scroll_to(body);
                }
            });
        }
    });
    column->addWidget(heading);
    column->addWidget(body);
    body->hide();
    return column_in(body, 0, column->spacing());
}

} // namespace breakeven::window
