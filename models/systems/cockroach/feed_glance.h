#pragma once

#include "models/systems/cockroach/feed_rules.h"

namespace hw::cockroach {

/// How far behind the feed is, and how long there is to fix that.
Glance glanceAt(const FeedView& view);

} // namespace hw::cockroach
