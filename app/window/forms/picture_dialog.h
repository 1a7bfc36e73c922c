#pragma once

#include <QDialog>
#include <functional>

#include "app/charts/picture.h"

class QCheckBox;
class QComboBox;
class QLabel;

namespace breakeven {

class FormField;

/// Shows a figure as it will be exported, and asks for its size and theme.
class PictureDialog : public QDialog {
public:
    enum class Destination { png, svg, pdf, clipboard };

    /// Deletes itself when closed.
    PictureDialog(QWidget* parent, Figure figure, const PictureStyle& style,
                  std::function<void(Destination, const PictureStyle&)> on_chosen);

private:
    void preview();

    Figure figure_;
    PictureStyle style_;
    QComboBox* size_;
    FormField* size_field_ = nullptr;
    QCheckBox* dark_;
    QLabel* preview_;
    QWidget* buttons_;
};

} // namespace breakeven
