#include "models/systems/debezium/publication.h"

#include "models/systems/debezium/rule_catalogue.h"
#include "models/systems/debezium/table_filters.h"
#include "models/text/wording.h"

#include <QRegularExpression>

namespace hw::debezium {
namespace {

constexpr qsizetype mostTablesInASentence = 5;

QString firstTables(const QStringList& tables, qsizetype most) {
    QString names = plainLine(tables.mid(0, most).join(", "));
    if (tables.size() > most)
        names += " and " + counted(tables.size() - most, "more table");
    return names;
}

/// The entries of table.include.list that are a table's name and not a pattern, in lower case.
QStringList namedOutright(const ConnectStatus& connector) {
    static const QRegularExpression plainName(R"(^\s*\^?(\w+)\\?\.(\w+)\$?\s*$)");
    QStringList names;
    for (const QString& entry : connector.filters.tables.split(',')) {
        if (const auto match = plainName.match(entry); match.hasMatch())
            names << (match.captured(1) + '.' + match.captured(2)).toLower();
    }
    return names;
}

/// With no table.include.list the publication may be what chooses the tables, so only one that has a topic counts.
QStringList capturedAmong(QStringList tables, const Capturer& capturer) {
    if (capturer.connector.filters.tables.isEmpty())
        tables.removeIf([&](const QString& table) { return !capturer.hasTopicFor(table); });
    return withinLists(tables, capturer.connector.filters);
}

/// One that table.include.list names is wanted, whatever it looks like.
void setDetachedAside(const Capturer& capturer, const DatabaseTables& tables, Unreceived& unreceived) {
    if (unreceived.unlisted.isEmpty() || tables.detachedAndUnwritten.isEmpty())
        return;
    const QStringList named = namedOutright(capturer.connector);
    const QSet<QString> unwritten(tables.detachedAndUnwritten.begin(), tables.detachedAndUnwritten.end());
    const QStringList unlisted = std::exchange(unreceived.unlisted, {});
    for (const QString& table : unlisted) {
        const bool isSetAside = unwritten.contains(table) && !named.contains(table.toLower());
        (isSetAside ? unreceived.detached : unreceived.unlisted) << table;
    }
}

void addRenamed(const Unpublished& unpublished, const Capturer& capturer, Unreceived& unreceived) {
    const QStringList captured = capturedAmong(unpublished.sentAs.keys(), capturer);
    QStringList allNames;
    for (const QString& table : captured)
        allNames << unpublished.sentAs[table];
    allNames.removeDuplicates();
    allNames = withinLists(allNames, capturer.connector.filters);
    const QSet<QString> taken(allNames.begin(), allNames.end());
    for (const QString& table : captured) {
        QStringList dropped = unpublished.sentAs[table];
        const bool takesSome = dropped.removeIf([&](const QString& name) { return taken.contains(name); }) > 0;
        if (dropped.isEmpty())
            continue;
        if (takesSome && capturer.connector.filters.tables.isEmpty()) {
            unreceived.leftOutPartitions << dropped;
            continue;
        }
        unreceived.renamed << table;
        unreceived.getsSome = unreceived.getsSome || takesSome;
        unreceived.droppedNames << dropped;
    }
    unreceived.droppedNames.removeDuplicates();
    unreceived.leftOutPartitions.removeDuplicates();
}

} // namespace

Unreceived unreceivedBy(const Capturer& capturer, const Holding& holding) {
    const Unpublished unpublished = holding.unpublished->value(capturer.connector.publication);
    Unreceived unreceived{.unlisted = capturedAmong(unpublished.tables, capturer),
                          .unlogged = withinLists(holding.tables.unlogged, capturer.connector.filters)};
    const QStringList named = unreceived.unlogged.isEmpty() ? QStringList() : namedOutright(capturer.connector);
    unreceived.unlogged.removeIf([&](const QString& table) { return !named.contains(table.toLower()); });
    setDetachedAside(capturer, holding.tables, unreceived);
    addRenamed(unpublished, capturer, unreceived);
    return unreceived;
}

QString tablesText(const QStringList& tables) {
    return firstTables(tables, mostTablesInASentence);
}

QString tablesInFull(const QStringList& tables) {
    constexpr qsizetype mostListed = 1000;
    return tables.size() > mostTablesInASentence ? "The tables: " + firstTables(tables, mostListed) : QString();
}

std::optional<Diagnosis> unpublishedTables(const Capturer& capturer, const Unreceived& unreceived) {
    const QStringList tables = unreceived.all();
    if (tables.isEmpty())
        return std::nullopt;
    const QString& publication = capturer.connector.publication;
    QStringList evidence;
    QStringList steps;
    if (!unreceived.unlisted.isEmpty()) {
        evidence << QString("The connector captures %1, but the publication %2 does not list %3.")
                        .arg(tablesText(unreceived.unlisted), publication,
                             unreceived.unlisted.size() == 1 ? "it" : "them");
        steps << "Check that each table has a primary key or a replica identity, or updates to it will fail once "
                 "it is published. Add the table with ALTER PUBLICATION.";
    }
    if (!unreceived.unlogged.isEmpty()) {
        evidence << QString("No publication can send %1, because UNLOGGED tables write no WAL.")
                        .arg(tablesText(unreceived.unlogged));
        steps << "ALTER TABLE with SET LOGGED repairs an unlogged table, but locks it while it is rewritten. First "
                 "check that it has a primary key or a replica identity.";
    }
    if (!unreceived.renamed.isEmpty()) {
        evidence << QString("The publication %1 sends changes to %2 as changes to %3, which the connector does "
                            "not capture.")
                        .arg(publication, tablesText(unreceived.renamed), tablesText(unreceived.droppedNames));
        steps << "Have the connector capture the names that are sent, each of which gets its own topic. Or change "
                 "the publication's publish_via_partition_root, which affects all its partitioned tables and all "
                 "its clients. If the publication lacks the partitioned table itself, adding that may be enough.";
    }
    steps << "Then take an incremental snapshot of each table.";
    if (!unreceived.unlisted.isEmpty())
        steps << "If its changes are not needed, dismiss this finding instead.";
    return Diagnosis{.severity = rule::tableNotPublished.severity,
                     .summary =
                         QString("Connector %1 gets %2 changes to %3")
                             .arg(capturer.prefix, unreceived.getsSome ? "only some" : "no", tablesText(tables)),
                     .evidence = evidence.join(' ') + " Changes that are made meanwhile never arrive.",
                     .nextStep = steps.join(' '),
                     .cause = tablesText(tables),
                     .dismissible = true,
                     .details = tablesInFull(tables)};
}

QStringList publicationSpots(const Capturer& capturer, const Holding& holding, const Unreceived& unreceived) {
    const ConnectStatus& connector = capturer.connector;
    const Unpublished unpublished = holding.unpublished->value(connector.publication);
    QStringList spots;
    const QString subject = "Its publication " + connector.publication;
    if (!unpublished.operations.isEmpty())
        spots << subject + " sends no " + unpublished.operations.join(" or ") +
                     ", and Highwater cannot tell whether they are needed. If they are, set publish with ALTER "
                     "PUBLICATION, and take a new snapshot.";
    const QStringList filtered = withinLists(unpublished.filteredTables, connector.filters);
    if (!filtered.isEmpty())
        spots << subject + " sends only some rows of " + tablesText(filtered) +
                     ", and Highwater cannot tell whether the others are needed. If they are, remove the row "
                     "filter, and take a new snapshot.";
    const QStringList narrowed = withinLists(unpublished.narrowedTables, connector.filters);
    if (!narrowed.isEmpty())
        spots << subject + " sends only some columns of " + tablesText(narrowed) +
                     ", and Highwater cannot tell whether the others are needed. If they are, remove the column "
                     "list, and take a new snapshot.";
    const QStringList keyless = capturedAmong(holding.tables.deletedWithoutKey, capturer);
    if (!keyless.isEmpty())
        spots << QString(
                     "The replica identity of %1 lacks the primary key, so a delete reaches Kafka under a wrong "
                     "key, unless message.key.columns names that index's columns. REPLICA IDENTITY DEFAULT "
                     "corrects that for later deletes.")
                     .arg(tablesText(keyless));

    if (!unreceived.detached.isEmpty())
        spots << QString("%1 leaves out what looks like a detached partition: %2. Highwater has seen no write "
                         "there, and will open a finding at the first. Earlier writes are not known.")
                     .arg(subject, tablesText(unreceived.detached));
    if (!unreceived.leftOutPartitions.isEmpty())
        spots << QString("It captures some partitions of a table but not %1, and Highwater cannot tell whether "
                         "those are needed. If they are, capture them too, and take a snapshot of them.")
                     .arg(tablesText(unreceived.leftOutPartitions));

    const QStringList named = namedOutright(connector);
    QStringList unlogged = capturedAmong(holding.tables.unlogged, capturer);
    unlogged.removeIf([&](const QString& table) { return named.contains(table.toLower()); });
    if (!unlogged.isEmpty())
        spots << QString("PostgreSQL sends no changes to unlogged tables, and Highwater cannot tell whether those "
                         "to %1 are needed. Make each table logged, or leave it out of the connector's tables.")
                     .arg(tablesText(unlogged));
    QStringList absent = holding.tables.inLowerCase ? named : QStringList();
    absent.removeIf([&](const QString& name) { return holding.tables.inLowerCase->contains(name); });
    if (!absent.isEmpty())
        spots << QString("Its table.include.list names %1, which the database does not have. Correct the list. If "
                         "a table was renamed, take a snapshot of it too.")
                     .arg(tablesText(absent));
    return spots;
}

} // namespace hw::debezium
