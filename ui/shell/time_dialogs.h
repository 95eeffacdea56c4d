#pragma once

#include "ui/frame/form_dialog.h"

namespace hw::ui {

class Segments;

/// Takes the window to a time that is typed.
class GoToTimeDialog : public FormDialog {
    Q_OBJECT

public:
    GoToTimeDialog(const ViewContext& context, QWidget* parent);

protected:
    Result<void> submit() override;

private:
    QLineEdit* m_time;
};

/// Sets the charts to a range that is typed.
class TimeRangeDialog : public FormDialog {
    Q_OBJECT

public:
    TimeRangeDialog(const ViewContext& context, QWidget* parent);

protected:
    Result<void> submit() override;

private:
    QLineEdit* m_from;
    QLineEdit* m_to;
};

/// Saves a range of time as an incident file, or as a report.
class ExportDialog : public FormDialog {
    Q_OBJECT

public:
    ExportDialog(const ViewContext& context, bool report, QWidget* parent);

protected:
    Result<void> submit() override;

private:
    QString suffix() const;
    void browse();
    void finish(const QString& path, const Result<void>& saved);

    /// Null for an incident file.
    Segments* m_format = nullptr;
    QLineEdit* m_from = nullptr;
    /// Null for a report, which ends at the time shown.
    QLineEdit* m_to = nullptr;
    QLineEdit* m_path = nullptr;
    /// The user has agreed to replace this file.
    QString m_replace;
};

} // namespace hw::ui
