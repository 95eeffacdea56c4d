#pragma once

#include "models/systems/cockroach/feed_rules.h"

namespace hw::cockroach {

/// A changefeed's part in its flow. It is complete up to its high-water.
Transit transitOf(const FeedView& view);

} // namespace hw::cockroach
