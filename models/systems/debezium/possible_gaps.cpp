#include "models/systems/debezium/possible_gaps.h"

#include "models/systems/debezium/connector_links.h"
#include "models/systems/debezium/fresh_copy.h"
#include "models/systems/debezium/publication.h"
#include "models/systems/debezium/rule_catalogue.h"
#include "models/text/wording.h"

namespace hw::debezium {
namespace {

constexpr auto deletesStay =
    " A snapshot does not replay deletes, so rows that were deleted meanwhile stay in the topics.";

Diagnosis mayHaveSkipped(const QString& summary, const QString& evidence, const QString& nextStep,
                         const QString& cause) {
    return {.severity = rule::mayHaveSkipped.severity,
            .summary = summary,
            .evidence = evidence + deletesStay,
            .nextStep = nextStep +
                        " Without a signal table, it must be a blocking one. Once it has completed, or if "
                        "nothing is missing, dismiss this finding if it is still open.",
            .cause = cause,
            .dismissible = true,
            .mayLoseData = true};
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
                          causeOf("position", signs));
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

std::optional<Diagnosis> afterStatements(const FirstLook& look, PipelineSummary& summary) {
    GapSigns& signs = summary.transit.skippedStatements;
    QStringList tables;
    bool anyCopied = false;
    for (auto each = look.gaps.statements.begin(); each != look.gaps.statements.end(); ++each) {
        if (each->lastNew <= signs.settled)
            continue;
        for (const QString& table : capturedUnder(each.key(), look, summary.id)) {
            signs.told = std::max(signs.told, each->lastNew);
            if (summary.transit.freshCopy.lastBegan > each->last ||
                anyCopiedAllOf(look.operations, table, each->last))
                anyCopied = true;
            else
                tables << table;
        }
    }
    if (tables.isEmpty() && anyCopied)
        signs.settled = signs.told;
    if (tables.isEmpty())
        return std::nullopt;
    tables.removeDuplicates();
    return mayHaveSkipped(
        "Connector " + summary.name + " may have missed changes to " + tablesText(tables),
        "The worker's log says “Received DML” for a table of that name. The binlog had the change "
        "as a statement and not as rows, and Debezium skips those.",
        "Set binlog_format to ROW for the server and for every session. Then signal the connector "
        "to take a snapshot of each table.",
        causeOf("statements", signs));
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

void PossibleGaps::follow(const Sighting& sighting, const std::optional<Fault>& fault, Instant now) {
    if (sighting.connector.isSink())
        return;
    followPosition(sighting, fault, now);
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
    }
    const bool isDismissed = neighbours.dismissed.contains(rule::mayHaveSkipped.idText());
    if (isDismissed) {
        // A lost position is told of first, so until that is settled nobody has seen the statements.
        const bool wasPosition = transit.lostPositions.told > transit.lostPositions.settled;
        GapSigns& accepted = wasPosition ? transit.lostPositions : transit.skippedStatements;
        accepted.settled = accepted.told;
    }
    std::optional<Diagnosis> diagnosis = afterLostPosition(look, neighbours, summary);
    if (!diagnosis)
        diagnosis = afterStatements(look, summary);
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
