#pragma once

#include <QWidget>
#include <vector>

#include "engine/report/table.h"

class QBoxLayout;
class QLabel;

namespace breakeven::window {

/// Names on the left and values on the right. Its labels are reused, because making them is slow.
class NameValueList : public QWidget {
public:
    NameValueList();
    void show_rows(const std::vector<report::Row>& rows);

private:
    QBoxLayout* column_;
    std::vector<std::pair<QLabel*, QLabel*>> labels_;
};

} // namespace breakeven::window
