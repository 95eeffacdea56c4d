#pragma once

#include "models/systems/cockroach/feed_rules.h"

namespace hw::cockroach {

/// A feed's row in terms that name no system. `instruction` is the one that its findings give, if it has any.
PipelineSummary summaryOf(const FeedView& view, const QString& instruction);

} // namespace hw::cockroach
