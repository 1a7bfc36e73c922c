#pragma once

#include <QDialog>

#include "app/charts/picture.h"
#include "app/window/widgets/builders.h"

class QCheckBox;

namespace breakeven::window {

class FormField;

/// Shows a figure as it will be exported, and asks for its size and theme.
class PictureDialog : public QDialog {
    Q_OBJECT

public:
    enum class Destination { png, svg, pdf, clipboard };

    /// Deletes itself when closed.
    PictureDialog(QWidget* parent, charts::Figure figure, const charts::PictureStyle& style);

signals:
    void chosen(Destination destination, const charts::PictureStyle& style);

private:
    void preview();

    charts::Figure figure_;
    charts::PictureStyle style_;
    QComboBox* size_;
    FormField* size_field_ = nullptr;
    QCheckBox* dark_;
    QLabel* preview_;
    QWidget* buttons_;
};

} // namespace breakeven::window
