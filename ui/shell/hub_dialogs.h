#pragma once

#include "models/alerts/trials.h"
#include "models/workspace/keychain.h"
#include "ui/frame/form_dialog.h"

namespace hw::ui {

/// Asks for a hub's address and a token. Once the hub has taken the token, that goes to the keychain, and the
/// window turns to the hub.
class ConnectDialog : public FormDialog {
    Q_OBJECT

public:
    ConnectDialog(const ViewContext& context, Keychain& keychain, Trials& trials, QWidget* parent);

protected:
    Result<void> submit() override;

private:
    Keychain& m_keychain;
    Trials& m_trials;
    QLineEdit* m_address;
    QLineEdit* m_token;
    QLineEdit* m_caFile;
};

/// Writes the workspace without its passwords, and a systemd unit that serves it.
class ServiceExportDialog : public FormDialog {
    Q_OBJECT

public:
    ServiceExportDialog(const ViewContext& context, Workspace workspace, QWidget* parent);

protected:
    Result<void> submit() override;

private:
    Workspace m_workspace;
    QLineEdit* m_folder;
    QLineEdit* m_listen;
};

} // namespace hw::ui
