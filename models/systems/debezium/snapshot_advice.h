#pragma once

#include "models/systems/debezium/snapshot_view.h"

namespace hw::debezium {

/// The one thing to do next.
struct SnapshotAdvice {
    QString nextStep;
    QList<Command> commands;
};

/// For all of a connector's snapshot findings together. `silent` and `ignored` are null if there is none.
SnapshotAdvice adviseOnSnapshots(const SnapshotView& view, const Operation* silent, const Signal* ignored);

/// "a, b, c and 7 more"
QString someOf(const QStringList& names, qsizetype most);

} // namespace hw::debezium
