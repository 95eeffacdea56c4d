#pragma once

#include "models/alerts/trials.h"
#include "models/workspace/open_workspace.h"
#include "ui/frame/form_dialog.h"

class QCheckBox;

namespace hw::ui {

/// Where alerts go, with a test for each receiver. A URL or a key that is a secret goes to the keychain, and is
/// never shown again. The first channel for PagerDuty and the first for Teams have rows, and the rest are typed as
/// JSON.
class AlertsDialog : public FormDialog {
    Q_OBJECT

public:
    AlertsDialog(const ViewContext& context, OpenWorkspace& workspace, Trials& trials, QWidget* parent);

protected:
    Result<void> submit() override;

private:
    /// The fields of a receiver that has a secret.
    struct SecretRow {
        QLineEdit* secret = nullptr;
        /// Only a channel has one.
        QLineEdit* match = nullptr;
        bool removed = false;

        QString typed() const;
    };

    void addSecretRow(Receiver::Kind kind, const QString& label, const QString& hint);
    /// The settings as the dialog would leave them.
    AlertSettings changed(AlertSettings settings) const;
    Result<void> check() const;
    void test(Receiver::Kind kind);
    void sendTests(const AlertSettings& draft, QList<Receiver> receivers, const QHash<QString, QString>& typed);

    OpenWorkspace& m_workspace;
    Trials& m_trials;
    AlertSettings m_settings;
    QCheckBox* m_desktop;
    QCheckBox* m_beep;
    QLineEdit* m_alertmanager = nullptr;
    QLineEdit* m_otherKeys = nullptr;
    QLineEdit* m_otherChannels = nullptr;
    QMap<Receiver::Kind, SecretRow> m_rows;
};

} // namespace hw::ui
