#include "ui/sources/alerts_dialog.h"

#include "models/text/address.h"
#include "models/text/pairs_text.h"
#include "models/workspace/key_table.h"
#include "ui/widgets/parts.h"

#include <QCheckBox>
#include <QJsonArray>
#include <QLineEdit>

namespace hw::ui {
namespace {

using ReceiverKind = Receiver::Kind;

/// Empty for a receiver that is no channel.
QString channelTypeOf(ReceiverKind kind) {
    if (kind == ReceiverKind::PagerDuty)
        return "pagerduty";
    return kind == ReceiverKind::Teams ? "teams" : "";
}

/// The one that the dialog edits. It has no secret if the settings lack it.
Receiver receiverOf(ReceiverKind kind, const AlertSettings& settings) {
    if (kind == ReceiverKind::Webhook)
        return settings.webhook();
    if (kind == ReceiverKind::Heartbeat)
        return settings.heartbeat();
    for (const Receiver& channel : settings.channels()) {
        if (channel.kind == kind)
            return channel;
    }
    return {.kind = kind,
            .keys = {{key::type, channelTypeOf(kind)}},
            .secretKey = kind == ReceiverKind::PagerDuty ? key::routingKey : key::url,
            .keychainKey = key::inKeychain};
}

/// Puts `after` in the place of `before` among the channels. One with no secret is left out.
void replaceChannel(QJsonObject& keys, const Receiver& before, const Receiver& after) {
    QJsonArray channels = keys.value(key::channels).toArray();
    const qsizetype place = std::find(channels.begin(), channels.end(), QJsonValue(before.keys)) - channels.begin();
    if (place < channels.size())
        channels.removeAt(place);
    if (after.hasSecret())
        channels.insert(place, after.keys);
    keys.insert(key::channels, channels.isEmpty() ? QJsonValue(QJsonValue::Undefined) : QJsonValue(channels));
}

/// The keys of `alerts` that have no row of their own. None holds a secret.
QStringList otherKeyNames() {
    static const QStringList withRows{
        key::desktop,           key::beep,         key::alertmanagerUrl,    key::webhookUrl,
        key::webhookInKeychain, key::heartbeatUrl, key::heartbeatInKeychain};
    QStringList names;
    for (const QString& path : workspaceKeys()) {
        const QString name = path.section('.', 1);
        if (path.section('.', 0, 0) == key::alerts && !name.contains('.') && !withRows.contains(name))
            names << name;
    }
    return names;
}

QJsonObject otherKeysOf(const AlertSettings& settings) {
    QJsonObject others;
    for (const QString& name : otherKeyNames())
        others.insert(name, settings.keys[name]);
    return others;
}

/// Those that have no row. One with a secret written into it is not put on screen, and stays as it is.
QJsonArray otherChannelsOf(const AlertSettings& settings) {
    QJsonArray others;
    for (const Receiver& channel : settings.channels()) {
        const bool hasRow = channel.kind != ReceiverKind::Webhook && channel == receiverOf(channel.kind, settings);
        if (!hasRow && !channel.keys.contains(key::url) && !channel.keys.contains(key::routingKey))
            others << channel.keys;
    }
    return others;
}

void replaceOtherChannels(AlertSettings& settings, const QJsonArray& typed) {
    const QJsonArray shown = otherChannelsOf(settings);
    QJsonArray channels;
    for (const auto& channel : settings.keys.value(key::channels).toArray()) {
        if (!shown.contains(channel))
            channels << channel;
    }
    for (const auto& channel : typed)
        channels << channel;
    settings.keys.insert(key::channels,
                         channels.isEmpty() ? QJsonValue(QJsonValue::Undefined) : QJsonValue(channels));
}

QJsonValue valueTypedIn(const QLineEdit& line) {
    return pairsField({}).valueOf(line.text().trimmed(), {});
}

QStringList addressesIn(const QLineEdit& line) {
    return line.text().replace(',', ' ').split(' ', Qt::SkipEmptyParts);
}

} // namespace

QString AlertsDialog::SecretRow::typed() const {
    return secret->text().trimmed();
}

AlertsDialog::AlertsDialog(const ViewContext& context, OpenWorkspace& workspace, Trials& trials, QWidget* parent)
    : FormDialog(
          context, "Alerts",
          "Each finding is announced once when it opens and once when it resolves. Secret URLs and keys go to the "
          "system's keychain.",
          "Save", parent),
      m_workspace(workspace),
      m_trials(trials),
      m_settings(AlertSettings::of(workspace.workspace())),
      m_desktop(new QCheckBox("Show a notification")),
      m_beep(new QCheckBox("Beep for a new critical finding")) {
    setMinimumWidth(680);
    m_desktop->setMinimumHeight(Theme::rowHeight);
    m_desktop->setChecked(m_settings.desktop());
    m_beep->setChecked(m_settings.beep());
    addRow("Desktop", {m_desktop, m_beep, nullptr});
    m_desktop->setAccessibleName(m_desktop->text());

    addSecretRow(ReceiverKind::Webhook, "Webhook", "A Slack incoming webhook, or any URL that takes JSON");
    QStringList addresses;
    for (const Receiver& each : m_settings.alertmanagers())
        addresses << parseAddress(each.keys[key::alertmanagerUrl].toString()).value_or(Address()).url.toString();
    QPushButton* testAlertmanager = linkButton("Send test");
    testAlertmanager->setAccessibleName("Send a test to Alertmanager");
    m_alertmanager = addLine("Alertmanager", addresses.join(", "),
                             "http://am-0.example.com:9093, http://am-1.example.com:9093", testAlertmanager);
    connect(testAlertmanager, &QPushButton::clicked, this, [this] { test(ReceiverKind::Alertmanager); });
    addSecretRow(ReceiverKind::PagerDuty, "PagerDuty", "The integration key of an Events API v2 integration");
    addSecretRow(ReceiverKind::Teams, "Teams", "The URL of a workflow that takes webhook requests");
    addSecretRow(ReceiverKind::Heartbeat, "Heartbeat", "The URL of a dead man's switch");
    const QJsonArray channels = otherChannelsOf(m_settings);
    m_otherChannels = addLine("Other channels", channels.isEmpty() ? QString() : jsonField({}).toText(channels),
                              R"([{"type": "webhook", "url_env": "OPS_HOOK"}])");
    m_otherKeys = addLine("Other keys", pairsField({}).toText(otherKeysOf(m_settings)),
                          "username=highwater, password_env=AM_PASSWORD, heartbeat_interval=1m");
}

void AlertsDialog::addSecretRow(ReceiverKind kind, const QString& label, const QString& hint) {
    const Receiver saved = receiverOf(kind, m_settings);
    const bool isChannel = !channelTypeOf(kind).isEmpty();
    QPushButton* remove = linkButton("Remove");
    QPushButton* sendTest = linkButton("Send test");
    sendTest->setAccessibleName("Send a test to " + (isChannel ? label : saved.title));
    SecretRow& row = m_rows[kind];
    row.secret = addLine(label, {}, saved.hasSecret() ? "Set. Type another to replace it" : hint,
                         widgetAround(rowOf({remove, sendTest}, 0)));
    row.secret->setEchoMode(QLineEdit::Password);
    remove->setVisible(saved.hasSecret());
    if (isChannel)
        row.match = addLine(label + " only for", pairsText(saved.keys[key::match].toObject()),
                            "Everything, or such as severity=critical|unknown, team=payments");

    connect(sendTest, &QPushButton::clicked, this, [this, kind] { test(kind); });
    connect(remove, &QPushButton::clicked, this, [this, kind, remove, hint] {
        m_rows[kind].removed = true;
        m_rows[kind].secret->setPlaceholderText(hint);
        remove->hide();
    });
}

AlertSettings AlertsDialog::changed(AlertSettings settings) const {
    settings.keys[key::desktop] = m_desktop->isChecked();
    settings.keys[key::beep] = m_beep->isChecked();
    if (const QStringList addresses = addressesIn(*m_alertmanager); m_alertmanager->isModified()) {
        settings.keys.remove(key::alertmanagerUrl);
        if (!addresses.isEmpty())
            settings.keys[key::alertmanagerUrl] =
                addresses.size() == 1 ? QJsonValue(addresses.first()) : QJsonArray::fromStringList(addresses);
    }
    if (m_otherChannels->isModified())
        replaceOtherChannels(settings, valueTypedIn(*m_otherChannels).toArray());
    for (const QString& name : m_otherKeys->isModified() ? otherKeyNames() : QStringList())
        settings.keys.insert(name, valueTypedIn(*m_otherKeys).toObject().value(name));
    for (auto row = m_rows.begin(); row != m_rows.end(); ++row) {
        const Receiver before = receiverOf(row.key(), settings);
        Receiver after = before;
        if (row->removed || !row->typed().isEmpty()) {
            for (const QString& key : keysOfSecret(before.secretKey) + QStringList{before.keychainKey})
                after.keys.remove(key);
        }
        if (!row->typed().isEmpty())
            after.keys[before.keychainKey] = true;
        if (row->match && row->match->isModified())
            after.keys[key::match] = pairsIn(row->match->text().trimmed());
        if (!row->match)
            settings.keys = after.keys;
        else if (after != before)
            replaceChannel(settings.keys, before, after);
    }
    return settings;
}

Result<void> AlertsDialog::check() const {
    for (const QString& typed : addressesIn(*m_alertmanager)) {
        const auto address = parseAddress(typed);
        if (!address)
            return invalid("Alertmanager: " + address.error().message);
        if (!address->password.isEmpty())
            return invalid(
                "Alertmanager's login does not go in its address: set username and password_env under Other keys");
    }
    if (const QJsonValue channels = valueTypedIn(*m_otherChannels); !channels.isArray() && !channels.isUndefined())
        return invalid("Other channels must be a list in JSON, […]");
    const QJsonValue others = valueTypedIn(*m_otherKeys);
    if (!others.isObject() && !others.isUndefined())
        return invalid("Other keys must be like username=highwater, password_env=AM_PASSWORD");
    for (const QString& name : others.toObject().keys()) {
        if (!otherKeyNames().contains(name))
            return invalid(
                QString("\"%1\" is not one of the Other keys, which are %2").arg(name, otherKeyNames().join(", ")));
    }
    const QStringList before = m_settings.mistakes();
    for (const QString& mistake : changed(m_settings).mistakes()) {
        if (!before.contains(mistake))
            return invalid(mistake);
    }
    return {};
}

void AlertsDialog::test(ReceiverKind kind) {
    const AlertSettings draft = changed(m_settings);
    QList<Receiver> receivers;
    QHash<QString, QString> typed;
    if (kind == ReceiverKind::Alertmanager) {
        receivers = draft.alertmanagers();
    } else if (const Receiver receiver = receiverOf(kind, draft); receiver.hasSecret()) {
        receivers << receiver;
        if (!m_rows[kind].typed().isEmpty())
            typed.insert(receiver.keychainAccount, m_rows[kind].typed());
    }
    if (receivers.isEmpty()) {
        report(Health::Warning, kind == ReceiverKind::PagerDuty ? "Type its key first" : "Type its address first");
        return;
    }
    report(Health::Unknown, "Sending…");
    sendTests(draft, receivers, typed);
}

void AlertsDialog::sendTests(const AlertSettings& draft, QList<Receiver> receivers,
                             const QHash<QString, QString>& typed) {
    const Receiver first = receivers.takeFirst();
    whenReady(m_trials.sendTestAlert(first, draft, typed), this,
              [this, draft, receivers, typed, kind = first.kind](const Result<void>& sent) {
                  if (!sent)
                      report(Health::Critical, "The test was not delivered", sent.error().message);
                  else if (!receivers.isEmpty())
                      sendTests(draft, receivers, typed);
                  else
                      report(Health::Ok, "The test was delivered",
                             kind == ReceiverKind::PagerDuty ? "Resolve it in PagerDuty" : "");
              });
}

Result<void> AlertsDialog::submit() {
    const auto save = [this](QJsonObject& json) {
        AlertSettings onDisk = m_settings;
        onDisk.keys = json[key::alerts].toObject();
        json[key::alerts] = changed(onDisk).keys;
    };
    return check().and_then([&] { return m_workspace.edit(save); }).map([this] {
        const AlertSettings saved = AlertSettings::of(m_workspace.workspace());
        for (auto row = m_rows.cbegin(); row != m_rows.cend(); ++row) {
            const Receiver before = receiverOf(row.key(), m_settings);
            if (!row->typed().isEmpty())
                m_workspace.keychain().store(receiverOf(row.key(), saved).keychainAccount, row->typed());
            else if (row->removed && before.keys.contains(before.keychainKey))
                m_workspace.keychain().remove(before.keychainAccount);
        }
    });
}

} // namespace hw::ui
