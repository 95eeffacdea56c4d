#include "models/hub/trace_batcher.h"

namespace hw::hub {

QFuture<QList<Trace>> TraceBatcher::trace(const QList<SeriesKey>& keys, TimeRange range, int buckets) {
    if (keys.isEmpty())
        return readyFuture(QList<Trace>());
    Wanted& wanted = m_wanted.emplaceBack(Wanted{.query = {.range = range, .buckets = buckets}});
    for (const SeriesKey& key : keys)
        wanted.query.keys << TraceQuery::Key{key};
    if (!m_busy) {
        m_busy = true;
        postTo(this, [this] { askNext(); });
    }
    return wanted.answer.future();
}

/// A hub shares its buckets among the keys of a question, so one that wants more than a screen has goes alone.
QList<TraceBatcher::Wanted> TraceBatcher::takeBatch() {
    constexpr qsizetype mostKeys = 100;
    constexpr int mostBuckets = 5000;
    QList<Wanted> batch;
    qsizetype keys = 0;
    while (!m_wanted.isEmpty()) {
        const TraceQuery& next = m_wanted.first().query;
        keys += next.buckets > mostBuckets ? mostKeys : next.keys.size();
        if (!batch.isEmpty() && keys > mostKeys)
            break;
        batch << m_wanted.takeFirst();
    }
    return batch;
}

void TraceBatcher::askNext() {
    const QList<Wanted> batch = takeBatch();
    m_busy = !batch.isEmpty();
    if (!m_busy)
        return;
    Question question;
    for (const Wanted& wanted : batch) {
        TraceQuery* last = question.traces.isEmpty() ? nullptr : &question.traces.last();
        if (last && last->range == wanted.query.range && last->buckets == wanted.query.buckets)
            last->keys << wanted.query.keys;
        else
            question.traces << wanted.query;
    }
    whenReady(m_ask(question), this, [this, batch](const Result<Answer>& answer) {
        qsizetype first = 0;
        for (const Wanted& wanted : batch) {
            QList<Trace> traces = answer ? answer->traces.mid(first, wanted.query.keys.size()) : QList<Trace>();
            traces.resize(wanted.query.keys.size());
            first += traces.size();
            wanted.answer.fulfil(traces);
        }
        askNext();
    });
}

} // namespace hw::hub
