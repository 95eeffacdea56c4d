#pragma once

#include "models/flows/flow_map.h"

namespace hw {

/// A stage that there must be, next to one that is watched, but that the workspace does not have.
struct FlowGap {
    /// It comes before the stage, and otherwise after it.
    bool isBefore = false;
    /// "Its slot"
    QString title;
    /// The blind spot that it leaves. Empty if the pipeline already says so itself.
    QString text;
    /// Where the missing source is. Nothing if only the operator knows.
    std::optional<Endpoint> endpoint;
};

QList<FlowGap> gapsAt(const FlowMap& map, const Stage& stage);
/// The texts of those.
QStringList gapTexts(const FlowMap& map, const Stage& stage);

} // namespace hw
