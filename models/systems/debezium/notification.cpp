#include "models/systems/debezium/notification.h"

#include "models/core/per_thread.h"
#include "models/text/json.h"
#include "models/text/redaction.h"
#include "models/text/wording.h"

#include <QRegularExpression>

#include <algorithm>
#include <array>
#include <string_view>

namespace hw::debezium {
namespace {

/// Masking is slow, and there can be very many values. A name, a number or a list of them holds no secret.
QString withoutSecrets(const QString& value) {
    const auto has = [&](char16_t mark) { return value.contains(QChar(mark)); };
    return std::ranges::any_of(std::u16string_view(u"=:/ \""), has) ? redactedByForm(value) : value;
}

/// Types, keys, ids and table names repeat from one notification to the next, so equal ones share their memory.
template <class Text>
Text pooled(const Text& text) {
    constexpr size_t slotCount = 1024;
    static const PerThread<std::array<Text, slotCount>> recent;
    Text& slot = recent.here().at(qHash(text) % slotCount);
    if (slot != text)
        slot = text;
    return slot;
}

constexpr qsizetype longestList = 1000;
constexpr qsizetype longestPayload = 8000;

/// Takes one entry of `additional_data`.
void addData(const QString& key, const QString& value, QMap<QString, QString>& entries) {
    const QString masked = withoutSecrets(value);
    entries.insert(pooled(key), masked.size() > longestList ? masked : pooled(masked));
}

/// The payload as it came, with the short form in place of `list` if that is long.
QString payloadText(QString payload, const QString& list, const Notification& notification) {
    if (!notification.longList.isEmpty()) {
        // A search for all of a long text is slow. JSON changes its length only if a name has a quote in it.
        const qsizetype at = payload.indexOf(list.left(longestList / 10));
        if (at >= 0 && QStringView(payload).sliced(at).startsWith(list))
            payload.replace(at, list.size(), notification.data.value("data_collections"));
    }
    static const QRegularExpression suspect("://|pass|pwd|secret|token|auth",
                                            QRegularExpression::CaseInsensitiveOption);
    const auto masked = [](const QString& value) { return value.contains("***"); };
    if (std::ranges::any_of(notification.data.entries(), masked, &AdditionalData::Entry::value) ||
        masked(notification.id) || payload.contains(suspect))
        payload = redactedByForm(payload);
    return payload.left(longestPayload);
}

/// UTF-8 has no use for this byte or those above it, so they can mark a form's blanks.
constexpr int firstBlank = 0xf5;

/// Calls `use` with each blank and the value that it stands for.
void forEachBlank(const Notification& notification, const std::function<void(char, const QString&)>& use) {
    int blank = firstBlank;
    const auto offer = [&](const QString& value) {
        if (blank <= 0xff)
            use(static_cast<char>(blank++), value);
    };
    offer(notification.time ? QString::number(unixMs(*notification.time)) : QString());
    offer(notification.id);
    for (const AdditionalData::Entry& entry : notification.data.entries())
        offer(entry.value);
}

std::optional<Instant> plausibleTime(std::optional<qint64> milliseconds) {
    constexpr qint64 year3000 = 32'503'680'000'000;
    // Debezium writes milliseconds, but an export may have seconds: ten digits are not a time in early 1970.
    if (milliseconds >= 1'000'000'000 && milliseconds < 10'000'000'000)
        *milliseconds *= 1000;
    return milliseconds && *milliseconds > 0 && *milliseconds < year3000 ? std::optional(fromUnixMs(*milliseconds))
                                                                         : std::nullopt;
}

std::optional<Instant> timeOf(const QJsonValue& timestamp) {
    if (const auto whole = integerOf(timestamp))
        return plausibleTime(whole);
    // An export in seconds keeps the milliseconds as a fraction.
    const double seconds = timestamp.toDouble();
    return seconds >= 1e9 && seconds < 1e10 ? plausibleTime(qRound64(seconds * 1000)) : std::nullopt;
}

bool harvestWithin(const QJsonValue& value, QList<Notification>& found, int depth) {
    constexpr int deepest = 8;
    if (depth > deepest)
        return false;
    if (value.isString()) {
        const QString text = withoutColours(value.toString());
        if (text.contains(Notification::logMarker))
            return Notification::fromLogLine(text)
                .map([&](const Notification& each) { found << each; })
                .has_value();
        return text.startsWith('{') &&
               harvestWithin(parseJson(text.toUtf8()).value_or(QJsonValue()), found, depth + 1);
    }
    if (const auto notification = Notification::fromJson(value.toObject())) {
        found << *notification;
        return true;
    }
    const qsizetype before = found.size();
    for (const auto& item : value.toArray())
        harvestWithin(item, found, depth + 1);
    const QJsonObject object = value.toObject();
    for (auto entry = object.begin(); entry != object.end(); ++entry) {
        if (entry.key() != "schema")
            harvestWithin(entry.value(), found, depth + 1);
    }
    return found.size() > before;
}

} // namespace

std::optional<Notification> Notification::fromJson(const QJsonObject& object) {
    const QJsonValue aggregate = member(object, "aggregate_type");
    if (!aggregate.isString() || object["type"].toString().isEmpty())
        return std::nullopt;
    Notification notification{pooled(withoutSecrets(textOf(object["id"]))),
                              pooled(object["type"].toString().remove("Status ")), pooled(aggregate.toString())};
    QJsonObject data = member(object, "additional_data").toObject();
    // Avro's JSON encoding names the branch of the union.
    if (data.size() == 1 && data.value("map").isObject())
        data = data.value("map").toObject();
    QMap<QString, QString> entries;
    for (auto entry = data.constBegin(); entry != data.constEnd(); ++entry)
        addData(entry.key(), entry.value().isNull() ? "null" : entry.value().toVariant().toString(), entries);
    if (data.value("connector_name").toString().isEmpty())
        entries.remove("connector_name");
    notification.data = AdditionalData(entries);
    notification.time = timeOf(object["timestamp"]);
    notification.shortenList();
    notification.setPayload(payloadText(QString::fromUtf8(compactJson(object)),
                                        data.value("data_collections").toString(), notification));
    return notification;
}

Result<Notification> Notification::fromLogLine(const QString& line) {
    static const QRegularExpression form(
        R"(\{(?:id='(.*?)', )?aggregateType='(.*?)', type='(.*?)', additionalData=)"
        R"((?:null|\{(.*)\})(?:, timestamp=(\d+|null))?\})");
    // Values hold bare commas, so only a comma and a space before `key=` separates two entries.
    static const QRegularExpression separator(", (?=[a-z_]+=)");
    const auto match = form.match(line, line.indexOf(logMarker));
    if (!match.hasMatch())
        return badReply("the notification in this log line is cut short or malformed");
    Notification notification{pooled(withoutSecrets(match.captured(1))),
                              pooled(match.captured(3).remove("Status ")), pooled(match.captured(2))};
    QMap<QString, QString> entries;
    QString list;
    for (const QString& entry : match.captured(4).split(separator, Qt::SkipEmptyParts)) {
        const QString key = entry.left(entry.indexOf('='));
        const QString value = entry.mid(key.size() + 1);
        addData(key, value, entries);
        if (key == "data_collections")
            list = value;
    }
    notification.data = AdditionalData(entries);
    notification.time = plausibleTime(match.captured(5).toLongLong());
    notification.shortenList();
    notification.setPayload(payloadText(match.captured(), list, notification));
    return notification;
}

Notification::Snapshot Notification::snapshot() const {
    if (aggregateType.startsWith("Incremental", Qt::CaseInsensitive))
        return Snapshot::Incremental;
    return aggregateType.startsWith("Initial", Qt::CaseInsensitive) ? Snapshot::Initial : Snapshot::Other;
}

bool Notification::hasLongList() const {
    return data.value("data_collections").size() > longestList;
}

void Notification::shortenList() {
    constexpr qsizetype shown = 120;
    if (!hasLongList())
        return;
    const QString list = data.value("data_collections");
    longList = TableList::shared(list);
    data.insert(
        "data_collections",
        pooled<QString>(list.left(shown) + QString("… (%1 in all)").arg(counted(longList.size(), "table"))));
}

TableList Notification::tableList() const {
    if (!longList.isEmpty())
        return longList;
    const QString text = data.value("data_collections", data.value("data_collection"));
    return text.isEmpty() ? TableList() : TableList::parse(text);
}

std::optional<qint64> Notification::number(const QString& key) const {
    const auto value = integerOf(data.value(key));
    constexpr qint64 largest = qint64{1} << 53;
    return value && *value > -largest && *value < largest ? value : std::nullopt;
}

QStringList Notification::channelNames() const {
    QStringList names;
    for (const auto& [channel, name] : {std::pair{Sink, "sink"}, {Log, "log"}, {Jmx, "JMX"}, {File, "file"}}) {
        if ((channels & channel) != 0)
            names << name;
    }
    return names;
}

QUuid Notification::fingerprint() const {
    // Log lines before 2.6 have no id, so it counts only where there is no time to go by.
    QStringList parts{time ? QString::number(unixMs(*time)) : id, type, aggregateType};
    for (const auto& [key, value] : data.entries())
        parts << key << value;
    return QUuid::createUuidV3(QUuid(), parts.join(QChar(0)));
}

QJsonObject Notification::toJson() const {
    QJsonObject additional;
    for (const auto& [key, value] : data.entries())
        additional[key] = value;
    return {{"id", id},
            {"type", type},
            {"aggregate_type", aggregateType},
            {"additional_data", additional},
            {"timestamp", time ? QJsonValue(qint64{unixMs(*time)}) : QJsonValue()}};
}

QByteArray Notification::payload() const {
    QByteArray text = form;
    forEachBlank(*this, [&text](char blank, const QString& value) {
        if (text.contains(blank))
            text.replace(blank, value.toUtf8());
    });
    return text;
}

void Notification::setPayload(const QString& text) {
    // A shorter value is often found by chance, which makes a form that no other notification shares.
    constexpr qsizetype shortestBlanked = 3;
    QByteArray blanked = text.toUtf8();
    // A file from elsewhere may hold one that would take very long to search.
    const bool isSearched = text.size() <= longestPayload;
    forEachBlank(*this, [&](char blank, const QString& value) {
        if (isSearched && value.size() >= shortestBlanked)
            blanked.replace(value.toUtf8(), QByteArrayView(&blank, 1));
    });
    form = pooled(QByteArray(blanked.constData(), blanked.size()));
}

bool harvestJson(const QJsonValue& value, QList<Notification>& found) {
    if (harvestWithin(value, found, 0))
        return true;
    const QJsonObject object = value.toObject();
    const QJsonObject payload = object.contains("schema") ? object["payload"].toObject() : object;
    const bool isKey = payload.size() == 1 && payload.contains("id");
    const bool isEmptyJolokiaReply = object.contains("request") && object["status"] == 200;
    return isKey || isEmptyJolokiaReply;
}

QString withoutColours(QString text) {
    static const QRegularExpression sequence(R"(\x1b\[[0-9;?]*[A-Za-z])");
    if (text.contains(u'\x1b'))
        text.remove(sequence);
    return text;
}

} // namespace hw::debezium
