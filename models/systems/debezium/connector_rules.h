#pragma once

#include "models/systems/debezium/connector_state.h"

namespace hw::debezium {

/// A fault that has become due, and has not been seen to clear.
struct RaisedFault {
    Diagnosis diagnosis;
    Instant first;
    Instant last;

    void fields(auto& field) { field("diagnosis", diagnosis)("first", first)("last", last); }
};

/// By rule.
using RaisedFaults = QMap<QString, RaisedFault>;

/// Adds the condition of each rule that can be judged for this connector. While it delivers nothing, all its
/// findings give the instruction that would make it deliver again.
void judgeConnector(const ConnectorView& view, const Assessment& assessment, RaisedFaults& raised, Update& update);

} // namespace hw::debezium
