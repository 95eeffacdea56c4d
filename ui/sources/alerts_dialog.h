#pragma once

#include "ui/frame/form_dialog.h"

class QCheckBox;

namespace hw::ui {

/// Where alerts go, with a test for each channel. A webhook's URL is a secret: it goes to the keychain, and is
/// never shown again.
class AlertsDialog : public FormDialog {
    Q_OBJECT

public:
    AlertsDialog(const ViewContext& context, QWidget* parent);

protected:
    Result<void> submit() override;

private:
    /// `keys` as the dialog would leave them.
    QJsonObject changed(QJsonObject keys) const;
    void test(AlertChannel channel);

    AlertSettings m_settings;
    QCheckBox* m_desktop;
    QCheckBox* m_beep;
    QLineEdit* m_webhook = nullptr;
    QLineEdit* m_alertmanager = nullptr;
    bool m_removeWebhook = false;
};

} // namespace hw::ui
