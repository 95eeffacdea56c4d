#include "models/workspace/workspace.h"

#include "models/core/user_folders.h"
#include "models/text/json.h"
#include "models/text/json_outline.h"
#include "models/text/redaction.h"
#include "models/workspace/key_table.h"
#include "models/workspace/settings.h"
#include "models/workspace/unread_keys.h"

#include <QFileInfo>
#include <QJsonDocument>
#include <QSaveFile>

namespace hw {
namespace {

constexpr int workspaceVersion = 1;

constexpr Duration shortestInterval = 50ms;

QString butItHas(const QString& near) {
    return near.isEmpty() ? QString() : ", but it has \"" + near + '"';
}

} // namespace

Workspace::Workspace(QString path)
    : m_path(std::move(path)), m_json{{key::version, workspaceVersion}, {key::sources, QJsonArray()}} {}

Result<Workspace> Workspace::load(const QString& path) {
    JsonOutline outline;
    const auto json = readJsonFile(path, &outline);
    if (!json)
        return fail(json.error());
    Workspace workspace(QFileInfo(path).absoluteFilePath());
    workspace.m_json = *json;
    const auto flaw = workspace.read();
    if (!flaw)
        return workspace;
    const qint64 line = outline.lineOf(flaw->place);
    return invalid(path + (line > 0 ? ", line " + QString::number(line) : QString()) + ": " + flaw->cause);
}

Result<Workspace> Workspace::fromJson(const QJsonObject& json, const QString& path) {
    Workspace workspace(path);
    workspace.m_json = json;
    if (const auto flaw = workspace.read())
        return invalid(flaw->cause);
    return workspace;
}

std::optional<Workspace::Flaw> Workspace::read() {
    // A server may quote the webhook's address before any alert is sent to it.
    const QJsonObject alerts = m_json.value(key::alerts).toObject();
    rememberOwnSecret(alerts[key::webhookUrl].toString());
    rememberOwnSecret(qEnvironmentVariable(qUtf8Printable(alerts[keysOfSecret(key::webhookUrl).at(1)].toString())));

    if (const auto settings = readSettings(); !settings)
        return Flaw{settings.error().setting, settings.error().message};
    return checkSources();
}

QString Workspace::defaultPath() {
    return configFolder() + "/workspace.json";
}

Result<void> Workspace::readSettings() {
    const QJsonObject& json = m_json;
    if (json.contains(key::version)) {
        const auto version = integerOf(json[key::version]);
        if (!version || *version < 1)
            return invalidSetting(key::version, "must be 1");
        if (*version > workspaceVersion)
            return invalid(QString("this is a version %1 workspace, which needs a newer Highwater").arg(*version));
    }
    if (json.contains(key::alerts) && !json[key::alerts].isObject() && !json[key::alerts].isNull())
        return invalidSetting(key::alerts, "must be an object, {…}");
    const auto interval = durationAt(json, key::pollInterval, shortestInterval);
    const auto rules = readRules(json, {});
    const auto history = readHistoryLimits(json);
    if (!interval)
        return fail(interval.error());
    if (!rules)
        return fail(rules.error());
    if (!history)
        return fail(history.error());
    m_pollInterval = interval->value_or(m_pollInterval);
    m_rules = *rules;

    return {};
}

std::optional<Workspace::Flaw> Workspace::checkSources() const {
    if (const QString near = nearestWord(key::sources, m_json.keys()); !m_json.contains(key::sources))
        return Flaw{near, "it has no \"sources\" list" + butItHas(near)};
    if (!m_json[key::sources].isArray())
        return Flaw{key::sources, "sources must be a list, […]"};
    QSet<QString> names;
    QSet<QString> ids;
    for (const SourceConfig& source : sources()) {
        const QString place = QString("sources.%1.").arg(ids.size());
        const auto lacking = [&](const QString& key) {
            const QString near = nearestWord(key, source.keys.keys());
            return near == key ? QString(": it must be text in quotes") : butItHas(near);
        };
        if (source.name().isEmpty())
            return Flaw{place + key::name,
                        QString("source %1 has no name").arg(ids.size() + 1) + lacking(key::name)};
        if (source.type().isEmpty())
            return Flaw{place + key::type,
                        QString("the source \"%1\" has no type").arg(source.name()) + lacking(key::type)};
        if (names.contains(source.name()))
            return Flaw{place + key::name, QString("two sources are named \"%1\"").arg(source.name())};
        if (source.id().isEmpty())
            return Flaw{place + key::id, "an id must not be empty"};
        if (ids.contains(source.id()))
            return Flaw{place + key::id, QString("two sources have the id \"%1\"").arg(source.id())};
        const auto settings = durationAt(source.keys, key::pollInterval, shortestInterval)
                                  .and_then([&](auto /*interval*/) { return readRules(source.keys, m_rules); })
                                  .and_then([&](const Rules& /*rules*/) { return linksIn(source.keys); });
        if (!settings)
            return Flaw{place + settings.error().setting,
                        QString("the source \"%1\": %2").arg(source.name(), settings.error().message)};
        names << source.name();
        ids << source.id();
    }
    return std::nullopt;
}

Result<void> Workspace::save() const {
    const bool isNew = !QFileInfo::exists(m_path);
    QDir().mkpath(QFileInfo(m_path).absolutePath());
    QSaveFile file(m_path);
    if (file.open(QIODevice::WriteOnly)) {
        if (isNew)
            file.setPermissions(QFile::ReadOwner | QFile::WriteOwner);
        file.write(QJsonDocument(m_json).toJson());
        if (file.commit())
            return {};
    }
    return fail(Failure::Kind::Storage, QString("cannot save %1: %2").arg(m_path, file.errorString()));
}

QString Workspace::name() const {
    return m_json[key::name].toString(QFileInfo(m_path).completeBaseName());
}

SourceConfig Workspace::configFor(const QJsonObject& keys) const {
    const auto interval = durationAt(keys, key::pollInterval, shortestInterval).value_or(std::nullopt);
    const QString folder = m_path.isEmpty() ? QDir::currentPath() : QFileInfo(m_path).absolutePath();
    return {keys, folder, interval.value_or(m_pollInterval), readRules(keys, m_rules).value_or(m_rules)};
}

QList<SourceConfig> Workspace::sources() const {
    QList<SourceConfig> sources;
    for (const auto& entry : m_json[key::sources].toArray())
        sources << configFor(entry.toObject());
    return sources;
}

std::optional<SourceConfig> Workspace::source(const QString& id) const {
    for (const SourceConfig& source : sources()) {
        if (source.id() == id)
            return source;
    }
    return std::nullopt;
}

QJsonObject Workspace::identified(QJsonObject keys, const QString& id) const {
    const QString name = configFor(keys).name();
    QString identity = id.isEmpty() ? name : id;
    for (int suffix = 2; id.isEmpty() && source(identity); ++suffix)
        identity = name + '-' + QString::number(suffix);
    if (identity != name || keys.contains(key::id))
        keys[key::id] = identity;
    return keys;
}

Result<Workspace> Workspace::with(const QJsonObject& keys) const {
    const QList<SourceConfig> present = sources();
    const qsizetype at = std::ranges::find(present, configFor(keys).id(), &SourceConfig::id) - present.begin();
    QJsonArray entries = m_json[key::sources].toArray();
    if (at < entries.size())
        entries[at] = keys;
    else
        entries << keys;
    QJsonObject json = m_json;
    json[key::sources] = entries;
    return fromJson(json, m_path);
}

Workspace Workspace::without(const QString& id) const {
    QJsonArray entries;
    for (const SourceConfig& source : sources()) {
        if (source.id() != id)
            entries << source.keys;
    }
    Workspace workspace = *this;
    workspace.m_json[key::sources] = entries;
    return workspace;
}

} // namespace hw
