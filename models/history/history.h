#pragma once

#include "models/history/recorder.h"

#include <QPointer>
#include <QThread>

#include <atomic>

namespace hw {

class Excerpt;

/// The Recorder, on a thread of its own. Calls are answered in order, on the calling thread, and not at all if
/// `receiver` has been destroyed by then. None of them waits, and a disk that hangs holds up only their answers.
class History : public QObject {
    Q_OBJECT

public:
    explicit History(const QList<RecordReader>& readers);
    /// Waits until all that it was told is stored.
    ~History() override;

    template <class Work, class Then>
    void ask(Work work, QObject* receiver, Then then) {
        m_waiting << receiver;
        tell([this, work = std::move(work), then = std::move(then)](Recorder& recorder) {
            auto answer = work(recorder);
            // Whoever has the answer must know of the trouble that came with it.
            report();
            QMetaObject::invokeMethod(this, [this, then, answer = std::move(answer)] {
                if (m_waiting.takeFirst())
                    then(answer);
            });
        });
    }
    void tell(std::function<void(Recorder&)> work);
    /// The same as `ask`, for work that has no answer.
    void tell(const std::function<void(Recorder&)>& work, QObject* receiver, const std::function<void()>& then);

    /// A Trace for each key.
    void trace(const QList<SeriesKey>& keys, TimeRange range, int buckets, QObject* receiver,
               std::function<void(const QList<Trace>&)> then);
    /// Writes `range` as an incident file, between other calls.
    void excerpt(TimeRange range, const QString& path, QObject* receiver,
                 std::function<void(const Result<void>&)> then);

    /// Whether every call has been answered.
    bool idle() const { return m_waiting.isEmpty(); }
    /// For how long it has been at one piece of work, by a clock that never jumps.
    Duration busyFor() const;
    /// As of the last piece of work that ended.
    const HistoryTrouble& trouble() const { return m_trouble; }

signals:
    void troubleChanged();
    /// The store is another since, or has lost writes, and works again. It lacks some of what has happened.
    void wantsAll();

private:
    void continueExcerpt(QObject* receiver, const std::function<void(const Result<void>&)>& then);
    void report();
    void perform(const std::function<void(Recorder&)>& work);

    QThread m_thread;
    QObject* m_worker;
    /// These three belong to the thread.
    std::unique_ptr<Recorder> m_recorder;
    std::unique_ptr<Excerpt> m_excerpt;
    HistoryTrouble m_reported;
    /// The steady clock's milliseconds when the present work began; 0 between two pieces.
    std::atomic<Duration::rep> m_workBegan = 0;
    HistoryTrouble m_trouble;
    /// Who is waiting, oldest first. They stay on this thread, since a QPointer is not safe on another.
    QList<QPointer<QObject>> m_waiting;
};

} // namespace hw
