#pragma once

#include "models/workspace/open_workspace.h"
#include "ui/frame/form_dialog.h"

namespace hw::ui {

/// The workspace's name, how often it polls, and how much history it keeps.
class WorkspaceDialog : public FormDialog {
    Q_OBJECT

public:
    WorkspaceDialog(const ViewContext& context, OpenWorkspace& workspace, QWidget* parent);

protected:
    Result<void> submit() override;

private:
    OpenWorkspace& m_workspace;
    /// By key.
    QMap<QString, QLineEdit*> m_lines;
};

} // namespace hw::ui
