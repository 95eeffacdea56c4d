#pragma once

#include "models/board/flow_table.h"
#include "models/text/wording.h"

/// The figures that lead the overview and the wall. `rows` must not be empty.
namespace hw {

struct FlowFigure {
    QString value;
    QString detail;
    /// Colours the value, unless it is ok.
    Health health = Health::Ok;
    /// The flow that it is about, if it is about one.
    std::optional<StageName> flow;

    bool operator==(const FlowFigure&) const = default;
};

FlowFigure nextLoss(const QList<FlowRow>& rows, Instant now);
FlowFigure furthestBehind(const QList<FlowRow>& rows, Zone zone, Instant now);
FlowFigure allFlows(const QList<FlowRow>& rows);

} // namespace hw
