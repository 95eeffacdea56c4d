#include "models/history/history_link.h"

#include "models/core/logging.h"
#include "models/text/wording.h"

namespace hw {

HistoryLink::HistoryLink(Engine& engine, History& history, const Clock& clock, DiskTolerance tolerance)
    : m_engine(engine),
      m_history(history),
      m_clock(clock),
      m_tolerance(tolerance),
      m_backlog(history, engine, clock, tolerance.backlogBytes) {
    connect(&engine, &Engine::polled, &m_backlog, &Backlog::recordPoll);
    connect(&engine, &Engine::amended, &m_backlog, &Backlog::record);
    connect(&engine.supervisor(), &Supervisor::remembered, &m_backlog, &Backlog::remember);
    connect(&engine, &Engine::annotated, this,
            [this](const Annotation& annotation) { m_history.annotate(annotation); });
    connect(&engine, &Engine::ownFindingAdded, this, [this](const Finding& finding) { m_history.record(finding); });

    connect(&history, &History::foundAlerts, this, &HistoryLink::alertsRecalledLate);
    connect(&history, &History::wantsAll, this, &HistoryLink::reconcile);
    connect(&history, &History::troubleChanged, this, [this](const HistoryTrouble& trouble) {
        m_troubleOnDisk = trouble;
        showTrouble();
    });
    m_wait.setSingleShot(true);
    connect(&m_wait, &QTimer::timeout, this, [this] { endWait(OpenedHistory{.plan = m_plan}); });
    connect(&m_standby, &QTimer::timeout, this, &HistoryLink::takeOverIfFree);
}

HistoryLink::~HistoryLink() {
    if (m_backlog.overflowing())
        m_backlog.catchUp();
}

QFuture<Result<void>> HistoryLink::open(const HistoryPlan& plan) {
    m_plan = plan;
    beginOpening(Engine::Keep::Nothing);
    return m_awaited->future();
}

void HistoryLink::setLimits(HistoryLimits limits) {
    m_plan.limits = limits;
    m_history.setLimits(limits);
}

void HistoryLink::beginOpening(Engine::Keep keep) {
    qCInfo(lcHistory).noquote() << "opening" << (m_plan.path.isEmpty() ? "a history in memory" : m_plan.path);
    m_engine.startOver(keep, m_plan.kind != HistoryPlan::Kind::Memory);
    m_backlog.reset();
    m_lateRefusal.clear();
    m_standby.stop();
    if (!m_awaited)
        m_awaited.emplace();
    m_wait.start(m_tolerance.patience / 3);
    whenReady(m_history.open(m_plan), this, [this, opening = ++m_openings](const Result<OpenedHistory>& history) {
        if (opening != m_openings)
            return;
        if (m_awaited)
            endWait(history);
        else
            takeUpLate(history);
    });
}

void HistoryLink::endWait(const Result<OpenedHistory>& history) {
    const Promise<Result<void>> awaited = *m_awaited;
    m_awaited.reset();
    m_wait.stop();
    if (!history) {
        m_engine.resume({});
        awaited.fulfil(fail(history.error()));
        return;
    }
    emit opened(*history);
    standBy(!history->first);
    m_engine.resume(
        {.happenings = history->happenings, .verdicts = history->verdicts, .memories = history->memories});
    if (const auto lastStored = history->lastPoll(); lastStored && history->endWasLost)
        m_engine.addOwnFinding(HistoryAlarm::lostEnd(*lastStored, m_clock.now()));
    awaited.fulfil(Result<void>());
}

void HistoryLink::takeUpLate(const Result<OpenedHistory>& history) {
    if (!history) {
        m_lateRefusal = history.error().message;
        showTrouble();
        return;
    }
    standBy(!history->first);
    emit alertsRecalledLate(history->alertsMemory);
    reconcile();
}

/// Gives the Engine what only the history knows of the past, and the history what only this run knows.
void HistoryLink::reconcile() {
    whenReady(m_history.happenings(), this, [this, opening = m_openings](const Happenings& stored) {
        if (opening != m_openings || m_awaited)
            return;
        m_backlog.catchUp(m_engine.happenings());
        m_engine.recall(stored);
    });
}

void HistoryLink::standBy(bool standing) {
    if (standing) {
        qCInfo(lcHistory) << "another instance has the workspace, so this one stands by";
        m_standby.start(3s);
    }
    emit standingBy(standing, m_plan.kind);
}

void HistoryLink::takeOverIfFree() {
    if (diskHangs())
        return;
    whenReady(m_history.couldBeFirst(), this, [this](bool free) {
        if (free && m_standby.isActive())
            beginOpening(Engine::Keep::SourcesAndAnnotations);
    });
}

Verdict HistoryLink::judgeItself(Instant now) {
    showTrouble();
    Verdict own = m_alarm.judge(m_troubleShown, now);
    // Once it has ended it is in the history, so that a report says which time may be missing.
    for (const Finding& finding : std::as_const(own.findings)) {
        if (finding.ended)
            m_engine.addOwnFinding(finding);
    }
    return own;
}

HistoryTrouble HistoryLink::trouble() const {
    const auto notStored = [](const QString& cause, Duration patience) {
        return HistoryTrouble{.kind = HistoryTrouble::Kind::NotStored,
                              .headline = "History is not being saved",
                              .detail = cause + " Monitoring and alerts go on.",
                              .patience = patience};
    };
    const bool stores = m_plan.kind != HistoryPlan::Kind::Memory;
    if (stores && diskHangs())
        return notStored(QString("The disk that holds %1 is not answering.").arg(m_plan.path), 0ms);
    if (!m_lateRefusal.isEmpty())
        return notStored(sentence(m_lateRefusal), 0ms);
    if (stores && m_backlog.overflowing())
        return notStored(QString("The disk that holds %1 is too slow for the polls.").arg(m_plan.path),
                         m_tolerance.patience);
    return m_troubleOnDisk;
}

void HistoryLink::showTrouble() {
    const HistoryTrouble now = trouble();
    if (now == m_troubleShown)
        return;
    m_troubleShown = now;
    emit troubleChanged(now);
}

} // namespace hw
