#pragma once

#include <QWidget>

#include "app/window/state/workspace.h"

class QLineEdit;

namespace breakeven::window {

class FormField;

/// Supposes another link, CPU or GPU for the current run.
class WhatIfForm : public QWidget {
public:
    explicit WhatIfForm(Workspace& workspace);

private:
    void follow_run();
    void apply();

    Workspace& workspace_;
    const Run* run_ = nullptr;
    QLineEdit* link_;
    QLineEdit* cpu_;
    QLineEdit* gpu_;
    FormField* link_field_ = nullptr;
    FormField* cpu_field_ = nullptr;
    FormField* gpu_field_ = nullptr;
};

} // namespace breakeven::window
