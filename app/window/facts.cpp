#include "app/window/facts.h"

#include <QGridLayout>
#include <QLabel>

#include "app/window/parts.h"

namespace breakeven {

Facts::Facts() : grid_(new QGridLayout(this)) {
    grid_->setContentsMargins({});
    grid_->setHorizontalSpacing(12);
    grid_->setVerticalSpacing(5);
    grid_->setColumnStretch(1, 1);
}

void Facts::show_rows(const std::vector<Row>& rows) {
    while (labels_.size() < rows.size()) {
        const auto row = static_cast<int>(labels_.size());
        const auto [name, value] = labels_.emplace_back(make_label("name"), make_label("value"));
        name->setWordWrap(false);
        name->setAlignment(Qt::AlignTop);
        value->setAlignment(Qt::AlignTop | Qt::AlignRight);
        value->setMinimumWidth(1); // One long word must not widen the panel.
        grid_->addWidget(name, row, 0);
        grid_->addWidget(value, row, 1);
    }
    for (std::size_t index = 0; index < labels_.size(); ++index) {
        const Row row = index < rows.size() ? rows[index] : Row{};
        set_text(labels_[index].first, row.label);
        set_text(labels_[index].second, row.value);
    }
}

} // namespace breakeven
