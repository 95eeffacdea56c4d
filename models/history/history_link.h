#pragma once

#include "models/history/backlog.h"
#include "models/history/history_alarm.h"

namespace hw {

/// How much of a slow disk is borne.
struct DiskTolerance {
    /// How long one read or write may take before the disk counts as hanging. Sources wait a third of that for a
    /// history to open.
    Duration patience = 30s;
    qint64 backlogBytes = qint64{64} * 1024 * 1024;
};

/// Subscribes a History to an Engine, on the Engine's thread: what the Engine says is stored, and a history that
/// is opened gives the Engine what an earlier run left.
///
/// The Engine waits for that for a few seconds at most. If the history opens later, each is then given what only
/// the other has. If another instance has the workspace, this one stands by, and opens the history again when that
/// instance has gone.
class HistoryLink : public QObject {
    Q_OBJECT

public:
    HistoryLink(Engine& engine, History& history, const Clock& clock, DiskTolerance tolerance);
    /// Sends the History what is still held back.
    ~HistoryLink() override;

    /// Starts the Engine over, on another history. It is answered when sources may poll.
    QFuture<Result<void>> open(const HistoryPlan& plan);
    void setLimits(HistoryLimits limits);
    void rememberAlerts(const QByteArray& memory) { m_backlog.rememberAlerts(memory); }
    /// The findings about the history itself, which are for alerts and belong to no source. Call it at every tick.
    Verdict judgeItself(Instant now);

signals:
    /// It comes just before the Engine resumes. A history that takes too long counts as empty and as this
    /// instance's.
    void opened(const hw::OpenedHistory& history);
    /// What an earlier run left of its alerts, from a file that could be read only after `opened`.
    void alertsRecalledLate(const QByteArray& memory);
    /// Whether another instance has the workspace.
    void standingBy(bool standingBy, hw::HistoryPlan::Kind kind);
    void troubleChanged(const hw::HistoryTrouble& trouble);

private:
    void beginOpening(Engine::Keep keep);
    void endWait(const Result<OpenedHistory>& history);
    void takeUpLate(const Result<OpenedHistory>& history);
    void reconcile();
    void standBy(bool standingBy);
    void takeOverIfFree();
    bool diskHangs() const { return m_history.disk().busyFor() > m_tolerance.patience; }
    HistoryTrouble trouble() const;
    void showTrouble();

    Engine& m_engine;
    History& m_history;
    const Clock& m_clock;
    DiskTolerance m_tolerance;
    Backlog m_backlog;
    HistoryAlarm m_alarm;
    HistoryPlan m_plan;
    /// Counts the openings, since only the last one's answer matters.
    int m_openings = 0;
    /// Set while the Engine waits.
    std::optional<Promise<Result<void>>> m_awaited;
    QTimer m_wait;
    QTimer m_standby;
    /// Why a history that answered late would not open.
    QString m_lateRefusal;
    HistoryTrouble m_troubleOnDisk;
    HistoryTrouble m_troubleShown;
};

} // namespace hw
