#include "models/systems/debezium/possible_gaps.h"

#include "models/systems/debezium/attached_rows.h"
#include "models/systems/debezium/connector_links.h"
#include "models/systems/debezium/fresh_copy.h"
#include "models/systems/debezium/publication.h"
#include "models/systems/debezium/rule_catalogue.h"
#include "models/systems/debezium/table_filters.h"
#include "models/text/wording.h"

namespace hw::debezium {
namespace {

constexpr auto deletesStay =
    " A snapshot does not replay deletes, so rows that were deleted meanwhile stay in the topics.";

Diagnosis mayHaveSkipped(const QString& summary, const QString& evidence, const QString& nextStep,
                         const QString& cause, const QStringList& tables) {
    return {.severity = rule::mayHaveSkipped.severity,
            .summary = summary,
            .evidence = evidence + deletesStay,
            .nextStep = nextStep +
                        " Without a signal table, it must be a blocking one. Once it has completed, or if "
                        "nothing is missing, dismiss this finding if it is still open.",
            .cause = cause,
            .dismissible = true,
            .mayLoseData = true,
            .details = tablesInFull(tables)};
}

/// It changes with each dismissal, so that none covers a later sign.
QString causeOf(const QString& kind, const GapSigns& signs) {
    return signs.settled == Instant() ? kind : kind + " after " + rfc3339(signs.settled);
}

/// Through `missed_changes` or `slot_moved`.
bool slotTellsOfAGap(const Transit& transit) {
    return transit.omissions.contains(allTables) || (transit.slotTrail && transit.slotTrail->jump);
}

std::optional<Diagnosis> afterLostPosition(const FirstLook& look, const Neighbours& neighbours,
                                           PipelineSummary& summary) {
    GapSigns& signs = summary.transit.lostPositions;
    const std::optional<PossibleGaps::LostPosition>& lost = look.gaps.lostPosition;
    // A slot keeps the position too, and one that is watched shows whether it has moved.
    const bool isLeftToItsSlot = lost && !lost->wasRefused && (neighbours.holder || neighbours.holderIsGone);
    if (lost && (isLeftToItsSlot || slotTellsOfAGap(summary.transit)))
        signs.settled = signs.told = lost->noticed;
    if (!lost || !lost->hasRunSince || lost->noticed <= signs.settled)
        return std::nullopt;
    signs.told = lost->noticed;
    const std::optional<QStringList> notCopied = tablesNotCopiedSince(look, summary.id, lost->noticed);
    if (summary.transit.freshCopy.lastBegan > lost->noticed || (notCopied && notCopied->isEmpty())) {
        signs.settled = signs.told;
        return std::nullopt;
    }
    const QString what = lost->offsetsDeleted
                             ? "its offsets were found to be deleted"
                             : "it had stopped because the database no longer had the changes that it needed";
    QString evidence = QString("At %1 UTC %2. It has run since then, and Highwater has seen no snapshot of %3.")
                           .arg(datedText(lost->noticed, Zone::Utc, look.now), what,
                                notCopied ? tablesText(*notCopied) : "every table");
    if (!lost->wasRefused && !look.connector.slot.isEmpty())
        evidence += " Nothing is missing if its slot, which is not watched, was left as it was.";
    return mayHaveSkipped("Connector " + summary.name + " may have missed changes because it lost its position",
                          evidence, "Signal the connector to take a snapshot of every table.",
                          causeOf("position", signs), notCopied.value_or(QStringList()));
}

/// The tables, as "database.table", that the connector has a topic for and that the name may stand for.
QStringList capturedUnder(const QString& name, const FirstLook& look, const QString& prefix) {
    QStringList tables;
    for (const QString& topic : look.topics) {
        const QString table = topic.mid(prefix.size() + 1);
        const QString comparable = name.contains('.') ? table : table.section('.', 1);
        if (topic.startsWith(prefix + '.') && comparable.compare(name, Qt::CaseInsensitive) == 0)
            tables << table;
    }
    return tables;
}

/// A sign that one table may have a gap. A snapshot must have begun after `last` to fill it.
struct TableSign {
    QString table;
    Instant noticed;
    Instant last;
};

/// The tables whose signs are neither dismissed nor made up for by a snapshot.
QStringList tablesInDoubt(const QList<TableSign>& tableSigns, const FirstLook& look, const FreshCopy& copy,
                          GapSigns& signs) {
    QStringList tables;
    bool anyCopied = false;
    for (const TableSign& sign : tableSigns) {
        if (sign.noticed <= signs.settled)
            continue;
        signs.told = std::max(signs.told, sign.noticed);
        if (copy.lastBegan > sign.last || anyCopiedAllOf(look.operations, sign.table, sign.last))
            anyCopied = true;
        else
            tables << sign.table;
    }
    if (tables.isEmpty() && anyCopied)
        signs.settled = signs.told;
    tables.removeDuplicates();
    return tables;
}

std::optional<Diagnosis> afterStatements(const FirstLook& look, PipelineSummary& summary) {
    GapSigns& signs = summary.transit.skippedStatements;
    QList<TableSign> tableSigns;
    for (auto each = look.gaps.statements.begin(); each != look.gaps.statements.end(); ++each) {
        if (each->lastNew <= signs.settled)
            continue;
        for (const QString& table : capturedUnder(each.key(), look, summary.id))
            tableSigns << TableSign{.table = table, .noticed = each->lastNew, .last = each->last};
    }
    const QStringList tables = tablesInDoubt(tableSigns, look, summary.transit.freshCopy, signs);
    if (tables.isEmpty())
        return std::nullopt;
    return mayHaveSkipped(
        "Connector " + summary.name + " may have missed changes to " + tablesText(tables),
        "The worker's log says “Received DML” for a table of that name. The binlog had the change "
        "as a statement and not as rows, and Debezium skips those.",
        "Set binlog_format to ROW for the server and for every session. Then signal the connector "
        "to take a snapshot of each table.",
        causeOf("statements", signs), tables);
}

std::optional<Diagnosis> afterRelisting(const FirstLook& look, PipelineSummary& summary) {
    GapSigns& signs = summary.transit.relistedTables;
    const QMap<QString, Instant>& putBack = look.gaps.relisted.putBack();
    QList<TableSign> tableSigns;
    for (auto each = putBack.begin(); each != putBack.end(); ++each) {
        if (*each > signs.settled && mayCapture(look.connector, each.key()))
            tableSigns << TableSign{.table = each.key(), .noticed = *each, .last = *each};
    }
    const QStringList tables = tablesInDoubt(tableSigns, look, summary.transit.freshCopy, signs);
    if (tables.isEmpty())
        return std::nullopt;
    return mayHaveSkipped(
        "Connector " + summary.name + " may have missed changes to " + tablesText(tables),
        QString("Its include or exclude lists left out %1 while it ran, until %2 UTC. Debezium does not send what "
                "changed meanwhile, and takes no snapshot of a table that is put back.")
            .arg(tablesText(tables), datedText(signs.told, Zone::Utc, look.now)),
        "Signal the connector to take a snapshot of each table.", causeOf("lists", signs), tables);
}

std::optional<Diagnosis> afterAttaching(const FirstLook& look, PipelineSummary& summary) {
    GapSigns& signs = summary.transit.attachedRows;
    const Omissions& gaps = summary.transit.rowsAttachedTo;
    QList<TableSign> tableSigns;
    for (auto each = gaps.begin(); each != gaps.end(); ++each)
        tableSigns << TableSign{
            .table = each.key(), .noticed = each->noticed, .last = each->until.value_or(each->noticed)};
    const QStringList tables = tablesInDoubt(tableSigns, look, summary.transit.freshCopy, signs);
    if (tables.isEmpty())
        return std::nullopt;
    return mayHaveSkipped(
        "Connector " + summary.name + " may have missed rows of " + tablesText(tables),
        QString("By %1 UTC a table that had rows in it was attached as a partition. PostgreSQL sends only later "
                "changes, and never those rows. Nothing is missing if the table was only put back, with no write "
                "while it was detached, or if a snapshot began after it was attached.")
            .arg(datedText(signs.told, Zone::Utc, look.now)),
        "Signal the connector to take a snapshot of " + tablesText(tables) +
            ". If that ends with UNKNOWN_SCHEMA, take a blocking one.",
        causeOf("attached", signs), tables);
}

/// One kind of sign is told of at a time, in this order, so a dismissal accepts the first that is not settled.
void acceptWhatWasTold(Transit& transit) {
    for (GapSigns* signs :
         {&transit.lostPositions, &transit.skippedStatements, &transit.relistedTables, &transit.attachedRows}) {
        if (signs->told > signs->settled) {
            signs->settled = signs->told;
            return;
        }
    }
}

} // namespace

void PossibleGaps::followPosition(const Sighting& sighting, const std::optional<Fault>& fault, Instant now) {
    const ConnectStatus& connector = sighting.connector;
    const bool lacksLog = fault && fault->lostPosition;
    if (lacksLog && (!lostPosition || lostPosition->hasRunSince))
        lostPosition = {.noticed = now, .wasRefused = true};
    if (sighting.offsets) {
        const bool hadOffsets = std::exchange(hasOffsets, !sighting.offsets->position.isEmpty());
        if (hadOffsets && !hasOffsets)
            lostPosition = {
                .noticed = now, .offsetsDeleted = true, .wasRefused = lostPosition && lostPosition->wasRefused};
    }
    const bool runs = connector.inEngine ? !fault : connector.tasksRun();
    if (!lostPosition || lostPosition->hasRunSince || !runs || lacksLog)
        return;
    if (lostPosition->offsetsDeleted && connector.copiesAtFirstStart && !connector.narrowsSnapshots)
        lostPosition.reset();
    else
        lostPosition->hasRunSince = true;
}

void PossibleGaps::noteStatement(const QString& table, Instant time) {
    // The log is read from its start each time that Highwater starts, and its times are exact to a few seconds.
    constexpr Duration sameLineWithin = 5s;
    constexpr qsizetype mostTables = 200;
    Statements& known = statements[table];
    if (time - known.lastNew > sameLineWithin)
        known.lastNew = time;
    known.last = std::max(known.last, time);
    if (statements.size() > mostTables)
        statements.erase(std::ranges::min_element(std::as_const(statements), {}, &Statements::last));
}

void PossibleGaps::follow(const Sighting& sighting, const std::optional<Fault>& fault, const QStringList& topics,
                          Instant now) {
    if (sighting.connector.isSink())
        return;
    followPosition(sighting, fault, now);
    relisted.follow(sighting, topics, now);
    for (const LogClue& clue : sighting.clues) {
        if (clue.kind == LogClue::Kind::Statement && clue.age < 24h)
            noteStatement(clue.table, now - clue.age);
    }
}

void judgePossibleGaps(const FirstLook& look, const Neighbours& neighbours, PipelineSummary& summary,
                       Update& update) {
    Transit& transit = summary.transit;
    if (neighbours.last) {
        transit.lostPositions = neighbours.last->transit.lostPositions;
        transit.skippedStatements = neighbours.last->transit.skippedStatements;
        transit.relistedTables = neighbours.last->transit.relistedTables;
        transit.attachedRows = neighbours.last->transit.attachedRows;
    }
    noteAttachedRows(look, neighbours, transit);
    const bool isDismissed = neighbours.dismissed.contains(rule::mayHaveSkipped.idText());
    if (isDismissed)
        acceptWhatWasTold(transit);
    std::optional<Diagnosis> diagnosis = afterLostPosition(look, neighbours, summary);
    if (!diagnosis)
        diagnosis = afterStatements(look, summary);
    if (!diagnosis)
        diagnosis = afterRelisting(look, summary);
    if (!diagnosis)
        diagnosis = afterAttaching(look, summary);
    // A snapshot that is under way may be the repair.
    if (diagnosis && (look.copiesAll || transit.firstCopy)) {
        // A dismissal lasts until the rule is judged, and must not go on to accept what has come since.
        if (isDismissed)
            update.judge(rule::mayHaveSkipped, summary.id, std::nullopt);
        return;
    }
    // It must run again before it can read a signal.
    if (diagnosis && look.fault && look.fault->due && look.fault->kind != Fault::Kind::FallingBehind) {
        diagnosis->nextStep = look.fault->diagnosis.nextStep;
        diagnosis->commands = look.fault->diagnosis.commands;
    }
    update.judge(rule::mayHaveSkipped, summary.id, diagnosis);
}

} // namespace hw::debezium
