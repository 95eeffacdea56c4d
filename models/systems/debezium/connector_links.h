#pragma once

#include "models/systems/debezium/completion.h"
#include "models/systems/debezium/connector_state.h"
#include "models/systems/debezium/possible_gaps.h"

/// A connector's part in its flow, and what its slot adds to its verdict.
namespace hw::debezium {

/// What a second look at a connector needs to know of the first.
struct FirstLook {
    ConnectStatus connector;
    QString connectUrl;
    /// The topics that Connect has seen it use.
    QStringList topics;
    std::optional<Instant> clearedAt;
    /// When its lists of tables were last seen to change.
    std::optional<Instant> listsChanged;
    Instant now;
    /// Since when Connect has run all its tasks, and when it was last seen again after a time out of sight.
    Instant runsSince;
    Instant backInSightAt;
    Duration stallLimit{};
    /// It has no fault, and is not hidden by a part that cannot be read.
    bool runs = false;
    bool empty = false;
    /// It is connected, and has room for more changes. Debezium Server shows that much, though never `empty`.
    bool awaitsChanges = false;
    /// Whether it is taking its first snapshot is known.
    bool phaseKnown = false;
    /// A snapshot stands in for its streaming.
    bool copiesAll = false;
    /// Connect has answered that it has committed none.
    bool hasNoOffsets = false;
    /// Changes whenever they do. Nothing if it has none, or they could not be read.
    std::optional<qint64> offsetsDigest;
    /// Connect did not list it, or did not answer for them.
    bool offsetsUnread = false;
    Duration openAfter{};
    std::optional<Fault> fault;
    QList<Operation> operations;
    PossibleGaps gaps;
};

/// `kafka` has only the identity and addresses of the cluster that Connect uses.
Transit transitOf(const ConnectorView& view, const Assessment& assessment, const Completion& completion,
                  const QStringList& topics, const Endpoint& kafka);

void sharpenConnector(const FirstLook& look, PipelineSummary& summary, const Neighbours& neighbours,
                      Update& update);

} // namespace hw::debezium
