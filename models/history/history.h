#pragma once

#include "models/core/recall.h"
#include "models/core/worker.h"
#include "models/history/history_trouble.h"
#include "models/history/opened_history.h"

namespace hw {

class Excerpt;
class Recorder;

/// All that is asked of the disk, from any thread. Calls are carried out in order on the disk's own thread, and
/// none of them waits, so a disk that hangs holds up only their answers. Until `open`, it is kept in memory.
///
/// Its signals come on the thread that made it, and before the answer of the call that caused them.
class History : public QObject {
    Q_OBJECT

public:
    explicit History(const QList<RecordReader>& readers);
    /// Waits until all that it was given is stored.
    ~History() override;

    QFuture<Result<OpenedHistory>> open(const HistoryPlan& plan);
    void setLimits(HistoryLimits limits);
    /// Whether the instance that had the workspace has gone.
    QFuture<bool> couldBeFirst();
    /// It also does this by itself, every two seconds.
    void flush();
    /// Whether the annotations that it has been given so far are on the disk.
    QFuture<Result<void>> committed();
    /// Commits all that there is, or says why it is not on the disk.
    QFuture<Result<void>> finish();

    /// These are the Recorder's, and finish when it has done them.
    QFuture<void> recordPoll(const Verdict& verdict);
    QFuture<void> record(const Verdict& verdict);
    QFuture<void> record(const Finding& finding);
    QFuture<void> annotate(const Annotation& annotation);
    QFuture<void> remember(const QString& source, const QByteArray& memory);
    QFuture<void> rememberAlerts(const QByteArray& memory);
    QFuture<void> catchUp(const QList<Verdict>& present, const Happenings& missed, Instant now);

    /// These are described with the Feed, which passes them on.
    QFuture<Result<QList<Verdict>>> stateAt(Instant time);
    QFuture<Recalled> recall(const Recall& wanted);
    QFuture<QList<Trace>> trace(const QList<SeriesKey>& keys, TimeRange range, int buckets);
    QFuture<QStringList> omissions(TimeRange range, Duration longestPause);
    QFuture<Result<void>> exportTo(const QString& path, TimeRange range);
    QFuture<Happenings> happenings();

    Worker& disk() { return m_disk; }
    /// How many calls it has had so far.
    qint64 calls() const { return m_calls; }

signals:
    void troubleChanged(const hw::HistoryTrouble& trouble);
    /// The file is another since, or has lost writes, and works again. It lacks some of what has happened.
    void wantsAll();
    /// A file that would not open at first has done so, and holds this memory of an earlier run's alerts.
    void foundAlerts(const QByteArray& memory);

private:
    QFuture<void> perform(const std::function<void(Recorder&)>& work);
    template <class T>
    QFuture<T> ask(const std::function<T(Recorder&)>& work);
    void report();
    void continueExport(const Promise<Result<void>>& answer);

    /// These three belong to the disk's thread.
    std::unique_ptr<Recorder> m_recorder;
    std::unique_ptr<Excerpt> m_excerpt;
    HistoryTrouble m_reported;
    std::atomic<qint64> m_calls = 0;
    Worker m_disk{"disk"};
};

} // namespace hw
