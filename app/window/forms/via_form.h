#pragma once

#include <QWidget>

#include "app/window/state/run_controller.h"

class QLineEdit;

namespace breakeven {

class FormField;

/// The command that takes runs to another machine.
class ViaForm : public QWidget {
public:
    explicit ViaForm(Bench& bench);

    [[nodiscard]] QString command() const;
    /// Starts nothing: reaching the machine may cost a login or a place in a queue.
    void fill(const QString& command);
    /// If not, the reason is on show beside the field.
    bool require_usable();

private:
    bool apply();
    void look_there();
    void unfold();

    Bench& bench_;
    QLineEdit* edit_;
    FormField* field_ = nullptr;
};

} // namespace breakeven
