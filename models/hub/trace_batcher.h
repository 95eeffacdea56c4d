#pragma once

#include "models/core/worker.h"
#include "models/hub/protocol.h"

#include <QObject>

namespace hw::hub {

/// Joins the traces that a window asks for, often one for each row of a table, into few questions, of which one is
/// under way at a time.
class TraceBatcher : public QObject {
public:
    using Ask = std::function<QFuture<Result<Answer>>(const Question&)>;

    explicit TraceBatcher(Ask ask) : m_ask(std::move(ask)) {}

    /// There is a Trace for each key, which is empty if the hub gave none.
    QFuture<QList<Trace>> trace(const QList<SeriesKey>& keys, TimeRange range, int buckets);
    bool idle() const { return !m_busy; }

private:
    struct Wanted {
        TraceQuery query;
        Promise<QList<Trace>> answer;
    };

    QList<Wanted> takeBatch();
    void askNext();

    Ask m_ask;
    QList<Wanted> m_wanted;
    bool m_busy = false;
};

} // namespace hw::hub
