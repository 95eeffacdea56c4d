#include "ui/sources/alerts_dialog.h"

#include "models/text/address.h"
#include "ui/widgets/parts.h"

#include <QCheckBox>
#include <QLineEdit>

namespace hw::ui {

AlertsDialog::AlertsDialog(const ViewContext& context, OpenWorkspace& workspace, Trials& trials, QWidget* parent)
    : FormDialog(context, "Alerts",
                 "Each finding is announced once when it opens and once when it resolves. The webhook's URL goes "
                 "to the system's keychain.",
                 "Save", parent),
      m_workspace(workspace),
      m_trials(trials),
      m_settings(AlertSettings::of(workspace.workspace())),
      m_desktop(new QCheckBox("Show a notification")),
      m_beep(new QCheckBox("Beep for a new critical finding")) {
    static constexpr auto webhookHint = "A Slack incoming webhook, or any URL that takes JSON";
    m_desktop->setMinimumHeight(Theme::rowHeight);
    m_desktop->setChecked(m_settings.desktop());
    m_beep->setChecked(m_settings.beep());
    addRow("Desktop", {m_desktop, m_beep, nullptr});
    m_desktop->setAccessibleName(m_desktop->text());

    QPushButton* testWebhook = linkButton("Send test");
    QPushButton* remove = linkButton("Remove");
    QPushButton* testAlertmanager = linkButton("Send test");
    testWebhook->setAccessibleName("Send a test to the webhook");
    testAlertmanager->setAccessibleName("Send a test to Alertmanager");
    const bool hasWebhook = m_settings.has(AlertChannel::Webhook);
    m_webhook = addLine("Webhook", {}, hasWebhook ? "Set. Type another URL to replace it" : webhookHint,
                        widgetAround(rowOf({remove, testWebhook}, 0)));
    m_webhook->setEchoMode(QLineEdit::Password);
    remove->setVisible(hasWebhook);
    const auto address = parseAddress(m_settings.keys.value("alertmanager_url").toString());
    m_alertmanager = addLine("Alertmanager", address ? address->url.toString() : QString(),
                             "http://alerts.example.com:9093", testAlertmanager);

    connect(testWebhook, &QPushButton::clicked, this, [this] { test(AlertChannel::Webhook); });
    connect(testAlertmanager, &QPushButton::clicked, this, [this] { test(AlertChannel::Alertmanager); });
    connect(remove, &QPushButton::clicked, this, [this, remove] {
        m_removeWebhook = true;
        m_webhook->setPlaceholderText(webhookHint);
        remove->hide();
    });
}

QJsonObject AlertsDialog::changed(QJsonObject keys) const {
    const bool typed = !m_webhook->text().trimmed().isEmpty();
    keys["desktop"] = m_desktop->isChecked();
    keys["beep"] = m_beep->isChecked();
    if (typed || m_removeWebhook) {
        for (const char* key : {"webhook_url", "webhook_url_env", "webhook_url_file", "webhook_in_keychain"})
            keys.remove(key);
    }
    if (typed)
        keys["webhook_in_keychain"] = true;
    if (const QString url = m_alertmanager->text().trimmed(); m_alertmanager->isModified())
        keys.insert("alertmanager_url", url.isEmpty() ? QJsonValue(QJsonValue::Undefined) : QJsonValue(url));
    return keys;
}

void AlertsDialog::test(AlertChannel channel) {
    AlertSettings draft = m_settings;
    draft.keys = changed(draft.keys);
    if (!draft.has(channel)) {
        report(Health::Warning, "Type its address first");
        return;
    }
    QHash<QString, QString> typed;
    if (!m_webhook->text().trimmed().isEmpty())
        typed.insert(draft.webhookAccount(), m_webhook->text());
    report(Health::Unknown, "Sending…");
    whenReady(m_trials.sendTestAlert(channel, draft, typed), this, [this](const Result<void>& sent) {
        if (sent)
            report(Health::Ok, "The test was delivered");
        else
            report(Health::Critical, "The test was not delivered", sent.error().message);
    });
}

Result<void> AlertsDialog::submit() {
    const auto address = parseAddress(m_alertmanager->text());
    if (!m_alertmanager->text().trimmed().isEmpty() && (!address || !address->password.isEmpty()))
        return invalid(address ? "Alertmanager's login does not go in its address: set username and password_env "
                                 "under alerts in the workspace file"
                               : "Alertmanager: " + address.error().message);
    return m_workspace.edit([this](QJsonObject& json) { json["alerts"] = changed(json["alerts"].toObject()); })
        .map([&] {
            if (const QString url = m_webhook->text().trimmed(); !url.isEmpty())
                m_workspace.keychain().store(m_settings.webhookAccount(), url);
            else if (m_removeWebhook && m_settings.keys.contains("webhook_in_keychain"))
                m_workspace.keychain().remove(m_settings.webhookAccount());
        });
}

} // namespace hw::ui
