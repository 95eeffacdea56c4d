#pragma once

#include "models/core/update.h"
#include "models/systems/debezium/connector.h"
#include "models/text/wording.h"

namespace hw::debezium {

/// The timeline of a saved file.
struct SavedTimeline {
    QList<Operation> operations;
    Intake intake;
    qsizetype notifications = 0;
    bool forgotSome = false;

    /// `progress` gets the fraction read, and returns false to cancel.
    static Result<SavedTimeline> read(const QString& path, const std::function<bool(double)>& progress = {});

    /// From its first notification to its last, if they have times.
    std::optional<TimeRange> span() const;
    /// What SnapshotModels needs to show it.
    Verdict asVerdict() const;
    QJsonObject toJson() const;
    QString toText(Zone zone) const;
};

} // namespace hw::debezium
