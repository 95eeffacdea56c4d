#pragma once

#include "models/alerts/trials.h"
#include "models/workspace/open_workspace.h"
#include "ui/frame/form_dialog.h"

class QPlainTextEdit;

namespace hw::ui {

/// What `highwater doctor` says, for the workspace that is being watched.
class DoctorDialog : public FormDialog {
    Q_OBJECT

public:
    DoctorDialog(const ViewContext& context, const OpenWorkspace& workspace, Trials& trials, QWidget* parent);

protected:
    Result<void> submit() override;

private:
    QPlainTextEdit* m_text;
    QLineEdit* m_file = nullptr;
    /// By place in the workspace.
    QMap<qsizetype, Examination> m_examined;
};

} // namespace hw::ui
