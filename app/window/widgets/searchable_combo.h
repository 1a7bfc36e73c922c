#pragma once

#include <QComboBox>

namespace breakeven::window {

/// A row that names the items below it, and cannot be chosen.
void add_heading(QComboBox* box, const QString& text);

/// Typing lists the items that contain the text, and Enter chooses the best. Other text is dropped.
void make_searchable(QComboBox* box);

} // namespace breakeven::window
