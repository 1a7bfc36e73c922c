#include "app/window/widgets/theme.h"

#include <QApplication>
#include <QFile>
#include <QPalette>
#include <QStyleFactory>

#include "app/charts/colours.h"

namespace breakeven::window {

void apply_theme(bool dark) {
    const charts::Colours& colours = charts::colours_for(dark);
    QPalette palette(colours.card, colours.backdrop);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, colours.text);
        palette.setColor(QPalette::Disabled, role, colours.tint(colours.muted, 0.6F));
    }
    palette.setColor(QPalette::Base, colours.card);
    palette.setColor(QPalette::AlternateBase, colours.backdrop);
    palette.setColor(QPalette::ToolTipBase, colours.card);
    palette.setColor(QPalette::PlaceholderText, colours.muted);
    palette.setColor(QPalette::Highlight, colours.accent);
    palette.setColor(QPalette::HighlightedText, colours.on_accent);

    QFile file(":/theme.qss");
    file.open(QIODevice::ReadOnly);
    QString sheet = QString::fromUtf8(file.readAll());
    const std::initializer_list<std::pair<QString, QColor>> named{
        {"backdrop", colours.backdrop}, {"card", colours.card}, {"border", colours.border},
        {"grid", colours.grid},         {"text", colours.text}, {"muted", colours.muted},
        {"accent", colours.accent},     {"good", colours.good}, {"on-accent", colours.on_accent},
        {"warning", colours.warning},   {"bad", colours.bad}};
    for (const auto& [name, colour] : named) {
        sheet.replace("@tint-" + name, colours.tint(colour).name()).replace("@" + name, colour.name());
    }

    if (qApp->styleSheet().isEmpty()) {
        QApplication::setStyle(QStyleFactory::create("Fusion"));
        QApplication::setFont(charts::font_of(13));
    }
    QApplication::setPalette(palette);
    qApp->setStyleSheet(sheet);
}

} // namespace breakeven::window
