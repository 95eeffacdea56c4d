#pragma once

#include "ui/frame/view_context.h"
#include "ui/widgets/banner.h"

#include <QDialog>

class QFormLayout;
class QLineEdit;
class QPushButton;

namespace hw::ui {

/// A small dialog of labelled fields. It stays open, and says why, when what was typed cannot be used. It deletes
/// itself when closed.
class FormDialog : public QDialog {
    Q_OBJECT

public:
    FormDialog(const ViewContext& context, const QString& title, const QString& explanation, const QString& verb,
               QWidget* parent);

    void accept() override;

protected:
    /// Does what the dialog is for.
    virtual Result<void> submit() = 0;

    /// A null widget in `editors` is a stretch. The first gets the label as its accessible name.
    void addRow(const QString& label, std::initializer_list<QWidget*> editors);
    QLineEdit* addLine(const QString& label, const QString& text, const QString& hint, QWidget* beside = nullptr);
    /// Across both columns.
    void addWide(QWidget* widget);
    /// `first` is the first editor of a row.
    void showRow(QWidget* first, bool shown);
    /// An empty headline takes the report away.
    void report(Health health, const QString& headline, const QString& detail = {});
    const ViewContext& context() const { return m_context; }
    QPushButton& submitButton() const { return *m_submit; }

    void showEvent(QShowEvent* event) override;

private:
    void fitHeight();

    const ViewContext& m_context;
    QFormLayout* m_rows;
    QHash<QWidget*, int> m_rowNumbers;
    Banner* m_outcome;
    QPushButton* m_submit;
};

} // namespace hw::ui
