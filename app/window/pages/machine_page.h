#pragma once

#include "app/window/state/run_controller.h"
#include "app/window/widgets/page.h"

class QComboBox;
class QPushButton;

namespace breakeven {

class Facts;

/// The hardware and its measured ceilings: this machine's, or those of the open recording.
class MachinePage : public Page {
public:
    MachinePage(const Workspace& workspace, Bench& bench);

protected:
    void build(QBoxLayout* column, QBoxLayout* heading) override;
    void refresh() override;

private:
    const Workspace& workspace_;
    Bench& bench_;
    QComboBox* source_ = nullptr;
    QPushButton* again_ = nullptr;
    std::array<QBoxLayout*, 2> columns_{};
    std::vector<std::pair<QLabel*, Facts*>> sections_;
};

} // namespace breakeven
