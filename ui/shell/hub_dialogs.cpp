#include "ui/shell/hub_dialogs.h"

#include "models/workspace/service_export.h"
#include "ui/widgets/parts.h"

#include <QFileDialog>
#include <QLineEdit>

namespace hw::ui {

ConnectDialog::ConnectDialog(const ViewContext& context, Keychain& keychain, Trials& trials, QWidget* parent)
    : FormDialog(
          context, "Connect to a hub",
          "This window then shows what the hub watches. It stops polling, and stops sending your own workspace's "
          "alerts. The token goes to the system's keychain.",
          "Connect", parent),
      m_keychain(keychain),
      m_trials(trials) {
    const std::optional<HubAccess> last = HubAccess::last();
    QPushButton* browse = linkButton("Browse…");
    m_address = addLine("Address", last ? last->url.toString() : QString(), "https://hub.example.com:8443");
    m_token = addLine("Token", {}, last ? "Leave empty to use the saved one" : "From whoever runs the hub");
    m_token->setEchoMode(QLineEdit::Password);
    m_caFile = addLine("CA certificate", last ? last->caFile : QString(), "Only for a private authority", browse);
    connect(browse, &QPushButton::clicked, this, [this] {
        if (const QString path = QFileDialog::getOpenFileName(this, "CA certificate"); !path.isEmpty())
            m_caFile->setText(path);
    });
}

Result<void> ConnectDialog::submit() {
    if (m_address->text().trimmed().isEmpty())
        return invalid("fill in Address");
    Result<HubAccess> access = HubAccess::parse(m_address->text(), m_caFile->text());
    if (!access)
        return fail(access.error());
    access->token = m_token->text().trimmed();
    submitButton().setEnabled(false);
    whenReady(m_trials.tryHub(*access), this, [this, hub = *access](const Result<void>& reached) {
        submitButton().setEnabled(true);
        if (!reached) {
            report(Health::Warning, "Not connected", reached.error().message);
            return;
        }
        hub.remember();
        if (!hub.token.isEmpty())
            m_keychain.store(hub.keychainAccount(), hub.token);
        done(Accepted);
        emit context().navigator.hubWanted(hub);
    });
    return fail(Failure::Kind::UnderWay, "Connecting…");
}

ServiceExportDialog::ServiceExportDialog(const ViewContext& context, Workspace workspace, QWidget* parent)
    : FormDialog(
          context, "Export for a hub",
          "Writes this workspace with an environment variable in place of each password, a file to fill those in, "
          "and a systemd unit. The manual's page on the hub says where they go.",
          "Export", parent),
      m_workspace(std::move(workspace)),
      m_folder(addLine("Folder", QDir::toNativeSeparators(QDir::home().filePath("highwater-hub")), "A new folder")),
      m_listen(addLine("The hub listens on", ServiceExport::usualListen, "HOST:PORT")) {}

Result<void> ServiceExportDialog::submit() {
    const QString folder = m_folder->text().trimmed();
    if (folder.isEmpty())
        return invalid("fill in Folder");
    return ServiceExport::of(m_workspace).and_then([&](const ServiceExport& made) {
        return made.write(folder, m_listen->text()).map([&] {
            const QString next =
                QString("Its file “passwords” has %1 to fill in.").arg(counted(made.secrets.size(), "value"));
            emit context().navigator.noticeWanted(Health::Ok, "Exported to " + folder,
                                                  (QStringList{next} + made.cautions).join(' '));
        });
    });
}

} // namespace hw::ui
