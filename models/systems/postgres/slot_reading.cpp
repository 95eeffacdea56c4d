#include "models/systems/postgres/slot_reading.h"

#include "models/text/json.h"
#include "models/text/redaction.h"
#include "models/text/wording.h"

namespace hw::postgres {
namespace {

/// At the start of a page the insert position lies past the page's header, where no reader ever stands.
qint64 endOfLastRecord(qint64 insert, qint64 pageBytes, qint64 segmentBytes) {
    constexpr qint64 shortHeader = 24;
    constexpr qint64 longHeader = 40;
    if (segmentBytes > 0 && insert % segmentBytes == longHeader)
        return insert - longHeader;
    return pageBytes > 0 && insert % pageBytes == shortHeader ? insert - shortHeader : insert;
}

/// A flush that ends with a page may have left the rest of a record in memory, and only whole records are sent.
qint64 endOfWholeRecords(qint64 flushed, qint64 pageBytes) {
    constexpr qint64 longRecord = qint64{64} * 1024;
    return pageBytes > 0 && flushed % pageBytes == 0 ? flushed - longRecord : flushed;
}

std::optional<Instant> timeOf(const QJsonValue& milliseconds) {
    const auto number = integerOf(milliseconds);
    return number && *number > 0 && *number < unixMs(endOfTime) ? std::optional(fromUnixMs(*number)) : std::nullopt;
}

QString clientIn(const QJsonValue& slot) {
    const QJsonValue sender = slot["sender"];
    QString client = excerpt(sender["application_name"].toString(), 80);
    if (client.isEmpty())
        client = "a client";
    if (const QString address = sender["client_addr"].toString(); !address.isEmpty())
        client += " at " + excerpt(address, 80);
    return client + " (process " + textOf(slot["active_pid"]) + ')';
}

SlotReading slotIn(const QJsonValue& row, Duration clockAhead) {
    SlotReading slot{.name = row["slot_name"].toString(),
                     .database = row["database"].toString(),
                     .plugin = row["plugin"].toString(),
                     .active = row["active"].toBool(),
                     .walStatus = row["wal_status"].toString(),
                     .invalidated = row["conflicting"].toBool() || row["invalidation_reason"].isString(),
                     .restart = parseLsn(row["restart_lsn"].toString()),
                     .confirmed = parseLsn(row["confirmed_flush_lsn"].toString()),
                     .safeBytes = integerOf(row["safe_wal_size"]),
                     .sent = parseLsn(row["sender"]["sent_lsn"].toString()),
                     .received = parseLsn(row["sender"]["write_lsn"].toString())};
    if (const auto since = parseRfc3339(row["inactive_since"].toString()))
        slot.inactiveSince = *since - clockAhead;
    if (slot.active)
        slot.client = clientIn(row);
    return slot;
}

} // namespace

QString slotsStatement() {
    // Whole rows are taken, since each version has other columns. A subscription's slots for copying a table
    // come and go by themselves.
    return R"(SELECT json_build_object(
        'now', floor(extract(epoch FROM clock_timestamp()) * 1000)::bigint,
        'standby', pg_is_in_recovery(),
        'replayed', floor(extract(epoch FROM pg_last_xact_replay_timestamp()) * 1000)::bigint,
        'head', CASE WHEN pg_is_in_recovery() THEN pg_last_wal_replay_lsn() ELSE pg_current_wal_insert_lsn() END,
        'flushed', CASE WHEN NOT pg_is_in_recovery() THEN pg_current_wal_flush_lsn() END,
        'page', current_setting('wal_block_size')::bigint,
        'segment', pg_size_bytes(current_setting('wal_segment_size')),
        'limit', pg_size_bytes(current_setting('max_slot_wal_keep_size', true)),
        'slots', (SELECT coalesce(jsonb_agg(to_jsonb(s) || jsonb_build_object('sender',
                (SELECT to_jsonb(r) FROM pg_stat_replication r WHERE r.pid = s.active_pid)) ORDER BY s.slot_name), '[]')
            FROM pg_replication_slots s
            WHERE s.slot_type = 'logical' AND NOT s.temporary AND s.slot_name !~ '^pg_\d+_sync_\d+_')))";
}

std::optional<qint64> parseLsn(const QString& text) {
    bool highIsNumber = false;
    bool lowIsNumber = false;
    const qint64 high = text.section('/', 0, 0).toInt(&highIsNumber, 16);
    const qint64 low = text.section('/', 1).toUInt(&lowIsNumber, 16);
    constexpr qint64 perHigh = qint64{1} << 32;
    return highIsNumber && lowIsNumber && high >= 0 ? std::optional(high * perHigh + low) : std::nullopt;
}

QString lsnText(qint64 position) {
    constexpr qint64 perHigh = qint64{1} << 32;
    return (QString::number(position / perHigh, 16) + '/' + QString::number(position % perHigh, 16)).toUpper();
}

Result<Reading> parseSlots(const QJsonValue& answer, TimeRange asked) {
    const auto head = parseLsn(answer["head"].toString());
    const auto now = timeOf(answer["now"]);
    if (!head || !now || !answer["slots"].isArray())
        return badReply("the server's answer is not a list of replication slots");

    Reading reading{.head = *head, .headTime = asked.from};
    reading.clockAhead = *now - std::clamp(*now, asked.from, std::max(asked.from, asked.to));
    const bool standby = answer["standby"].toBool();
    const qint64 pageBytes = integerOf(answer["page"]).value_or(0);
    if (standby) {
        // A standby's head holds only what the primary had committed by the last transaction that it replayed.
        reading.headTime = timeOf(answer["replayed"]);
        if (reading.headTime)
            reading.headTime = std::min(asked.from, *reading.headTime - reading.clockAhead);
    } else {
        reading.head = endOfLastRecord(*head, pageBytes, integerOf(answer["segment"]).value_or(0));
    }
    const auto flushed = parseLsn(answer["flushed"].toString());
    reading.sendable = std::min(reading.head, flushed ? endOfWholeRecords(*flushed, pageBytes) : reading.head);
    if (const auto limit = integerOf(answer["limit"]); limit >= 0)
        reading.limitBytes = limit;
    for (const auto& row : answer["slots"].toArray()) {
        // A standby's copy of a slot is idle until a failover.
        if (!standby || !row.toObject().value("synced").toBool())
            reading.slotList << slotIn(row, reading.clockAhead);
    }
    return reading;
}

} // namespace hw::postgres
