#include "models/systems/postgres/publications.h"

#include <QJsonArray>
#include <QJsonObject>

namespace hw::postgres {
namespace {

constexpr qsizetype mostTables = 20'000;

QStringList namesIn(const QJsonValue& list) {
    return list.toVariant().toStringList();
}

Unpublished unpublishedIn(const QJsonValue& publication) {
    Unpublished unpublished{.tables = namesIn(publication["lacking"]),
                            .filteredTables = namesIn(publication["filtered"]),
                            .narrowedTables = namesIn(publication["narrowed"])};
    for (const QJsonValue pair : publication["sent_as"].toArray())
        unpublished.sentAs[pair[0].toString()] << pair[1].toString();
    for (const char* operation : {"inserts", "updates", "deletes"}) {
        if (!publication[operation].toBool(true))
            unpublished.operations << operation;
    }
    return unpublished;
}

} // namespace

QString publicationsStatement() {
    // A publication lists a partitioned table either as a whole or by its partitions, and the others are its `kin`.
    // Row filters and column lists came with PostgreSQL 15, so their columns are read from the whole row.
    // A crash or a reset zeroes the counts of rows and writes, and leaves `reltuples`.
    return QString(R"(WITH named AS (
            SELECT c.oid, n.nspname, c.relname, n.nspname || '.' || c.relname AS name, c.relispartition, c.relkind,
                c.relpersistence = 'u' AS unlogged, c.reltuples
            FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
            WHERE c.relkind IN ('r', 'p') AND c.relpersistence <> 't' AND c.oid >= 16384),
        lineage AS (SELECT c.oid AS part, a.relid::oid AS whole FROM named c, pg_partition_ancestors(c.oid) a
            WHERE c.relispartition AND a.relid <> c.oid),
        takers AS (SELECT oid FROM named WHERE relkind = 'r'
            UNION SELECT whole FROM lineage JOIN named c ON c.oid = part WHERE c.relkind = 'r'),
        kin AS (SELECT part AS one, whole AS other FROM lineage UNION ALL SELECT whole, part FROM lineage),
        listed AS (SELECT t.pubname, c.oid, c.name FROM pg_publication_tables t
            JOIN named c ON c.nspname = t.schemaname AND c.relname = t.tablename),
        carried AS (SELECT l.pubname, c.oid, c.name, l.name AS carrier FROM listed l
            JOIN kin ON kin.one = l.oid JOIN named c ON c.oid = kin.other),
        counted AS (SELECT oid::int8, nspname, relname, name, relispartition, reltuples,
                pg_stat_get_tuples_inserted(oid) + pg_stat_get_tuples_updated(oid)
                + pg_stat_get_tuples_deleted(oid) AS writes
            FROM named WHERE relkind = 'r' AND current_setting('track_counts')::bool AND NOT pg_is_in_recovery()),
        wholes AS MATERIALIZED (SELECT nspname, relname || '_' AS stem FROM named WHERE relkind = 'p')
        SELECT json_build_object(
        'tables', (SELECT coalesce(json_agg(name), '[]') FROM (SELECT name FROM named LIMIT %1) known),
        'unlogged', (SELECT json_agg(name) FROM (
            SELECT name FROM named WHERE unlogged ORDER BY 1 LIMIT %1) unlogged),
        'keyless', (SELECT json_agg(name) FROM (
            SELECT c.name FROM pg_index chosen JOIN named c ON c.oid = chosen.indrelid
            JOIN pg_index main ON main.indrelid = c.oid AND main.indisprimary
            WHERE chosen.indisreplident AND NOT main.indkey[0:main.indnkeyatts - 1] <@ chosen.indkey[0:chosen.indnkeyatts - 1]
            ORDER BY 1 LIMIT %1) keyless),
        'newest_oid', (SELECT max(oid::int8) FROM named),
        'partitions', (SELECT json_agg(json_build_array(oid, writes)) FROM (
            SELECT oid, writes FROM counted WHERE relispartition LIMIT %1) partitions),
        'filled', (SELECT json_agg(json_build_array(oid, name, writes, root_oid, root_name)) FROM (
            SELECT c.oid, c.name, c.writes, root.oid::int8 AS root_oid, root.name AS root_name
            FROM counted c LEFT JOIN named root ON root.oid = pg_partition_root(c.oid::oid)
            WHERE EXISTS (SELECT FROM wholes)
                AND (pg_stat_get_live_tuples(c.oid::oid) > 0 OR c.writes = 0 AND c.reltuples > 0)
            ORDER BY c.oid DESC LIMIT %1) filled),
        'detached', (SELECT json_agg(json_build_array(oid, name, writes)) FROM (
            SELECT oid, name, writes FROM counted c WHERE NOT relispartition AND EXISTS (
                SELECT FROM wholes w WHERE w.nspname = c.nspname AND starts_with(c.relname, w.stem)
                AND substr(c.relname, length(w.stem)) ~ '[0-9]')
            ORDER BY 2 LIMIT %1) detached),
        'publications', (SELECT json_object_agg(p.pubname, json_build_object(
            'inserts', p.pubinsert, 'updates', p.pubupdate, 'deletes', p.pubdelete,
            'filtered', (SELECT json_agg(name) FROM (
                SELECT t.schemaname || '.' || t.tablename AS name FROM pg_publication_tables t
                WHERE NOT p.puballtables AND t.pubname = p.pubname AND to_jsonb(t) ->> 'rowfilter' IS NOT NULL
                ORDER BY 1 LIMIT %1) filtered),
            'narrowed', (SELECT json_agg(name) FROM (
                SELECT c.name FROM pg_publication_rel r JOIN named c ON c.oid = r.prrelid
                WHERE r.prpubid = p.oid AND jsonb_typeof(to_jsonb(r) -> 'prattrs') = 'array' AND EXISTS (
                    SELECT FROM pg_attribute a WHERE a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
                    AND a.attgenerated = '' AND NOT to_jsonb(r) -> 'prattrs' @> to_jsonb(a.attnum))
                ORDER BY 1 LIMIT %1) narrowed),
            'sent_as', (SELECT json_agg(json_build_array(name, carrier)) FROM (
                SELECT name, carrier FROM carried WHERE pubname = p.pubname ORDER BY 1, 2 LIMIT %1) pairs),
            'lacking', CASE WHEN NOT p.puballtables THEN (SELECT json_agg(name) FROM (
                SELECT name FROM named WHERE NOT unlogged AND oid IN (
                    SELECT oid FROM takers EXCEPT SELECT oid FROM listed WHERE pubname = p.pubname
                    EXCEPT SELECT oid FROM carried WHERE pubname = p.pubname)
                ORDER BY relispartition, 1 LIMIT %1) lacking) END))
            FROM pg_publication p)))")
        .arg(mostTables);
}

Catalogue parsePublications(const QJsonValue& answer) {
    Catalogue catalogue{
        .tables = {.unlogged = namesIn(answer["unlogged"]), .deletedWithoutKey = namesIn(answer["keyless"])}};
    const QJsonObject byName = answer["publications"].toObject();
    for (const QString& name : byName.keys())
        catalogue.byPublication.insert(name, unpublishedIn(byName[name]));
    catalogue.newestOid = answer["newest_oid"].toInteger();
    for (const QJsonValue row : answer["partitions"].toArray())
        catalogue.partitionWrites.insert(row[0].toInteger(), row[1].toInteger());
    for (const QJsonValue row : answer["filled"].toArray())
        catalogue.filled << Catalogue::Filled{.oid = row[0].toInteger(),
                                              .name = row[1].toString(),
                                              .writes = row[2].toInteger(),
                                              .rootOid = row[3].toInteger(),
                                              .rootName = row[4].toString()};
    for (const QJsonValue row : answer["detached"].toArray())
        catalogue.detached << Catalogue::Detached{
            .oid = row[0].toInteger(), .name = row[1].toString(), .writes = row[2].toInteger()};
    const QStringList tables = namesIn(answer["tables"]);
    if (answer["tables"].isArray() && tables.size() < mostTables) {
        QSet<QString>& all = catalogue.tables.inLowerCase.emplace();
        for (const QString& table : tables)
            all << table.toLower();
    }
    return catalogue;
}

} // namespace hw::postgres
