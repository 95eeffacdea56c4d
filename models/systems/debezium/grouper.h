#pragma once

#include "models/systems/debezium/operation_builder.h"

#include <QSet>

#include <optional>

namespace hw::debezium {

/// Groups one connector's notifications, given in order, into operations.
///
/// Ids cannot do that: an initial snapshot has a new one on every notification, a second signal replaces a running
/// snapshot's, and users reuse them. What holds is that a connector runs one snapshot of each kind at a time.
///
/// A STARTED during a run comes from another task, or from the same one after a restart. Where it can be either, it
/// joins the run, and the run is split again if what follows shows a restart.
class Grouper {
public:
    void add(const Notification& notification);
    /// Oldest first.
    QList<Operation> operations() const;

private:
    /// The latest operation of one kind.
    struct Lane {
        std::optional<OperationBuilder> run;
        /// While a STARTED that joined the run is in doubt: the run before it, and the notifications from it on.
        std::optional<OperationBuilder> beforeJoin;
        QList<Notification> sinceJoin;
    };

    void beginRun(const Notification& notification, Lane& lane);

    QList<Operation> m_ended;
    Lane m_initial;
    Lane m_incremental;
    QSet<QString> m_keys;
};

} // namespace hw::debezium
