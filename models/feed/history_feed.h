#pragma once

#include "models/feed/feed.h"
#include "models/history/history.h"

namespace hw {

/// A Feed whose past is in a History of this process.
class HistoryFeed : public Feed {
public:
    explicit HistoryFeed(History& history) : m_history(history) {}

    QFuture<Result<QList<Verdict>>> stateAt(Instant time) override { return m_history.stateAt(time); }
    QFuture<Recalled> recall(const Recall& wanted) override { return m_history.recall(wanted); }
    QFuture<QList<Trace>> trace(const QList<SeriesKey>& keys, TimeRange range, int buckets) override {
        return m_history.trace(keys, range, buckets);
    }
    QFuture<QStringList> omissions(TimeRange range, Duration longestPause) override {
        return m_history.omissions(range, longestPause);
    }
    QFuture<Result<void>> exportTo(const QString& path, TimeRange range) override {
        return m_history.exportTo(path, range);
    }

protected:
    History& history() { return m_history; }

private:
    History& m_history;
};

} // namespace hw
