#include "models/systems/couchdb/replication_table.h"

namespace hw::couchdb {

Cell ReplicationRow::cell(int column) const {
    switch (column) {
    case Mark: return summary->health;
    case Name: return summary->name;
    case Route:
        return detail->ends.sourceLabel.isEmpty()
                   ? Cell()
                   : Cell(detail->ends.sourceLabel + " → " + detail->ends.targetLabel);
    case Status: return state();
    case Through: return cellOf(detail->through);
    case Checkpointed: return cellOf(detail->checkpointed);
    case Pending: return cellOf(detail->pending);
    case PendingTrend: return SeriesKey{source, summary->id, "pending"};
    case CheckedWritten:
        return detail->checked && detail->written ? Cell(Ratio{*detail->checked, *detail->written}) : Cell();
    case WriteFailures: return cellOf(detail->writeFailures);
    case CatchUp: return stale() ? Cell() : cellOf(detail->timeToCatchUp);
    case Probed: return detail->probed ? Cell(Age{*detail->probed}) : Cell();
    default: return {};
    }
}

} // namespace hw::couchdb
