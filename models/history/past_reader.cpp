#include "models/history/past_reader.h"

#include "models/core/situation.h"
#include "models/engine/ledger.h"
#include "models/history/record_budget.h"
#include "models/history/stored_verdict.h"

namespace hw {
namespace {

/// RecordBudgets. With all of them spent, and a report written from them, Highwater stays within 1 GB.
constexpr qint64 momentBudget = 80'000'000;
constexpr qint64 recallBudget = 16'000'000;
constexpr qint64 annotationBudget = 4'000'000;

/// How often a report can hold the record's text.
int timesReported(const Record& record) {
    if (record.is<Finding>())
        return 6;
    return record.is<PipelineSummary>() || record.is<SourceStatus>() ? 2 : 1;
}

} // namespace

Result<QList<Verdict>> PastReader::verdictsOf(QList<StateLog::State> states) {
    constexpr qsizetype longestName = 256;
    RecordBudget budget(momentBudget, m_readers);
    QList<Verdict> verdicts;
    for (StateLog::State& state : states) {
        QList<Record> records;
        for (const Record& stored : std::as_const(state.records)) {
            const std::optional<Record> typed =
                m_foreign ? budget.read(stored, timesReported(stored)) : withType(stored, m_readers);
            if (typed)
                records << *typed;
        }
        state.records = {};
        if (budget.spent()) {
            m_file.database().markTooLarge();
            return fail(m_file.database().lastFailure());
        }
        Verdict verdict = verdictFrom(state.source, records);
        verdict.update.time = state.time;
        QString& name = verdict.status.listing.name;
        if (name.isEmpty())
            name = state.source;
        // A report repeats the name for every pipeline.
        name.truncate(longestName);
        verdicts << (state.broken ? outOfSight(verdict, "this part of the history is damaged") : verdict);
    }
    return verdicts;
}

QList<Verdict> PastReader::lastVerdicts() {
    return verdictsOf(m_file.states().at(std::nullopt)).value_or(QList<Verdict>());
}

Result<QList<Verdict>> PastReader::stateAt(Instant time, bool lastWritten) {
    const SqliteFile& database = m_file.database();
    const qint64 failedBefore = database.failedReads();
    QList<StateLog::State> states = m_file.states().at(lastWritten ? std::nullopt : std::optional(time));
    if (states.isEmpty() && database.failedReads() != failedBefore)
        return fail(database.lastFailure());

    // By source: how much older than usual its state may be because it was thinned.
    QHash<QString, Duration> slack;
    for (const StateLog::State& state : std::as_const(states)) {
        if (!state.broken)
            slack.insert(state.source, state.coarse ? 1min : 0min);
    }
    Result<QList<Verdict>> verdicts = verdictsOf(std::move(states));
    if (!verdicts)
        return verdicts;
    for (Verdict& verdict : *verdicts) {
        const Instant polled = verdict.update.time;
        const bool isStale = slack.contains(verdict.source) &&
                             time - polled > verdict.status.listing.freshFor + slack[verdict.source];
        if (!isStale)
            continue;
        verdict = outOfSight(verdict, "Highwater was not watching then");
        verdict.status.lastPoll = polled;
    }
    sortAsInWorkspace(*verdicts);
    return verdicts;
}

Recalled PastReader::recall(const Recall& wanted) {
    RecordBudget budget(recallBudget, {});
    Recalled recalled;
    const auto order = wanted.order == Recall::Order::OldestFirst ? HistoryFile::Order::OldestFirst
                                                                  : HistoryFile::Order::NewestFirst;
    m_file.entries({}, wanted.range, order, [&](const HistoryFile::Entry& entry) {
        if (entry.record.is<Annotation>() || wanted.known.contains(entry.record.key()))
            return true;
        const std::optional<Record> record = budget.read(entry.record);
        if (budget.spent()) {
            recalled.stoppedAt = entry.life.from;
            return false;
        }
        if (!record)
            return true;
        if (const auto* finding = record->as<Finding>())
            recalled.findings << *finding;
        else if (const auto* event = record->as<Event>())
            recalled.events.emplaceBack(*event).learned = entry.life.from;
        return true;
    });
    return recalled;
}

Happenings PastReader::happenings() {
    constexpr TimeRange always{{}, HistoryFile::stillOpen};
    SqliteFile& database = m_file.database();
    const qint64 failedBefore = database.failedReads();
    const Recalled recalled = recall({.range = always, .order = Recall::Order::NewestFirst});
    Happenings happenings;
    happenings.add(recalled.findings, recalled.events);
    if (recalled.stoppedAt || database.failedReads() != failedBefore)
        happenings.markPartial();

    RecordBudget budget(annotationBudget, {});
    m_file.entries(Annotation::kind, always, HistoryFile::Order::NewestFirst, [&](const HistoryFile::Entry& entry) {
        if (const auto record = budget.read(entry.record))
            happenings.annotations().add(*record->as<Annotation>());
        return !budget.spent();
    });
    if (budget.spent() && !database.writable())
        database.markTooLarge();
    return happenings;
}

} // namespace hw
