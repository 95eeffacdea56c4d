#pragma once

#include "models/history/history_trouble.h"
#include "models/history/opened_history.h"
#include "models/history/past_reader.h"

namespace hw {

/// Writes Verdicts to a HistoryFile, and knows what is wrong with that file. It judges nothing, and belongs to the
/// disk's thread.
///
/// It always has a file, if only one in memory. When that is replaced, as after damage, the new one begins with
/// each source's present state, and the Recorder asks for the rest through `takeWantsAll`.
class Recorder {
public:
    explicit Recorder(QList<RecordReader> readers);

    /// On failure the history is kept in memory.
    Result<OpenedHistory> open(const HistoryPlan& plan);
    void setLimits(HistoryLimits limits) { m_keeper->setLimits(limits); }
    bool couldBeFirst() const { return m_keeper->couldBeFirst(); }
    HistoryFile& file() { return m_keeper->history(); }

    /// A poll's Verdict, with its samples.
    void recordPoll(const Verdict& verdict);
    void record(const Verdict& verdict);
    void record(const Finding& finding);
    /// It is committed at once.
    void annotate(const Annotation& annotation);
    /// Whether the last commit reached the file that was planned.
    Result<void> committed() const;
    void remember(const QString& source, const QByteArray& memory);
    void rememberAlerts(const QByteArray& memory);
    /// After Verdicts were missed: makes the file say that `present` is all that is watched and open.
    void catchUp(const QList<Verdict>& present, const Happenings& missed, Instant now);

    PastReader past();
    /// As the PastReader's, but a failure is also `trouble` until the next call.
    Result<QList<Verdict>> stateAt(Instant time);
    /// Sentences on what the file lacks of that range, and on reads that have failed since this was last asked.
    QStringList omissions(TimeRange range, Duration longestPause);

    /// Thinning and deleting would move what an excerpt has yet to copy.
    void setTidying(bool tidying) { m_tidying = tidying; }
    /// Commits, tidies, and tries to put right what is wrong with the file.
    void flush();
    /// Commits all that there is, or says why it is not on the disk.
    Result<void> finish();
    HistoryTrouble trouble() const;
    /// Whether, since this was last asked, a file that lacks findings, events or annotations has begun to work.
    bool takeWantsAll();
    /// Once: an earlier run's memory of its alerts, from a file that opened only at a later try.
    QByteArray takeFoundAlerts() { return std::exchange(m_foundAlerts, {}); }

private:
    Result<void> describeIncident(OpenedHistory& opened);
    void record(const Event& event);
    void record(const Annotation& annotation);
    void withdrawOrphans(const QList<Verdict>& present, Instant now);
    void noteWrite(const Result<void>& written);
    void noteSetAside();
    void repair();

    QList<RecordReader> m_readers;
    std::unique_ptr<FileKeeper> m_keeper;
    /// An incident file's last poll, unless the file is an excerpt.
    std::optional<Instant> m_lastPoll;
    /// The time of the newest Verdict, and what that was at the last flush.
    Instant m_latest;
    Instant m_flushed;
    QString m_writeFailure;
    /// The write failed only because another program had the file locked.
    bool m_onlyBusy = false;
    QString m_readFailure;
    qint64 m_failedReadsReported = 0;
    bool m_hasBeenOnDisk = false;
    QByteArray m_foundAlerts;
    bool m_wantsAll = false;
    bool m_tidying = true;
};

} // namespace hw
