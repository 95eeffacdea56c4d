#pragma once

#include "models/core/happenings.h"
#include "models/history/file_keeper.h"
#include "models/history/history_trouble.h"

#include <QSet>

namespace hw {

/// A store that has been opened.
struct OpenedHistory {
    HistoryPlan plan;
    /// No other instance is watching the workspace.
    bool first = true;
    /// An incident file's beginning, and its last poll.
    TimeRange extent;
    QByteArray alertsMemory;
};

/// Keeps Verdicts in a FileKeeper, and gives back those of any time. It judges nothing, and nothing that is live
/// waits for it. It belongs to one thread, the History's.
///
/// It always has a FileKeeper. When that changes its HistoryFile, as after damage, the new one begins with each
/// source's present state, and the Recorder asks for the rest through `takeWantsAll`.
class Recorder {
public:
    /// All that a run carries on from.
    struct Contents {
        OpenedHistory store;
        Happenings happenings;
        /// By source: the last Verdict, and what the tracker remembered.
        QMap<QString, Verdict> left;
        QHash<QString, QByteArray> memories;
    };
    /// Findings and events, as many as may be held at once.
    struct Recalled {
        QList<Finding> findings;
        QList<Event> events;
        /// The time of the first that there was no room for.
        std::optional<Instant> stoppedAt;
    };

    explicit Recorder(QList<RecordReader> readers);

    /// On failure the history is kept in memory.
    Result<Contents> open(const HistoryPlan& plan);
    void setLimits(HistoryLimits limits) { m_store->setLimits(limits); }

    /// A poll's Verdict, with its samples.
    void file(const Verdict& verdict);
    void keep(const Verdict& verdict);
    void keep(const Finding& finding);
    void annotate(const Annotation& annotation);
    void remember(const QString& source, const QByteArray& memory);
    void rememberAlerts(const QByteArray& memory);
    /// After Verdicts were missed: makes the store say that `present` is all that is watched and open.
    void catchUp(const QList<Verdict>& present, const Happenings& missed, Instant now);

    /// What was known of each source at `time`, in the workspace's order. At an incident file's end, that is what
    /// was written last. A source whose state cannot be read is unknown.
    Result<QList<Verdict>> stateAt(Instant time);
    /// Those that were alive within `range`, but for those with `known` keys.
    Recalled recall(TimeRange range, HistoryFile::Order order, const QSet<QString>& known = {});
    /// The newest of all that has happened, and every annotation.
    Happenings happenings();
    HistoryFile& history() { return m_store->history(); }

    bool couldBeFirst() const { return m_store->couldBeFirst(); }
    /// Thinning and deleting would move what an excerpt has yet to copy.
    void setTidying(bool tidying) { m_tidying = tidying; }
    /// Commits, tidies, and tries to put right what is wrong with the store.
    void flush();
    /// Commits all that there is, or says why it is not on the disk.
    Result<void> finish();
    HistoryTrouble trouble() const;
    /// Whether, since this was last asked, a store that lacks findings, events or annotations has begun to work.
    bool takeWantsAll();

private:
    Result<void> describeIncident(OpenedHistory& opened);
    Result<QList<Verdict>> verdictsOf(QList<StateLog::State> states);
    void keep(const Event& event);
    void put(const Annotation& annotation);
    void withdrawOrphans(const QList<Verdict>& present, Instant now);
    void noteWrite(const Result<void>& written);
    void repair();

    QList<RecordReader> m_readers;
    std::unique_ptr<FileKeeper> m_store;
    /// An incident file's, unless it is an excerpt.
    std::optional<Instant> m_lastPoll;
    Instant m_latest;
    Instant m_flushed;
    QString m_writeFailure;
    bool m_onlyBusy = false;
    QString m_readFailure;
    bool m_wantsAll = false;
    bool m_tidying = true;
};

} // namespace hw
