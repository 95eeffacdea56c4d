#include "ui/widgets/command_preview.h"

#include "models/text/wording.h"
#include "ui/widgets/parts.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QOperatingSystemVersion>
#include <QPlainTextEdit>

namespace hw::ui {

void previewAndCopy(QWidget* parent, const Command& command, const QString& explanation) {
    auto* dialog = new QDialog(parent);
    dialog->setObjectName("commandPreview");
    dialog->setWindowTitle(plainLine(command.title));
    dialog->setAttribute(Qt::WA_DeleteOnClose);

    QLabel* title = plainLabel(plainLine(command.title), Theme::Face::Title);
    title->setWordWrap(true);
    QLabel* advice = plainLabel(explanation, Theme::Face::Body, true);
    if (QOperatingSystemVersion::currentType() == QOperatingSystemVersion::Windows &&
        command.text.contains("curl "))
        advice->setText(explanation + " It runs in Git Bash, and not in cmd or PowerShell.");
    auto* text = new QPlainTextEdit(command.text);
    text->setAccessibleName("What is copied");
    text->setReadOnly(true);
    text->setFont(Theme::font(Theme::Face::Mono));
    text->setTabChangesFocus(true);

    auto* buttons = new QDialogButtonBox;
    buttons->addButton("Cancel", QDialogButtonBox::RejectRole);
    QPushButton* copy = buttons->addButton("Copy", QDialogButtonBox::AcceptRole);
    copy->setDefault(true);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(dialog, &QDialog::accepted, dialog, [copied = command.text] { copyText(copied); });

    QVBoxLayout* column = columnOf({title, advice, cardAround(text), buttons}, 12);
    column->setContentsMargins(Theme::pageMargin, Theme::padding, Theme::pageMargin, Theme::padding);
    dialog->setLayout(column);
    const int lines = static_cast<int>(std::clamp<qsizetype>(command.text.count('\n') + 3, 5, 24));
    dialog->resize(860, 170 + lines * text->fontMetrics().lineSpacing());
    copy->setFocus();
    dialog->open();
}

} // namespace hw::ui
