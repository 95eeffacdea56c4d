#pragma once

#include "models/board/system_models.h"
#include "models/systems/couchdb/replication.h"

namespace hw::couchdb {

struct ReplicationRow : PipelineRow {
    enum Column : std::uint8_t {
        Mark,
        Name,
        Route,
        Status,
        Through,
        Checkpointed,
        Pending,
        PendingTrend,
        CheckedWritten,
        WriteFailures,
        CatchUp,
        Probed,
        columnCount
    };

    Shared<Replication> detail;

    Cell cell(int column) const;
    bool operator==(const ReplicationRow&) const = default;
};

/// CouchDB's share of a Board: the table of replications, and each one's checkpoints.
class ReplicationTable : public PipelineTable<ReplicationRow> {
public:
    void apply(const Verdict& verdict) override {
        receiveRecords(verdict.update.records, m_logs[verdict.source]);
        PipelineTable::apply(verdict);
    }
    void forget(const QString& source) override {
        m_logs.remove(source);
        PipelineTable::forget(source);
    }

    CheckpointLog checkpoints(const QString& source, const QString& key) const {
        return m_logs.value(source).value(key);
    }

private:
    QHash<QString, QHash<QString, CheckpointLog>> m_logs;
};

} // namespace hw::couchdb
