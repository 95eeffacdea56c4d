#include "models/systems/cockroach/changefeed_table.h"

namespace hw::cockroach {

Cell ChangefeedRow::cell(int column) const {
    const FeedJob& job = detail->job;
    switch (column) {
    case Mark: return summary->health;
    case Name: return summary->name;
    case Job: return detail->labelOnly ? Cell() : Cell(job.id);
    case Status: return state();
    case HighWater: return job.highWater ? Cell(job.highWater->time()) : Cell();
    case Lag: return stale() ? Cell() : cellOf(detail->lag);
    case LagTrend: return SeriesKey{source, summary->id, "lag"};
    case Ranges:
        return detail->laggingRanges && detail->totalRanges
                   ? Cell(Ratio{*detail->laggingRanges, *detail->totalRanges})
                   : cellOf(detail->laggingRanges);
    case GcHeadroom: return detail->gcWindow && !stale() ? Cell(detail->gcWindow->headroom) : Cell();
    case Sink: return job.statement.sink.isEmpty() ? Cell() : Cell(job.statement.sinkServer());
    default: return {};
    }
}

QList<NodeRanges> ChangefeedTable::rangesByNode(const ChangefeedRow& row) const {
    const Changefeed& feed = *row.detail;
    if (row.stale() || feed.job.ended())
        return {};
    return m_ranges.value(row.source).value(feed.figuresLabel, {feed.rangesByNode}).byNode;
}

} // namespace hw::cockroach
