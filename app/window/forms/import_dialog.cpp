#include "app/window/forms/import_dialog.h"

#include <QFontDatabase>
#include <QHeaderView>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QRegularExpression>
#include <QTableWidget>

#include "app/window/widgets/card_chooser.h"
#include "app/window/widgets/form_field.h"
#include "engine/report/phrases.h"

namespace breakeven::window {
namespace {

QString beginnings_of(const std::vector<importing::Source>& sources) {
    QStringList parts;
    for (const importing::Source& source : sources) {
        const QStringList lines =
            qt(std::string_view(source.text).substr(0, 2000)).split(QRegularExpression("\r\n?|\n"));
        parts << qt(source.name) + ":\n  " + lines.mid(0, sources.size() == 1 ? 12 : 5).join("\n  ");
    }
    return parts.join('\n');
}

} // namespace

ImportDialog::ImportDialog(QWidget* parent, std::vector<importing::Source> sources)
    : QDialog(parent),
      sources_(std::move(sources)),
      reading_(new QTableWidget),
      message_(make_label("warning", {}, "import-message")),
      import_(make_button("Import", "primary", "import-accept", [this] {
          if (pause_.isActive()) {
              read_files();
          }
          if (recording_) {
              accept();
              emit imported(*recording_);
          }
      })) {
    setWindowTitle("Import timings");
    setObjectName("import-dialog");
    setAttribute(Qt::WA_DeleteOnClose);
    resize(QSize(1000, 660).boundedTo(parent->size()));
    QBoxLayout* row = row_in(this, 16, 20);
    auto* form = new QWidget;
    add_fields(column_in(form, 0, 8));
    QScrollArea* scrolling = make_scrolling(form);
    scrolling->setFixedWidth(290);
    row->addWidget(scrolling);
    QBoxLayout* column = column_in(nullptr, 0, 8);
    row->addLayout(column, 1);

    auto* beginnings = new QPlainTextEdit(beginnings_of(sources_));
    beginnings->setReadOnly(true);
    beginnings->setLineWrapMode(QPlainTextEdit::NoWrap);
    beginnings->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    beginnings->setAccessibleName("The first lines");
    reading_->setObjectName("import-reading");
    reading_->setAccessibleName("How the files are read");
    reading_->setEditTriggers(QAbstractItemView::NoEditTriggers);
    reading_->setShowGrid(false);
    reading_->verticalHeader()->hide();
    reading_->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft);
    reading_->horizontalHeader()->setStretchLastSection(true);
    column->addWidget(make_label("heading", "The first lines"));
    column->addWidget(beginnings, 1);
    column->addWidget(make_label("heading", "How they are read"));
    column->addWidget(reading_, 1);
    column->addWidget(message_);
    QBoxLayout* buttons = row_in(nullptr, 0, 8);
    column->addLayout(buttons);
    buttons->addStretch();
    buttons->addWidget(make_button("Cancel", "", "import-cancel", [this] { reject(); }));
    buttons->addWidget(import_);
    import_->setDefault(true);

    pause_.setSingleShot(true);
    pause_.setInterval(200);
    pause_.callOnTimeout(this, &ImportDialog::read_files);
    read_files();
}

void ImportDialog::add_fields(QBoxLayout* column) {
    using importing::Settings;
    column->setContentsMargins(0, 0, 8, 0);
    column->addWidget(make_label("heading", "What the files do not say"));
    const auto add = [&](Field field, std::string Settings::* setting, const QString& caption, const QString& example) {
        QLineEdit* edit = field == Field::card ? new CardChooser : make_edit(example);
        fields_[field] = new FormField(column, caption, "import-" + std::string(name_of(field)), edit, "");
        connect(edit, &QLineEdit::textChanged, this, [this, setting](const QString& text) {
            settings_.*setting = text.toStdString();
            pause_.start();
        });
    };
    add(Field::columns, &Settings::columns, "A table's columns, in order", "such as size, time or size, cpu, gpu");
    add(Field::unit, &Settings::unit, "Unit of the times", "ns, us, ms or s");
    add(Field::as_cpu, &Settings::as_cpu, "Ran on the CPU", "part of a name");
    add(Field::as_gpu, &Settings::as_gpu, "Ran on the GPU", "part of a name");
    add(Field::operation, &Settings::operation, "Operation", "such as gemm, or any name");
    add(Field::precision, &Settings::precision, "Precision", "such as f32 or f64");
    add(Field::transfer, &Settings::transfer, "Where the GPU's data was", "pageable, pinned or resident");
    add(Field::card, &Settings::card, "Card, to check the times against", "");
    add(Field::size, &Settings::size, "Size, for times that have none", "such as 1000 or 320x240");
    column->addStretch();
}

void ImportDialog::read_files() {
    pause_.stop();
    recording_.reset();
    show_reading({});
    for (const auto& [field, widget] : fields_) {
        widget->show_error("");
    }
    try {
        importing::Imported imported = importing::import_timings(sources_, settings_);
        show_reading(imported.reading);
        set_text(message_, report::joined_parts(imported.recording.machine.warnings, " "));
        recording_ = std::move(imported.recording);
    } catch (const FieldError& error) {
        set_text(message_, "Fill in the marked field, and this shows what was read.");
        FormField* field = fields_.at(fields_.contains(error.field()) ? error.field() : Field::operation);
        field->show_error(error.what());
        if (focusWidget() == nullptr) {
            field->editor()->setFocus();
        }
    } catch (const std::runtime_error& error) {
        set_text(message_, error.what());
    }
    import_->setEnabled(recording_.has_value());
}

void ImportDialog::show_reading(const report::Table& reading) {
    const std::vector<std::vector<std::string>> lines = reading.texts();
    reading_->setColumnCount(static_cast<int>(reading.columns.size()));
    reading_->setRowCount(static_cast<int>(reading.rows.size()));
    for (int column = 0; column < reading_->columnCount(); ++column) {
        reading_->setHorizontalHeaderItem(column, new QTableWidgetItem(qt(lines.front()[column])));
        for (int row = 0; row < reading_->rowCount(); ++row) {
            reading_->setItem(row, column, new QTableWidgetItem(qt(lines[row + 1][column])));
        }
    }
    reading_->resizeColumnsToContents();
}

} // namespace breakeven::window
