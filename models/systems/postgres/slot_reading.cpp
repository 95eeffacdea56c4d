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
        'page', current_setting('wal_block_size')::bigint,
        'segment', pg_size_bytes(current_setting('wal_segment_size')),
        'limit', pg_size_bytes(current_setting('max_slot_wal_keep_size', true)),
        'slots', (SELECT coalesce(jsonb_agg(to_jsonb(s) || jsonb_build_object('sender',
                (SELECT to_jsonb(r) FROM pg_stat_replication r WHERE r.pid = s.active_pid)) ORDER BY s.slot_name), '[]')
            FROM pg_replication_slots s
            WHERE s.slot_type = 'logical' AND NOT s.temporary AND s.slot_name !~ '^pg_\d+_sync_\d+_')))";
}

QString publicationsStatement() {
    // A publication lists a partitioned table either as a whole or by its partitions. Row filters came with
    // PostgreSQL 15, so their column is read from the whole row.
    return R"(SELECT coalesce(json_object_agg(p.pubname, json_build_object(
        'inserts', p.pubinsert, 'updates', p.pubupdate, 'deletes', p.pubdelete,
        'filtered', (SELECT json_agg(name) FROM (
            SELECT t.schemaname || '.' || t.tablename AS name FROM pg_publication_tables t
            WHERE NOT p.puballtables AND t.pubname = p.pubname AND to_jsonb(t) ->> 'rowfilter' IS NOT NULL
            ORDER BY 1 LIMIT 20000) filtered),
        'lacking', CASE WHEN NOT p.puballtables THEN (
            WITH listed AS (SELECT c.oid, c.relkind, c.relispartition FROM pg_publication_tables t
                    JOIN pg_namespace n ON n.nspname = t.schemaname
                    JOIN pg_class c ON c.relnamespace = n.oid AND c.relname = t.tablename
                    WHERE t.pubname = p.pubname),
                published AS (SELECT oid FROM listed
                    UNION SELECT a.relid FROM listed, pg_partition_ancestors(oid) a WHERE relispartition
                    UNION SELECT d.relid FROM listed, pg_partition_tree(oid) d WHERE relkind = 'p')
            SELECT coalesce(json_agg(name), '[]') FROM (
                SELECT n.nspname || '.' || c.relname AS name FROM pg_class c
                JOIN pg_namespace n ON n.oid = c.relnamespace
                WHERE c.relkind IN ('r', 'p') AND c.relpersistence = 'p' AND c.oid >= 16384
                    AND c.oid NOT IN (SELECT oid FROM published)
                ORDER BY c.relispartition, 1 LIMIT 20000) lacking) END)), '{}')
        FROM pg_publication p)";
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
    if (standby) {
        // A standby's head holds only what the primary had committed by the last transaction that it replayed.
        reading.headTime = timeOf(answer["replayed"]);
        if (reading.headTime)
            reading.headTime = std::min(asked.from, *reading.headTime - reading.clockAhead);
    } else {
        reading.head =
            endOfLastRecord(*head, integerOf(answer["page"]).value_or(0), integerOf(answer["segment"]).value_or(0));
    }
    if (const auto limit = integerOf(answer["limit"]); limit >= 0)
        reading.limitBytes = limit;
    for (const auto& row : answer["slots"].toArray()) {
        // A standby's copy of a slot is idle until a failover.
        if (!standby || !row.toObject().value("synced").toBool())
            reading.slotList << slotIn(row, reading.clockAhead);
    }
    return reading;
}

UnpublishedByName parsePublications(const QJsonValue& answer) {
    UnpublishedByName all;
    const QJsonObject byName = answer.toObject();
    for (const QString& name : byName.keys()) {
        const QJsonValue publication = byName[name];
        Unpublished unpublished{.tables = publication["lacking"].toVariant().toStringList(),
                                .filteredTables = publication["filtered"].toVariant().toStringList()};
        for (const char* operation : {"inserts", "updates", "deletes"}) {
            if (!publication[operation].toBool(true))
                unpublished.operations << operation;
        }
        all.insert(name, unpublished);
    }
    return all;
}

} // namespace hw::postgres
