#include "ui/frame/form_dialog.h"

#include "ui/widgets/parts.h"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>

namespace hw::ui {

FormDialog::FormDialog(const ViewContext& context, const QString& title, const QString& explanation,
                       const QString& verb, QWidget* parent)
    : QDialog(parent),
      m_context(context),
      m_rows(new QFormLayout),
      m_outcome(new Banner(context.theme, true, 5)),
      m_submit(new QPushButton(verb)) {
    setWindowTitle(title);
    setAttribute(Qt::WA_DeleteOnClose);
    auto* text = new TextBlock(context.theme, Theme::Face::Body, true, 5);
    text->setText(explanation);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton(m_submit, QDialogButtonBox::AcceptRole);
    m_rows->setHorizontalSpacing(Theme::padding);
    m_rows->setVerticalSpacing(8);
    m_rows->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    QVBoxLayout* column = columnOf({plainLabel(title, Theme::Face::Title), text, m_outcome, nullptr, buttons}, 12);
    column->insertLayout(2, m_rows);
    column->setContentsMargins(Theme::pageMargin, Theme::padding, Theme::pageMargin, Theme::padding);
    setLayout(column);
    setMinimumWidth(580);
    m_submit->setDefault(true);
    m_outcome->hide();
    connect(buttons, &QDialogButtonBox::accepted, this, &FormDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &FormDialog::reject);
}

void FormDialog::addRow(const QString& label, std::initializer_list<QWidget*> editors) {
    QWidget* first = *editors.begin();
    QLabel* name = plainLabel(label, Theme::Face::Body, true);
    name->setMinimumHeight(label.isEmpty() ? 0 : Theme::rowHeight);
    if (!label.isEmpty())
        first->setAccessibleName(label);
    m_rowNumbers.insert(first, m_rows->rowCount());
    m_rows->addRow(name, rowOf(editors));
    // The buttons were made first, and must come last.
    for (QWidget* editor : editors) {
        if (editor && editor->focusPolicy() != Qt::NoFocus && !focusWidget())
            editor->setFocus();
    }
}

QLineEdit* FormDialog::addLine(const QString& label, const QString& text, const QString& hint, QWidget* beside) {
    auto* line = new QLineEdit(text);
    line->setPlaceholderText(hint);
    line->setMaxLength(2000);
    beside ? addRow(label, {line, beside}) : addRow(label, {line});
    connect(line, &QLineEdit::textEdited, this, [this] { report(Health::Unknown, {}); });
    return line;
}

void FormDialog::addWide(QWidget* widget) {
    m_rowNumbers.insert(widget, m_rows->rowCount());
    m_rows->addRow(widget);
}

void FormDialog::showRow(QWidget* first, bool shown) {
    m_rows->setRowVisible(m_rowNumbers.value(first), shown);
    fitHeight();
}

void FormDialog::report(Health health, const QString& headline, const QString& detail) {
    m_outcome->say(health, headline, sentence(detail));
    m_outcome->setVisible(!headline.isEmpty());
    fitHeight();
}

void FormDialog::showEvent(QShowEvent* event) {
    QDialog::showEvent(event);
    fitHeight();
}

void FormDialog::fitHeight() {
    // Text has its height only once it has been given its width.
    QMetaObject::invokeMethod(
        this,
        [this] {
            layout()->activate();
            setHeightOnScreen(*this, sizeHint().height());
        },
        Qt::QueuedConnection);
}

void FormDialog::accept() {
    const auto done = submit();
    if (done)
        QDialog::accept();
    else if (done.error().kind == Failure::Kind::UnderWay)
        report(Health::Unknown, done.error().message);
    else
        report(Health::Warning, "That cannot be done yet", done.error().message);
}

} // namespace hw::ui
