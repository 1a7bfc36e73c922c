#pragma once

#include "app/window/state/run_controller.h"
#include "app/window/widgets/builders.h"
#include "app/window/widgets/page.h"

namespace breakeven::window {

class NameValueList;

/// The hardware and its measured ceilings: this machine's, or those of the open recording.
class MachinePage : public Page {
public:
    MachinePage(const Workspace& workspace, RunController& controller);

protected:
    void build(QBoxLayout* column, QBoxLayout* heading) override;
    void refresh() override;

private:
    const Workspace& workspace_;
    RunController& controller_;
    QComboBox* source_ = nullptr;
    QPushButton* again_ = nullptr;
    std::array<QBoxLayout*, 2> columns_{};
    std::vector<std::pair<QLabel*, NameValueList*>> sections_;
};

} // namespace breakeven::window
