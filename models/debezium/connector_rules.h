#pragma once

#include "models/core/update.h"
#include "models/debezium/snapshot_rules.h"

namespace hw::debezium {

/// One connector at one poll, with all that its state and its rules go by.
struct ConnectorView {
    QString name;
    Connector connector;
    SnapshotView snapshots;
    Rules rules;
    Instant now;
    QString blindness;
    bool connectRead = false;
};

PipelineSummary summarise(const ConnectorView& view);
/// Adds the condition of each rule that can be judged for this connector.
void judgeConnector(const ConnectorView& view, Update& update);

} // namespace hw::debezium
