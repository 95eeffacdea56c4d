#include "models/systems/debezium/committed_offsets.h"

#include "models/clients/http/lanes.h"
#include "models/text/address.h"
#include "models/text/json.h"

#include <QCryptographicHash>
#include <QtEndian>

namespace hw::debezium {
namespace {

/// PostgreSQL writes `ts_usec`, MySQL and MariaDB `ts_sec`, and MongoDB `sec`. Oracle and SQL Server give no time.
std::optional<Instant> changeTimeIn(const QJsonObject& offset) {
    constexpr qint64 earliestSecond = 1'000'000'000;
    constexpr qint64 latestSecond = 10 * earliestSecond;
    for (const auto& [key, perSecond] : {std::pair{"ts_usec", 1'000'000}, {"ts_sec", 1}, {"sec", 1}}) {
        const qint64 ticks = integerOf(offset[key]).value_or(0);
        if (const qint64 second = ticks / perSecond; second > earliestSecond && second < latestSecond)
            return fromUnixMs(second * 1000 + ticks % perSecond * 1000 / perSecond);
    }
    return std::nullopt;
}

} // namespace

std::optional<CommittedOffsets> parseOffsets(const QJsonValue& reply) {
    if (!reply["offsets"].isArray())
        return std::nullopt;
    CommittedOffsets committed;
    QByteArrayList entries;
    for (const auto& item : reply["offsets"].toArray()) {
        const QJsonObject entry = item.toObject();
        const QJsonObject offset = entry["offset"].toObject();
        if (offset.isEmpty())
            continue;
        entries << compactJson(entry);
        const std::optional<Instant> time = changeTimeIn(offset);
        if (time)
            committed.changeTime = std::max(
                committed.changeTime, std::optional<Instant>(std::chrono::floor<std::chrono::seconds>(*time)));
        const bool ofSnapshot = offset["snapshot"].toVariant().toBool();
        committed.ofSnapshot = committed.ofSnapshot || ofSnapshot;
        // A snapshot's time is when a table was read, and not how far the log has been.
        const std::optional<Instant> passed = ofSnapshot ? std::nullopt : time;
        committed.passedUpTo = entries.size() == 1 ? passed : std::min(committed.passedUpTo, passed);
        const bool finished = offset["snapshot_completed"].toBool() || offset["last_snapshot_record"].toBool();
        if (ofSnapshot && !finished && offset["snapshot"] != "INCREMENTAL")
            committed.snapshotUnfinished = true;
        const QJsonObject partition = entry["partition"].toObject();
        const QString prefix = partition["server"].toString(partition["server_id"].toString());
        if (!prefix.isEmpty() && !committed.prefixes.contains(prefix))
            committed.prefixes << prefix;
    }
    std::ranges::sort(entries, std::less());
    if (!entries.isEmpty())
        committed.position = QCryptographicHash::hash(entries.join(), QCryptographicHash::Sha256);
    return committed;
}

std::optional<qint64> CommittedOffsets::digest() const {
    if (position.size() < qsizetype{sizeof(qint64)})
        return std::nullopt;
    return qFromBigEndian<qint64>(position.constData());
}

QCoro::Task<> OffsetsReader::ask(Session* session, QString name) {
    m_last.offsets.remove(name);
    m_last.failures.remove(name);
    if (m_silence) {
        m_last.failures.insert(name, *m_silence);
        co_return;
    }
    HttpRequest request = session->request("/connectors/" + escaped(name) + "/offsets");
    request.limits.deadline = std::min<Duration>(request.limits.deadline, 5s);
    const auto reply = co_await session->send(request);
    if (!reply)
        m_silence = reply.error();
    // The route came with Kafka 3.5.
    if (reply && (reply->status == 404 || reply->status == 405))
        co_return;
    const auto json = jsonOf(reply);
    if (!json)
        m_last.failures.insert(name, json.error());
    else if (const auto offsets = parseOffsets(*json))
        m_last.offsets.insert(name, *offsets);
    else
        m_last.failures.insert(name, reply->unexpected("a connector's offsets"));
}

QCoro::Task<OffsetsReading> OffsetsReader::read(Session* session, ConnectStatuses connectors, Instant now,
                                                bool askAll) {
    constexpr qsizetype mostTurns = 20;
    constexpr int lanes = 4;
    constexpr Duration rest = 15s;
    QStringList names;
    for (const ConnectStatus& connector : std::as_const(connectors)) {
        if (!connector.isSink())
            names << connector.name;
    }
    m_turns.removeIf([&](const QString& name) { return !names.contains(name); });
    m_last.offsets.removeIf(
        [&](QMap<QString, CommittedOffsets>::iterator entry) { return !names.contains(entry.key()); });
    m_last.failures.removeIf([&](QMap<QString, Failure>::iterator entry) { return !names.contains(entry.key()); });

    // New connectors are all asked about at once.
    QStringList due = names;
    due.removeIf([this](const QString& name) { return m_turns.contains(name); });
    const qsizetype turns = askAll ? m_turns.size() : std::min(mostTurns, m_turns.size());
    due << m_turns.first(turns);
    m_turns = m_turns.sliced(turns) + due;

    const bool resting = m_silence && now < m_restUntil && m_restUntil - now <= rest;
    if (!resting) {
        m_silence.reset();
        m_restUntil = now + rest;
    }
    const std::function<QCoro::Task<>(qsizetype)> askOne = [this, session, &due](qsizetype at) {
        return ask(session, due.at(at));
    };
    co_await forEachInLanes(due.size(), lanes, askOne);
    co_return OffsetsReading(m_last);
}

} // namespace hw::debezium
