#include "models/history/recorder.h"

#include "models/history/stored_verdict.h"
#include "models/text/wording.h"

#include <QFileInfo>

namespace hw {
namespace {

constexpr auto alertsOwner = "alerts";

QString ownerOf(const QString& source) {
    return "source " + source;
}

/// Empty if there is no gap.
QString sentenceOnGaps(HistoryFile& file, TimeRange range, Duration longestPause) {
    constexpr qsizetype mostNamed = 5;
    QStringList named;
    qsizetype others = 0;
    file.gaps(range, longestPause, [&](TimeRange gap) {
        if (named.size() < mostNamed)
            named << QString("from %1 to %2 UTC").arg(typedTime(gap.from, Zone::Utc), typedTime(gap.to, Zone::Utc));
        else
            ++others;
    });
    if (named.isEmpty())
        return {};
    if (others > 0)
        named << "at " + counted(others, "later time");
    return "No poll is recorded " + named.join(", nor ") +
           ". Highwater was not running or could not save, so trouble in that time may be missing.";
}

} // namespace

Recorder::Recorder(QList<RecordReader> readers)
    : m_readers(std::move(readers)), m_keeper(FileKeeper::open({}).value()) {}

Result<OpenedHistory> Recorder::open(const HistoryPlan& plan) {
    // The old file is closed first, since it may hold the locks that the new one wants.
    *this = Recorder(m_readers);
    auto keeper = FileKeeper::open(plan);
    if (!keeper)
        return fail(keeper.error());
    m_keeper = std::move(*keeper);
    m_hasBeenOnDisk = m_keeper->onDisk();

    OpenedHistory opened{.plan = plan, .first = m_keeper->first(), .happenings = past().happenings()};
    if (plan.kind == HistoryPlan::Kind::Incident)
        return describeIncident(opened).map([&opened] { return opened; });

    opened.endWasLost = m_keeper->markedUnsaved();
    opened.alertsMemory = file().memoryOf(alertsOwner);
    for (const Verdict& last : past().lastVerdicts()) {
        opened.verdicts.insert(last.source, last);
        opened.memories.insert(last.source, file().memoryOf(ownerOf(last.source)));
    }
    // What could not be read is not carried on, and so must be withdrawn.
    m_wantsAll = file().database().failedReads() > 0;
    noteSetAside();
    noteWrite(file().database().commit());
    return opened;
}

Result<void> Recorder::describeIncident(OpenedHistory& opened) {
    const auto extent = file().extent();
    const QVariant from = file().meta("from");
    const QVariant to = file().meta("to");
    opened.plan.name = file().meta("name").toString();
    opened.plan.simulated = file().meta("simulated").toBool();
    if (file().database().failedReads() > 0)
        return fail(file().database().lastFailure());
    if (!extent)
        return invalid(opened.plan.path + " has nothing recorded in it");
    opened.extent = *extent;
    if (!from.isNull())
        opened.extent.from = timeIn(from);
    if (to.isNull())
        m_lastPoll = extent->to;
    else
        opened.extent.to = timeIn(to);
    opened.extent.from = std::min(opened.extent.from, opened.extent.to);
    return {};
}

void Recorder::recordPoll(const Verdict& verdict) {
    constexpr qint64 worthACommit = qint64{8} * 1024 * 1024;
    // No segment spans a jump of the clock, or the jump would count as time recorded.
    if (verdict.update.afterGap)
        file().states().restart(verdict.source);
    file().series().append(verdict.source, verdict.update);
    record(verdict);
    const bool commitIsDue = file().database().queuedBytes() > worthACommit || m_latest - m_flushed > 5min;
    if (commitIsDue && m_writeFailure.isEmpty())
        flush();
}

void Recorder::record(const Verdict& verdict) {
    StateLog& states = file().states();
    m_latest = verdict.update.time;
    // The copy of what is held must be gone before the log changes its own, or that would copy all of it.
    const QList<Record> changes = changesIn(verdict, states.held(verdict.source));
    states.append(verdict.source, m_latest, changes);
    for (const Finding& finding : verdict.findings) {
        if (finding.closed || finding.opened == m_latest)
            record(finding);
    }
    for (const Event& event : verdict.update.events)
        record(event);
    if (verdict.retired) {
        file().series().forget(verdict.source);
        file().remember(ownerOf(verdict.source), {});
    }
}

void Recorder::record(const Finding& finding) {
    file().put(
        {Record::of(finding.key(), finding), {finding.opened, finding.closed.value_or(HistoryFile::stillOpen)}});
}

void Recorder::record(const Event& event) {
    file().put({Record::of(event.key(), event), {event.learned, event.until.value_or(event.time)}});
}

void Recorder::record(const Annotation& annotation) {
    // What lifts a silence must last as long as the longest that it could be lifting.
    const Duration life = annotation.type == Annotation::Type::Silence ? Annotation::longestSilence : 0ms;
    const Instant last = std::max(annotation.time, annotation.begins()) + life;
    file().put({Record::of(annotation.key(), annotation), {annotation.time, last}, annotation.finding});
}

void Recorder::annotate(const Annotation& annotation) {
    record(annotation);
    flush();
}

Result<void> Recorder::committed() const {
    if (m_keeper->plan().kind == HistoryPlan::Kind::Memory)
        return {};
    if (!m_writeFailure.isEmpty())
        return fail(Failure::Kind::Storage, m_writeFailure);
    if (!m_keeper->fault().isEmpty())
        return fail(Failure::Kind::Storage, m_keeper->fault());
    if (!m_keeper->onDisk())
        return fail(Failure::Kind::Storage, "another Highwater keeps this workspace's history");
    return {};
}

void Recorder::remember(const QString& source, const QByteArray& memory) {
    if (m_keeper->onDisk())
        file().remember(ownerOf(source), memory);
}

void Recorder::rememberAlerts(const QByteArray& memory) {
    file().remember(alertsOwner, memory);
    if (m_writeFailure.isEmpty())
        noteWrite(file().database().commit());
}

void Recorder::catchUp(const QList<Verdict>& present, const Happenings& missed, Instant now) {
    for (const Finding& finding : missed.findings())
        record(finding);
    for (const Event& event : missed.events())
        record(event);
    for (const Annotation& annotation : missed.annotations().all())
        record(annotation);
    for (const Verdict& verdict : present) {
        file().series().forget(verdict.source);
        record(withRemovals(verdict, file().states().held(verdict.source)));
    }
    if (file().database().commit())
        withdrawOrphans(present, now);
}

/// A file that opened late has an earlier run's sources and open findings, which this run did not carry on.
void Recorder::withdrawOrphans(const QList<Verdict>& present, Instant now) {
    QSet<QString> open;
    QSet<QString> watched;
    for (const Verdict& verdict : present) {
        watched << verdict.source;
        for (const Finding& finding : verdict.findings)
            open << finding.key();
    }
    const TimeRange notEnded{HistoryFile::stillOpen, HistoryFile::stillOpen};
    for (Finding finding : past().recall({.range = notEnded, .known = open}).findings) {
        finding.ended = finding.closed = std::max(now, finding.since);
        finding.abandoned = true;
        record(finding);
    }
    for (const QString& source : file().states().storedSources()) {
        if (!watched.contains(source))
            record({.source = source, .update = {.time = now}, .retired = true});
    }
}

PastReader Recorder::past() {
    return {file(), m_readers, m_keeper->plan().kind == HistoryPlan::Kind::Incident};
}

Result<QList<Verdict>> Recorder::stateAt(Instant time) {
    const qint64 failedBefore = file().database().failedReads();
    Result<QList<Verdict>> verdicts = past().stateAt(time, time == m_lastPoll);
    if (!verdicts)
        m_readFailure = verdicts.error().message;
    else if (file().database().failedReads() != failedBefore)
        m_readFailure = file().database().lastFailure().message;
    else
        m_readFailure.clear();
    return verdicts;
}

QStringList Recorder::omissions(TimeRange range, Duration longestPause) {
    QStringList omissions;
    const QString setAsideAs = file().meta("set_aside").toString();
    const std::optional<TimeRange> extent = file().extent();
    if (!setAsideAs.isEmpty() && extent && range.from <= extent->from)
        omissions << QString("The earlier history was damaged and set aside as %1, so states and charts begin at "
                             "%2, and earlier findings may be missing.")
                         .arg(setAsideAs, typedTime(extent->from, Zone::Utc));
    if (const QString gaps = sentenceOnGaps(file(), range, longestPause); !gaps.isEmpty())
        omissions << gaps;
    const SqliteFile& database = file().database();
    if (database.damaged() || database.failedReads() != m_failedReadsReported)
        omissions << sentence(database.lastFailure().message) +
                         " What cannot be read is left out, or shown as unknown.";
    m_failedReadsReported = database.failedReads();
    return omissions;
}

/// A report is written by another run, so the file itself must say that it does not begin at the beginning.
void Recorder::noteSetAside() {
    if (!m_keeper->setAsideAs().isEmpty())
        file().setMeta("set_aside", QFileInfo(m_keeper->setAsideAs()).fileName());
}

void Recorder::noteWrite(const Result<void>& written) {
    m_writeFailure = written ? QString() : written.error().message;
    m_onlyBusy = !written && file().database().busy();
    m_keeper->markUnsaved(!written || !m_keeper->fault().isEmpty());
}

void Recorder::flush() {
    m_flushed = m_latest;
    noteWrite(m_tidying ? file().flush(m_latest) : file().database().commit());
    if (file().takeLostWrites())
        m_wantsAll = true;
    m_keeper->renewLocks();
    // An excerpt would go on to copy from another HistoryFile.
    if (m_tidying && m_keeper->needsRepair())
        repair();
}

void Recorder::repair() {
    QHash<QString, StateLog::Records> held;
    for (const QString& source : file().states().sources())
        held.insert(source, file().states().held(source));
    if (!m_keeper->repair())
        return;
    if (m_keeper->onDisk() && !std::exchange(m_hasBeenOnDisk, true))
        m_foundAlerts = file().memoryOf(alertsOwner);
    for (auto source = held.cbegin(); source != held.cend(); ++source)
        file().states().append(source.key(), m_latest, source->values());
    noteSetAside();
    noteWrite(file().database().commit());
    m_readFailure.clear();
    m_failedReadsReported = 0;
    m_wantsAll = true;
}

bool Recorder::takeWantsAll() {
    if (!m_wantsAll || !m_writeFailure.isEmpty())
        return false;
    m_wantsAll = false;
    return true;
}

Result<void> Recorder::finish() {
    if (!m_keeper->fault().isEmpty())
        return fail(Failure::Kind::Storage, m_keeper->fault());
    // A file that answers late is refused only after recording has begun.
    if (!m_keeper->onDisk())
        return invalid("the file was refused, so nothing was saved");
    file().series().sealAll();
    Result<void> written = file().database().commit();
    m_keeper->markUnsaved(!written);
    return written;
}

HistoryTrouble Recorder::trouble() const {
    using enum HistoryTrouble::Kind;
    const QString goesOn = " Monitoring and alerts go on, and saving is tried again.";
    // A report on the file that is being written holds it for as long as it reads.
    if (!m_writeFailure.isEmpty())
        return {NotStored, "History is not being saved", sentence(m_writeFailure) + goesOn,
                m_onlyBusy ? 2min : 0min};
    if (!m_keeper->fault().isEmpty())
        return {NotStored, "History is not being saved, and is kept in memory only",
                sentence(m_keeper->fault()) + goesOn};
    if (m_keeper->history().database().damaged())
        return {NotRead, "Part of this file is damaged", "What cannot be read is left out, or shown as unknown."};
    if (!m_readFailure.isEmpty())
        return {NotRead, "That time cannot be shown", sentence(m_readFailure)};
    if (!m_keeper->setAsideAs().isEmpty())
        return {SetAside, "The earlier history was set aside",
                "The history was damaged, so a new one has begun. The old file is kept as " +
                    m_keeper->setAsideAs()};
    return {};
}

} // namespace hw
