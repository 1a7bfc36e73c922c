#pragma once

#include <QWidget>
#include <vector>

#include "engine/report/table.h"

class QGridLayout;
class QLabel;

namespace breakeven {

/// Names on the left and values on the right. Its labels are reused, because making them is slow.
class Facts : public QWidget {
public:
    Facts();
    void show_rows(const std::vector<Row>& rows);

private:
    QGridLayout* grid_;
    std::vector<std::pair<QLabel*, QLabel*>> labels_;
};

} // namespace breakeven
