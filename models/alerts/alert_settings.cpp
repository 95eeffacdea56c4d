#include "models/alerts/alert_settings.h"

#include "models/source/connection_keys.h"
#include "models/text/address.h"
#include "models/text/json.h"
#include "models/text/redaction.h"
#include "models/text/wording.h"
#include "models/workspace/key_table.h"
#include "models/workspace/settings.h"

namespace hw {
namespace {

struct ChannelType {
    const char* name;
    Receiver::Kind kind;
    const char* title;
    const char* secretKey;
};

constexpr auto channelTypes =
    std::to_array({ChannelType{"webhook", Receiver::Kind::Webhook, "the webhook", key::url},
                   ChannelType{"teams", Receiver::Kind::Teams, "Teams", key::url},
                   ChannelType{"pagerduty", Receiver::Kind::PagerDuty, "PagerDuty", key::routingKey}});

const ChannelType* typeOfChannel(const QJsonValue& channel) {
    const QString name = channel[key::type].toString().trimmed().toLower();
    const auto type =
        std::ranges::find_if(channelTypes, [&name](const ChannelType& each) { return name == each.name; });
    return type == channelTypes.end() ? nullptr : &*type;
}

bool givesSecret(const QJsonObject& block, const QString& key) {
    return std::ranges::any_of(
        keysOfSecret(key), [&block](const QString& each) { return !block[each].toString().trimmed().isEmpty(); });
}

/// One word, or a list of them.
QStringList wordsIn(const QJsonValue& value) {
    QStringList words;
    for (const auto& each : value.isArray() ? value.toArray() : QJsonArray{value})
        words << each.toVariant().toString().trimmed();
    words.removeAll(QString());
    return words;
}

/// Its name, or else a digest of where its secret is.
QString digestOfOrigin(const QJsonObject& keys, const QString& secretKey) {
    QStringList origins;
    for (const QString& each : keysOfSecret(secretKey))
        origins << keys[each].toString();
    return Finding::idForKey(origins.join('\n'));
}

QString channelId(const QJsonObject& channel, const ChannelType& type) {
    if (const QString name = channel[key::name].toString(); !name.isEmpty())
        return QString(type.name) + ' ' + name;
    return QString(type.name) + ' ' + digestOfOrigin(channel, type.secretKey);
}

/// But for the severity, which is no label of the workspace's.
bool hasLabelsOf(const QJsonObject& match, const Labels& labels) {
    return std::ranges::all_of(match.keys(), [&](const QString& name) {
        return name == key::severity || wordsIn(match[name]).contains(labels.value(name), Qt::CaseInsensitive);
    });
}

QStringList sourcesWith(const QJsonObject& match, const QMap<QString, QList<Labels>>& labelsInUse) {
    QStringList sources;
    for (auto source = labelsInUse.begin(); source != labelsInUse.end(); ++source) {
        if (std::ranges::any_of(*source, [&](const Labels& labels) { return hasLabelsOf(match, labels); }))
            sources << source.key();
    }
    return sources;
}

QStringList mistakesInMatch(const Receiver& channel) {
    static const QStringList severities{"critical", "warning", "unknown"};
    const QJsonValue match = channel.keys[key::match];
    if (!match.isObject() && !match.isUndefined() && !match.isNull())
        return {"The match of " + channel.title + " must be an object, {…}, so it is not used."};
    QStringList mistakes;
    for (const QString& word : wordsIn(match[key::severity])) {
        if (!severities.contains(word.toLower()))
            mistakes << QString(R"(The match of %1 has the severity "%2": use critical, warning or unknown.)")
                            .arg(channel.title, excerpt(word, 40));
    }
    return mistakes;
}

} // namespace

bool Receiver::wants(const Finding& finding) const {
    const QJsonObject match = keys[key::match].toObject();
    if (match.contains(key::severity) &&
        !wordsIn(match[key::severity]).contains(healthName(finding.diagnosis.severity), Qt::CaseInsensitive))
        return false;
    return hasLabelsOf(match, finding.labels) ||
           (finding.pipeline.isEmpty() && sourcesWanted.contains(finding.source));
}

bool Receiver::hasSecret() const {
    return givesSecret(keys, secretKey) || keys[keychainKey].toBool();
}

QString Receiver::origin() const {
    return digestOfOrigin(keys, secretKey);
}

AlertSettings AlertSettings::of(const Workspace& workspace) {
    AlertSettings settings{workspace.json()[key::alerts].toObject(), workspace.name(), workspace.path()};
    for (const SourceConfig& source : workspace.sources()) {
        settings.sourceIds << source.id();
        QList<Labels>& labels = settings.labelsInUse[source.id()];
        labels << source.rules.routing.labels;
        for (const Thresholds& pipeline : source.rules.pipelines)
            labels << source.rules.routing.with(pipeline.routing).labels;
    }
    return settings;
}

Receiver AlertSettings::webhook() const {
    return {.kind = Receiver::Kind::Webhook,
            .id = "webhook",
            .title = "the webhook",
            .keys = keys,
            .secretKey = key::webhookUrl,
            .keychainKey = key::webhookInKeychain,
            .keychainAccount = "webhook: " + workspacePath};
}

Receiver AlertSettings::heartbeat() const {
    return {.kind = Receiver::Kind::Heartbeat,
            .id = "heartbeat",
            .title = "the heartbeat",
            .keys = keys,
            .secretKey = key::heartbeatUrl,
            .keychainKey = key::heartbeatInKeychain,
            .keychainAccount = "heartbeat: " + workspacePath};
}

Duration AlertSettings::heartbeatInterval() const {
    return durationAt(keys, key::heartbeatInterval, 1s).value_or(std::nullopt).value_or(30s);
}

QList<Receiver> AlertSettings::alertmanagers() const {
    QStringList addresses = wordsIn(keys[key::alertmanagerUrl]);
    addresses.removeDuplicates();
    QList<Receiver> receivers;
    for (const QString& typed : std::as_const(addresses)) {
        const auto address = parseAddress(typed);
        Receiver& receiver = receivers.emplaceBack(Receiver{.kind = Receiver::Kind::Alertmanager,
                                                            .id = "alertmanager " + Finding::idForKey(typed),
                                                            .title = "Alertmanager",
                                                            .keys = keys});
        receiver.keys[key::alertmanagerUrl] = typed;
        if (addresses.size() > 1 && address)
            receiver.title += " at " + serverOf(address->url);
    }
    return receivers;
}

QList<Receiver> AlertSettings::channels() const {
    QList<Receiver> receivers;
    const QJsonArray entries = keys[key::channels].toArray();
    for (qsizetype place = 0; place < entries.size(); ++place) {
        const QJsonObject channel = entries.at(place).toObject();
        const ChannelType* type = typeOfChannel(channel);
        if (!type)
            continue;
        QString id = channelId(channel, *type);
        while (std::ranges::find(receivers, id, &Receiver::id) != receivers.end())
            id += '+';
        const QString name = channel[key::name].toString("channel " + QString::number(place + 1));
        receivers << Receiver{.kind = type->kind,
                              .id = id,
                              .title = QString("%1 (%2)").arg(type->title, plainLine(name)),
                              .keys = channel,
                              .secretKey = type->secretKey,
                              .keychainKey = key::inKeychain,
                              .keychainAccount = id + ": " + workspacePath,
                              .sourcesWanted = sourcesWith(channel[key::match].toObject(), labelsInUse)};
    }
    return receivers;
}

QStringList AlertSettings::mistakes() const {
    QStringList mistakes;
    const QJsonValue entries = keys[key::channels];
    if (!entries.isArray() && !entries.isUndefined() && !entries.isNull())
        mistakes << "The key alerts.channels must be a list, […], so no channel is used.";
    for (qsizetype place = 0; place < entries.toArray().size(); ++place) {
        if (!typeOfChannel(entries[place]))
            mistakes
                << QString("Channel %1 is not used: its type must be webhook, teams or pagerduty.").arg(place + 1);
    }
    for (const Receiver& channel : channels()) {
        if (!channel.hasSecret())
            mistakes << QString("%1 has no %2: set %2_env or %2_file.")
                            .arg(capitalised(channel.title), channel.secretKey);
        mistakes << mistakesInMatch(channel);
        if (channel.sourcesWanted.isEmpty() && !labelsInUse.isEmpty())
            mistakes << QString("No source or pipeline has the labels in the match of %1, so it gets no alert.")
                            .arg(channel.title);
    }
    if (const auto interval = durationAt(keys, key::heartbeatInterval, 1s); !interval)
        mistakes << "The key alerts." + interval.error().message + '.';
    return mistakes;
}

SourceConfig AlertSettings::asSource() const {
    SourceConfig source{keys, QFileInfo(workspacePath).absolutePath()};
    source.keys[key::name] = "alerts";
    return source;
}

Secret AlertSettings::secretUnder(const QString& key, const Receiver& receiver,
                                  const std::shared_ptr<Secrets>& secrets) const {
    const QStringList names = keysOfSecret(key);
    if (QString written = receiver.keys[key].toString(); !written.isEmpty()) {
        rememberOwnSecret(written);
        return [written] { return written; };
    }
    const QJsonValue variable = receiver.keys[names.at(1)];
    const QJsonValue file = receiver.keys[names.at(2)];
    // The usual errors would quote it.
    if ((variable.toString() + file.toString()).contains("://"))
        return [key]() -> Result<QString> {
            return invalid("the URL itself goes under " + key + "; the other keys name where it is kept");
        };
    const Secret secret = readSecret({{key::tokenEnv, variable}, {key::tokenFile, file}}, receiver.keychainAccount,
                                     asSource(), secrets);
    return [secret, origin = variable.toString() + file.toString()]() -> Result<QString> {
        const Result<QString> found = secret();
        return found && found->trimmed().isEmpty() ? invalid(origin + " is empty") : found;
    };
}

Secret AlertSettings::secretOf(const Receiver& receiver, const std::shared_ptr<Secrets>& secrets) const {
    return secretUnder(receiver.secretKey, receiver, secrets);
}

Secret AlertSettings::urlOf(const Receiver& receiver, const std::shared_ptr<Secrets>& secrets) const {
    if (receiver.kind != Receiver::Kind::PagerDuty)
        return secretOf(receiver, secrets);
    if (givesSecret(receiver.keys, key::url))
        return secretUnder(key::url, receiver, secrets);
    return [] { return QString("https://events.pagerduty.com/v2/enqueue"); };
}

Result<Connection> AlertSettings::connectionTo(const Receiver& alertmanager,
                                               const std::shared_ptr<Secrets>& secrets) const {
    return readConnection(alertmanager.keys, key::alertmanagerUrl, asSource(), secrets);
}

} // namespace hw
