#include "models/systems/debezium/possible_gaps.h"

#include "models/systems/debezium/connector_links.h"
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

std::optional<Diagnosis> afterLostPosition(const FirstLook& look, const PipelineSummary& summary) {
    const std::optional<PossibleGaps::LostPosition>& lost = look.gaps.lostPosition;
    if (!lost || !lost->hasRunSince || summary.transit.freshCopy.lastBegan > lost->noticed)
        return std::nullopt;
    const QString what = lost->offsetsDeleted ? "its offsets were found to be deleted"
                                              : "it had failed because the database no longer had its log";
    return mayHaveSkipped(
        "Connector " + summary.name + " may have missed changes because it lost its position",
        QString("At %1 UTC %2. It has run since then, and Highwater has seen no snapshot of every table.")
            .arg(datedText(lost->noticed, Zone::Utc, look.now), what),
        "Signal the connector to take a snapshot of every table.", "position " + rfc3339(lost->noticed));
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

std::optional<Diagnosis> afterStatements(const FirstLook& look, const PipelineSummary& summary) {
    QStringList tables;
    Instant newestBout;
    for (auto each = look.gaps.statements.begin(); each != look.gaps.statements.end(); ++each) {
        if (summary.transit.freshCopy.lastBegan > each->last)
            continue;
        for (const QString& table : capturedUnder(each.key(), look, summary.id)) {
            if (anyCopiedAllOf(look.operations, table, each->last))
                continue;
            tables << table;
            newestBout = std::max(newestBout, each->first);
        }
    }
    if (tables.isEmpty())
        return std::nullopt;
    tables.removeDuplicates();
    return mayHaveSkipped(
        "Connector " + summary.name + " may have missed changes to " + tablesText(tables),
        "The worker's log says “Received DML” for a table of that name. The binlog had the change "
        "as a statement and not as rows, and Debezium skips those.",
        "Set binlog_format to ROW for the server and for every session. Then signal the connector "
        "to take a snapshot of each table.",
        "statements " + rfc3339(newestBout));
}

} // namespace

void PossibleGaps::followPosition(const Sighting& sighting, const std::optional<Fault>& fault, Instant now) {
    const ConnectStatus& connector = sighting.connector;
    const bool lacksLog = fault && fault->kind == Fault::Kind::Failed && fault->diagnosis.cause == lostLogCause;
    if (lacksLog && (!lostPosition || lostPosition->hasRunSince))
        lostPosition = {.noticed = now};
    if (sighting.offsets) {
        const bool hadOffsets = std::exchange(hasOffsets, !sighting.offsets->position.isEmpty());
        if (hadOffsets && !hasOffsets)
            lostPosition = {.noticed = now, .offsetsDeleted = true};
    }
    if (!lostPosition || lostPosition->hasRunSince || !connector.tasksRun() || lacksLog)
        return;
    if (lostPosition->offsetsDeleted && connector.copiesAtFirstStart && !connector.narrowsSnapshots)
        lostPosition.reset();
    else
        lostPosition->hasRunSince = true;
}

void PossibleGaps::noteStatement(const QString& table, Instant time) {
    constexpr Duration lull = 10min;
    constexpr qsizetype mostTables = 200;
    Statements& known = statements[table];
    if (time - known.last > lull)
        known.first = time;
    known.last = std::max(known.last, time);
    if (statements.size() > mostTables)
        statements.erase(std::ranges::min_element(std::as_const(statements), {}, &Statements::last));
}

void PossibleGaps::follow(const Sighting& sighting, const std::optional<Fault>& fault, Instant now) {
    if (sighting.connector.isSink() || !sighting.connector.slot.isEmpty())
        return;
    followPosition(sighting, fault, now);
    for (const LogClue& clue : sighting.clues) {
        if (clue.kind == LogClue::Kind::Statement && clue.age < 24h)
            noteStatement(clue.table, now - clue.age);
    }
}

void judgePossibleGaps(const FirstLook& look, const PipelineSummary& summary, Update& update) {
    std::optional<Diagnosis> diagnosis = afterLostPosition(look, summary);
    if (!diagnosis)
        diagnosis = afterStatements(look, summary);
    // A snapshot that is under way may be the repair.
    if (diagnosis && (look.copiesAll || summary.transit.firstCopy))
        return;
    // It must run again before it can read a signal.
    if (diagnosis && look.fault && look.fault->due && look.fault->kind != Fault::Kind::FallingBehind) {
        diagnosis->nextStep = look.fault->diagnosis.nextStep;
        diagnosis->commands = look.fault->diagnosis.commands;
    }
    update.judge(rule::mayHaveSkipped, summary.id, diagnosis);
}

} // namespace hw::debezium
