#include "models/history/recorder.h"

#include "models/engine/ledger.h"
#include "models/history/record_budget.h"
#include "models/history/stored_verdict.h"
#include "models/text/wording.h"

namespace hw {
namespace {

constexpr auto alertsOwner = "alerts";

/// RecordBudgets. With all of them spent, and a report written from them, Highwater stays within 1 GB.
constexpr qint64 momentBudget = 80'000'000;
constexpr qint64 recallBudget = 16'000'000;
constexpr qint64 annotationBudget = 4'000'000;

QString ownerOf(const QString& source) {
    return "source " + source;
}

/// How often a report can hold the record's text.
int timesReported(const Record& record) {
    if (record.is<Finding>())
        return 6;
    return record.is<PipelineSummary>() || record.is<SourceStatus>() ? 2 : 1;
}

} // namespace

Recorder::Recorder(QList<RecordReader> readers)
    : m_readers(std::move(readers)), m_store(FileKeeper::open({}).value()) {}

Result<Recorder::Contents> Recorder::open(const HistoryPlan& plan) {
    // The old store goes first, since it may hold the locks that the new one wants.
    *this = Recorder(m_readers);
    auto store = FileKeeper::open(plan);
    if (!store)
        return fail(store.error());
    m_store = std::move(*store);

    Contents contents{.store = {.plan = plan, .first = m_store->first()}, .happenings = happenings()};
    if (plan.kind == HistoryPlan::Kind::Incident)
        return describeIncident(contents.store).map([&contents] { return contents; });

    contents.store.alertsMemory = history().memoryOf(alertsOwner);
    for (const Verdict& left : verdictsOf(history().states().at(std::nullopt)).value_or(QList<Verdict>())) {
        contents.left.insert(left.source, left);
        contents.memories.insert(left.source, history().memoryOf(ownerOf(left.source)));
    }
    // What could not be read is not carried on, and so must be withdrawn.
    m_wantsAll = history().database().failedReads() > 0;
    noteWrite(history().database().commit());
    return contents;
}

Result<void> Recorder::describeIncident(OpenedHistory& opened) {
    const auto extent = history().extent();
    const QVariant from = history().meta("from");
    const QVariant to = history().meta("to");
    opened.plan.name = history().meta("name").toString();
    opened.plan.simulated = history().meta("simulated").toBool();
    if (history().database().failedReads() > 0)
        return fail(history().database().lastFailure());
    if (!extent)
        return invalid(opened.plan.path + " has nothing recorded in it");
    opened.extent = {from.isNull() ? extent->from : timeIn(from), to.isNull() ? extent->to : timeIn(to)};
    opened.extent.from = std::min(opened.extent.from, opened.extent.to);
    if (to.isNull())
        m_lastPoll = extent->to;
    return {};
}

void Recorder::file(const Verdict& verdict) {
    constexpr qint64 worthACommit = qint64{8} * 1024 * 1024;
    // No segment spans a jump of the clock, or the jump would count as time recorded.
    if (verdict.update.afterGap)
        history().states().restart(verdict.source);
    history().series().append(verdict.source, verdict.update);
    keep(verdict);
    if (m_writeFailure.isEmpty() &&
        (history().database().queuedBytes() > worthACommit || m_latest - m_flushed > 5min))
        flush();
}

void Recorder::keep(const Verdict& verdict) {
    StateLog& journal = history().states();
    m_latest = verdict.update.time;
    journal.append(verdict.source, m_latest, changesIn(verdict, journal.held(verdict.source)));
    for (const Finding& finding : verdict.findings) {
        if (finding.closed || finding.opened == m_latest)
            keep(finding);
    }
    for (const Event& event : verdict.update.events)
        keep(event);
    if (verdict.retired) {
        history().series().forget(verdict.source);
        history().remember(ownerOf(verdict.source), {});
    }
}

void Recorder::keep(const Finding& finding) {
    history().put(
        {Record::of(finding.key(), finding), {finding.opened, finding.closed.value_or(HistoryFile::stillOpen)}});
}

void Recorder::keep(const Event& event) {
    history().put({Record::of(event.key(), event), {event.learned, event.until.value_or(event.time)}});
}

void Recorder::put(const Annotation& annotation) {
    // What lifts a silence must last as long as the longest that it could be lifting.
    const Duration life = annotation.type == Annotation::Type::Silence ? Annotation::longestSilence : 0ms;
    history().put(
        {Record::of(annotation.key(), annotation), {annotation.time, annotation.time + life}, annotation.finding});
}

void Recorder::annotate(const Annotation& annotation) {
    put(annotation);
    flush();
}

void Recorder::remember(const QString& source, const QByteArray& memory) {
    if (m_store->onDisk())
        history().remember(ownerOf(source), memory);
}

void Recorder::rememberAlerts(const QByteArray& memory) {
    history().remember(alertsOwner, memory);
    if (m_writeFailure.isEmpty())
        noteWrite(history().database().commit());
}

void Recorder::catchUp(const QList<Verdict>& present, const Happenings& missed, Instant now) {
    for (const Finding& finding : missed.findings())
        keep(finding);
    for (const Event& event : missed.events())
        keep(event);
    for (const Annotation& annotation : missed.annotations().all())
        put(annotation);
    for (const Verdict& verdict : present) {
        history().series().forget(verdict.source);
        keep(withRemovals(verdict, history().states().held(verdict.source)));
    }
    if (history().database().commit())
        withdrawOrphans(present, now);
}

/// A store that opened late has an earlier run's sources and open findings, which this run did not carry on.
void Recorder::withdrawOrphans(const QList<Verdict>& present, Instant now) {
    QSet<QString> open;
    QSet<QString> watched;
    for (const Verdict& verdict : present) {
        watched << verdict.source;
        for (const Finding& finding : verdict.findings)
            open << finding.key();
    }
    const TimeRange notEnded{HistoryFile::stillOpen, HistoryFile::stillOpen};
    for (Finding finding : recall(notEnded, HistoryFile::Order::OldestFirst, open).findings) {
        finding.ended = finding.closed = std::max(now, finding.since);
        finding.abandoned = true;
        keep(finding);
    }
    for (const QString& source : history().states().storedSources()) {
        if (!watched.contains(source))
            keep({.source = source, .update = {.time = now}, .retired = true});
    }
}

Result<QList<Verdict>> Recorder::verdictsOf(QList<StateLog::State> states) {
    constexpr qsizetype longestName = 256;
    SqliteFile& database = history().database();
    const bool foreign = m_store->plan().kind == HistoryPlan::Kind::Incident;
    RecordBudget budget(momentBudget, m_readers);
    QList<Verdict> verdicts;
    for (StateLog::State& state : states) {
        QList<Record> records;
        for (const Record& stored : std::as_const(state.records)) {
            if (const auto typed =
                    foreign ? budget.read(stored, timesReported(stored)) : withType(stored, m_readers))
                records << *typed;
        }
        state.records = {};
        if (budget.spent()) {
            database.markTooLarge();
            return fail(database.lastFailure());
        }
        Verdict verdict = verdictFrom(state.source, records);
        verdict.update.time = state.time;
        QString& name = verdict.status.listing.name;
        // A report repeats it for every pipeline.
        name = (name.isEmpty() ? state.source : name).left(longestName);
        verdicts << (state.broken ? outOfSight(verdict, "this part of the history is damaged") : verdict);
    }
    return verdicts;
}

Result<QList<Verdict>> Recorder::stateAt(Instant time) {
    SqliteFile& database = history().database();
    const qint64 failedBefore = database.failedReads();
    QList<StateLog::State> states = history().states().at(time == m_lastPoll ? std::nullopt : std::optional(time));
    const bool failed = database.failedReads() != failedBefore;
    m_readFailure = failed ? database.lastFailure().message : QString();
    if (failed && states.isEmpty())
        return fail(database.lastFailure());

    QHash<QString, Duration> slack;
    for (const StateLog::State& state : std::as_const(states)) {
        if (!state.broken)
            slack.insert(state.source, state.coarse ? 1min : 0min);
    }
    Result<QList<Verdict>> verdicts = verdictsOf(std::move(states));
    if (!verdicts) {
        m_readFailure = verdicts.error().message;
        return verdicts;
    }
    for (Verdict& verdict : *verdicts) {
        const Instant polled = verdict.update.time;
        if (!slack.contains(verdict.source) ||
            time - polled <= verdict.status.listing.freshFor + slack[verdict.source])
            continue;
        verdict = outOfSight(verdict, "Highwater was not watching then");
        verdict.status.lastPoll = polled;
    }
    std::ranges::stable_sort(*verdicts, {}, [](const Verdict& verdict) { return verdict.status.listing.order; });
    return verdicts;
}

Recorder::Recalled Recorder::recall(TimeRange range, HistoryFile::Order order, const QSet<QString>& known) {
    RecordBudget budget(recallBudget, {});
    Recalled recalled;
    history().entries({}, range, order, [&](const HistoryFile::Entry& entry) {
        if (entry.record.is<Annotation>() || known.contains(entry.record.key()))
            return true;
        const std::optional<Record> record = budget.read(entry.record);
        if (budget.spent()) {
            recalled.stoppedAt = entry.life.from;
            return false;
        }
        if (const auto* finding = record ? record->as<Finding>() : nullptr)
            recalled.findings << *finding;
        else if (const auto* event = record ? record->as<Event>() : nullptr)
            recalled.events.emplaceBack(*event).learned = entry.life.from;
        return true;
    });
    return recalled;
}

Happenings Recorder::happenings() {
    constexpr TimeRange always{{}, HistoryFile::stillOpen};
    const qint64 failedBefore = history().database().failedReads();
    const Recalled recalled = recall(always, HistoryFile::Order::NewestFirst);
    Happenings happenings;
    happenings.add(recalled.findings, recalled.events);
    if (recalled.stoppedAt || history().database().failedReads() != failedBefore)
        happenings.markPartial();

    RecordBudget budget(annotationBudget, {});
    history().entries(Annotation::kind, always, HistoryFile::Order::NewestFirst,
                      [&](const HistoryFile::Entry& entry) {
                          if (const auto record = budget.read(entry.record))
                              happenings.annotations().add(*record->as<Annotation>());
                          return !budget.spent();
                      });
    if (budget.spent() && !history().database().writable())
        history().database().markTooLarge();
    return happenings;
}

void Recorder::noteWrite(const Result<void>& written) {
    m_writeFailure = written ? QString() : written.error().message;
    m_onlyBusy = !written && history().database().busy();
}

void Recorder::flush() {
    m_flushed = m_latest;
    noteWrite(m_tidying ? history().flush(m_latest) : history().database().commit());
    if (history().takeLostWrites())
        m_wantsAll = true;
    // An excerpt would go on to copy from another HistoryFile.
    if (m_tidying && m_store->needsRepair())
        repair();
}

void Recorder::repair() {
    QHash<QString, StateLog::Records> held;
    for (const QString& source : history().states().sources())
        held.insert(source, history().states().held(source));
    if (!m_store->repair())
        return;
    for (auto source = held.cbegin(); source != held.cend(); ++source)
        history().states().append(source.key(), m_latest, source->values());
    noteWrite(history().database().commit());
    m_readFailure.clear();
    m_wantsAll = true;
}

bool Recorder::takeWantsAll() {
    if (!m_wantsAll || !m_writeFailure.isEmpty())
        return false;
    m_wantsAll = false;
    return true;
}

Result<void> Recorder::finish() {
    if (!m_store->fault().isEmpty())
        return fail(Failure::Kind::Storage, m_store->fault());
    // A file that answers late is refused only after recording has begun.
    if (!m_store->onDisk())
        return invalid("the file was refused, so nothing was saved");
    history().series().sealAll();
    return history().database().commit();
}

HistoryTrouble Recorder::trouble() const {
    using enum HistoryTrouble::Kind;
    const QString goesOn = " Monitoring and alerts go on, and saving is tried again.";
    // A report on the file that is being written holds it for as long as it reads.
    if (!m_writeFailure.isEmpty())
        return {NotStored, "History is not being saved", sentence(m_writeFailure) + goesOn,
                m_onlyBusy ? 2min : 0min};
    if (!m_store->fault().isEmpty())
        return {NotStored, "History is not being saved, and is kept in memory only",
                sentence(m_store->fault()) + goesOn};
    if (m_store->history().database().damaged())
        return {NotRead, "Part of this file is damaged", "What cannot be read is left out, or shown as unknown."};
    if (!m_readFailure.isEmpty())
        return {NotRead, "That time cannot be shown", sentence(m_readFailure)};
    if (!m_store->setAsideAs().isEmpty())
        return {SetAside, "The earlier history was set aside",
                "The history was damaged, so a new one has begun. The old file is kept as " +
                    m_store->setAsideAs()};
    return {};
}

} // namespace hw
