#pragma once

#include "models/alerts/trials.h"
#include "models/workspace/open_workspace.h"
#include "ui/frame/form_dialog.h"

class QCheckBox;

namespace hw::ui {

/// Where alerts go, with a test for each channel. A webhook's URL is a secret: it goes to the keychain, and is
/// never shown again.
class AlertsDialog : public FormDialog {
    Q_OBJECT

public:
    AlertsDialog(const ViewContext& context, OpenWorkspace& workspace, Trials& trials, QWidget* parent);

protected:
    Result<void> submit() override;

private:
    /// `keys` as the dialog would leave them.
    QJsonObject changed(QJsonObject keys) const;
    void test(AlertChannel channel);

    OpenWorkspace& m_workspace;
    Trials& m_trials;
    AlertSettings m_settings;
    QCheckBox* m_desktop;
    QCheckBox* m_beep;
    QLineEdit* m_webhook = nullptr;
    QLineEdit* m_alertmanager = nullptr;
    bool m_removeWebhook = false;
};

} // namespace hw::ui
