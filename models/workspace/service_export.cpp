#include "models/workspace/service_export.h"

#include "models/core/history_limits.h"
#include "models/text/address.h"
#include "models/text/redaction.h"
#include "models/text/wording.h"
#include "models/workspace/key_table.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>

namespace hw {
namespace {

constexpr auto hubUnit = R"([Unit]
Description=Highwater hub
Documentation=man:highwater(1)
Wants=network-online.target
After=network-online.target

[Service]
ExecStart=/usr/bin/highwater serve --workspace /etc/highwater/workspace.json \
    --output /var/lib/highwater/hub.highwater --users /etc/highwater/users \
    --listen %1 --cert-file /etc/highwater/hub.crt --key-file /etc/highwater/hub.key
EnvironmentFile=/etc/highwater/passwords
Environment=HOME=/var/lib/highwater
Restart=always
RestartSec=5

User=highwater
StateDirectory=highwater
NoNewPrivileges=yes
CapabilityBoundingSet=%2
AmbientCapabilities=%2
PrivateDevices=yes
PrivateTmp=yes
ProtectHome=yes
ProtectKernelTunables=yes
ProtectSystem=strict
RestrictAddressFamilies=AF_INET AF_INET6 AF_UNIX AF_NETLINK

[Install]
WantedBy=multi-user.target
)";

bool holdsText(const QJsonObject& block, const QString& key) {
    return !block.value(key).toString().trimmed().isEmpty();
}

bool isAddressKey(const QString& key) {
    return key == key::url || key.endsWith("_url") || key == "nodes";
}

/// Rewrites one workspace. Blocks are handled by the names of their keys, which every system shares.
class Exporter {
public:
    explicit Exporter(const Workspace& workspace) : m_paths(workspace.configFor({})) {}

    void convertSource(QJsonObject& block, const QString& name);
    void convertAlerts(QJsonObject& alerts);

    ServiceExport made;
    std::optional<Failure> failure;

private:
    /// The logins that were written into the block's addresses, which lose their passwords.
    static QSet<std::pair<QString, QString>> takeLogins(QJsonObject& block);
    void convertLogin(QJsonObject& block, const QString& name);
    void convertFiles(QJsonObject& block, const QString& name);
    void convertRoute(QJsonObject& block, const QString& name);
    void convertSecret(QJsonObject& block, const QString& key, const QString& keychainKey, const QString& name);
    /// Gives the block a variable under `key`, unless it names one already.
    void nameVariable(QJsonObject& block, const QString& key, const QString& name, const QString& what);

    SourceConfig m_paths;
};

void Exporter::nameVariable(QJsonObject& block, const QString& key, const QString& name, const QString& what) {
    static const QRegularExpression others("[^A-Z0-9]+");
    if (!holdsText(block, key)) {
        const QString stem = QString("HIGHWATER " + name + ' ' + what).toUpper().replace(others, "_");
        QString variable = stem;
        for (int number = 2; made.secrets.contains(variable); ++number)
            variable = stem + '_' + QString::number(number);
        block[key] = variable;
    }
    made.secrets.insert(block.value(key).toString(), QString("The %1 of %2").arg(what, plainLine(name)));
}

QSet<std::pair<QString, QString>> Exporter::takeLogins(QJsonObject& block) {
    QSet<std::pair<QString, QString>> logins;
    const auto withoutPassword = [&logins](const QJsonValue& typed) {
        Result<Address> address = parseAnyAddress(typed.toString());
        if (!address)
            return typed;
        logins.insert({address->username, address->password});
        if (address->password.isEmpty())
            return typed;
        address->url.setUserName(address->username);
        return QJsonValue(address->url.toString(QUrl::FullyEncoded));
    };
    for (const QString& key : block.keys()) {
        if (!isAddressKey(key))
            continue;
        const QJsonValue value = block.value(key);
        QJsonArray list;
        for (const auto& each : value.toArray())
            list << withoutPassword(each);
        block[key] = value.isArray() ? list : withoutPassword(value);
    }
    return logins;
}

void Exporter::convertLogin(QJsonObject& block, const QString& name) {
    const QSet<std::pair<QString, QString>> logins = takeLogins(block);
    block.remove(key::password);
    // Something else keeps such a file fresh, which it could not do for a variable.
    if (holdsText(block, key::tokenFile) && holdsText(block, key::bootstrap))
        return;
    const bool isBearer = block.value(key::auth).toString().toLower() == "bearer" ||
                          holdsText(block, key::tokenEnv) || holdsText(block, key::tokenFile);
    const bool hasLoginInAddress = std::ranges::any_of(
        logins, [](const auto& login) { return !login.first.isEmpty() || !login.second.isEmpty(); });
    const bool hasOneLogin = holdsText(block, key::passwordEnv) || holdsText(block, key::passwordFile) || isBearer;
    if (hasLoginInAddress && logins.size() > 1 && !hasOneLogin)
        failure = invalid("the addresses of " + name +
                          " hold different logins, and one variable cannot stand for them: "
                          "give it one user name and password")
                      .value();

    if (isBearer)
        nameVariable(block, key::tokenEnv, name, "token");
    else if (hasOneLogin || hasLoginInAddress || holdsText(block, key::username))
        nameVariable(block, key::passwordEnv, name, "password");
    block.remove(key::tokenFile);
    block.remove(key::passwordFile);
}

void Exporter::convertFiles(QJsonObject& block, const QString& name) {
    for (const QString& key : block.keys()) {
        const QString path = m_paths.path(block.value(key));
        const bool isKeyMaterial =
            key == key::caFile || key == key::certFile || key == key::keyFile || key.endsWith(".location");
        if (path.isEmpty() || (!isKeyMaterial && !key.endsWith("_file")))
            continue;
        if (!isKeyMaterial || QFileInfo(path).isDir()) {
            block[key] = path;
            made.cautions << QString("%1 reads %2, which must be on the hub's machine too.").arg(name, path);
            continue;
        }
        const QString copy =
            made.files.key(path, QString("files/%1-%2").arg(made.files.size() + 1).arg(QFileInfo(path).fileName()));
        made.files.insert(copy, path);
        block[key] = copy;
    }
}

void Exporter::convertRoute(QJsonObject& block, const QString& name) {
    if (holdsText(block, key::proxyEnv))
        nameVariable(block, key::proxyEnv, name, "proxy");
    QJsonObject variables = block.value(key::headersEnv).toObject();
    for (const QString& header : variables.keys())
        nameVariable(variables, header, name, "header " + header);
    QJsonObject files = block.value(key::headersFile).toObject();
    for (const QString& header : files.keys()) {
        const QString path = m_paths.path(files.value(header));
        files[header] = path;
        block[key::headersFile] = files;
        made.cautions << QString("%1 reads %2, which must be on the hub's machine too.").arg(name, path);
    }
    if (block.value(key::proxy).toString().contains("://"))
        made.cautions << QString("%1 goes through the proxy %2, which the hub must be able to reach.")
                             .arg(name, block.value(key::proxy).toString());
}

void Exporter::convertSource(QJsonObject& block, const QString& name) {
    static const QStringList notLogins{key::rules,   key::labels,     key::links,       key::channels,  key::match,
                                       key::headers, key::headersEnv, key::headersFile, key::extensions};
    convertRoute(block, name);
    convertLogin(block, name);
    convertFiles(block, name);
    for (const QString& key : block.keys()) {
        const QJsonValue value = block.value(key);
        if (notLogins.contains(key) || (!value.isObject() && !value.isArray()))
            continue;
        QJsonArray entries = value.isArray() ? value.toArray() : QJsonArray{value};
        for (qsizetype place = 0; place < entries.size(); ++place) {
            if (!entries.at(place).isObject())
                continue;
            QJsonObject entry = entries.at(place).toObject();
            convertSource(entry,
                          name + ' ' + key + (value.isArray() ? ' ' + QString::number(place + 1) : QString()));
            entries[place] = entry;
        }
        block[key] = value.isArray() ? QJsonValue(entries) : entries.at(0);
    }
}

void Exporter::convertSecret(QJsonObject& block, const QString& key, const QString& keychainKey,
                             const QString& name) {
    const QStringList keys = keysOfSecret(key);
    const bool isGiven =
        std::ranges::any_of(keys, [&block](const QString& each) { return holdsText(block, each); });
    if (isGiven || block.value(keychainKey).toBool())
        nameVariable(block, keys.at(1), name, key == key::routingKey ? "key" : "URL");
    for (const QString& unused : {keys.at(0), keys.at(2), keychainKey})
        block.remove(unused);
}

void Exporter::convertAlerts(QJsonObject& alerts) {
    convertSecret(alerts, key::webhookUrl, key::webhookInKeychain, "webhook");
    convertSecret(alerts, key::heartbeatUrl, key::heartbeatInKeychain, "heartbeat");
    QJsonArray channels;
    for (const auto& each : alerts.value(key::channels).toArray()) {
        QJsonObject channel = each.toObject();
        const QString type = channel.value(key::type).toString().trimmed().toLower();
        convertSecret(channel, type == "pagerduty" ? key::routingKey : key::url, key::inKeychain,
                      channel.value(key::name).toString(type));
        convertFiles(channel, type);
        channels << channel;
    }
    alerts.insert(key::channels, channels.isEmpty() ? QJsonValue(QJsonValue::Undefined) : QJsonValue(channels));
    convertSource(alerts, "Alertmanager");
}

Result<void> writePrivately(const QString& path, const QByteArray& bytes) {
    QDir().mkpath(QFileInfo(path).absolutePath());
    QFile file(path);
    const bool written =
        file.open(QIODevice::WriteOnly | QIODevice::NewOnly, QFile::ReadOwner | QFile::WriteOwner) &&
        file.write(bytes) == bytes.size() && file.flush();
    return written ? Result<void>()
                   : fail(Failure::Kind::Storage, "cannot write " + path + ": " + file.errorString());
}

} // namespace

Result<std::pair<QString, quint16>> parseListenAddress(const QString& typed) {
    static const QRegularExpression form(R"(^(?:\[([0-9a-fA-F:.]+)\]|([\w.-]+)):(\d{1,5})\z)");
    const QRegularExpressionMatch parts = form.match(typed.trimmed());
    if (!parts.hasMatch() || parts.captured(3).toInt() > 65535)
        return invalid(QString("\"%1\" is not a place to listen like 127.0.0.1:8443, 0.0.0.0:8443 or [::]:8443")
                           .arg(excerpt(typed, 60)));
    return std::pair(parts.captured(1) + parts.captured(2), parts.captured(3).toUShort());
}

Result<ServiceExport> ServiceExport::of(const Workspace& workspace) {
    Exporter exporter(workspace);
    QJsonObject json = workspace.json();
    // Alerts carry the name, which would otherwise change with that of the file.
    json[key::name] = workspace.name();
    QJsonArray sources;
    for (SourceConfig& source : workspace.sources()) {
        exporter.convertSource(source.keys, source.name());
        // It then keeps its findings and silences when it is renamed by hand.
        source.keys[key::id] = source.id();
        sources << source.keys;
    }
    json[key::sources] = sources;
    if (QJsonObject alerts = json.value(key::alerts).toObject(); !alerts.isEmpty()) {
        exporter.convertAlerts(alerts);
        json[key::alerts] = alerts;
    }
    // An incident file keeps everything unless it is told not to, and a hub runs for years.
    QJsonObject history = json.value(key::history).toObject();
    const QJsonObject usual{{key::keep, compactly(HistoryLimits().age)},
                            {key::fullResolution, compactly(HistoryLimits().fullResolution)}};
    for (const QString& key : usual.keys())
        history[key] = history.contains(key) ? history.value(key) : usual[key];
    json[key::history] = history;

    if (exporter.failure)
        return fail(*exporter.failure);
    exporter.made.workspace = json;
    return exporter.made;
}

Result<void> ServiceExport::write(const QString& folder, const QString& listen) const {
    const auto place = parseListenAddress(listen);
    if (!place)
        return fail(place.error());
    if (QFileInfo::exists(folder) && (!QFileInfo(folder).isDir() || !QDir(folder).isEmpty()))
        return invalid(folder + " is in use: name a folder that is new or empty");

    QString passwords = "# Write each value between its quotes.\n";
    for (auto secret = secrets.begin(); secret != secrets.end(); ++secret)
        passwords += QString("\n# %1\n%2=''\n").arg(*secret, secret.key());
    const QString capability = place->second < 1024 ? "CAP_NET_BIND_SERVICE" : "";
    QMap<QString, QByteArray> contents{
        {"workspace.json", QJsonDocument(workspace).toJson()},
        {"passwords", passwords.toUtf8()},
        {"highwater-hub.service", QString(hubUnit).arg(listen.trimmed(), capability).toUtf8()}};
    for (auto file = files.begin(); file != files.end(); ++file) {
        QFile original(*file);
        if (!original.open(QIODevice::ReadOnly))
            return invalid(QString("cannot read %1: %2").arg(*file, original.errorString()));
        contents.insert(file.key(), original.readAll());
    }
    for (auto content = contents.cbegin(); content != contents.cend(); ++content) {
        if (Result<void> written = writePrivately(QDir(folder).filePath(content.key()), *content); !written)
            return written;
    }
    return {};
}

} // namespace hw
