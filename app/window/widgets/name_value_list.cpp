#include "app/window/widgets/name_value_list.h"

namespace breakeven::window {

NameValueList::NameValueList() : column_(column_in(this, 0, 5)) {}

void NameValueList::show_rows(const std::vector<report::Row>& rows) {
    while (labels_.size() < rows.size()) {
        const auto [name, value] = labels_.emplace_back(make_label("name"), make_label("value"));
        name->setWordWrap(false);
        name->setAlignment(Qt::AlignTop);
        value->setAlignment(Qt::AlignTop | Qt::AlignRight);
        value->setMinimumWidth(1); // One long word must not widen the panel.
        QBoxLayout* row = row_in(nullptr, 0, 12);
        column_->addLayout(row);
        row->addWidget(name);
        row->addWidget(value, 1);
    }
    for (std::size_t index = 0; index < labels_.size(); ++index) {
        const report::Row row = index < rows.size() ? rows[index] : report::Row{};
        set_text(labels_[index].first, row.label);
        set_text(labels_[index].second, row.value);
    }
}

} // namespace breakeven::window
