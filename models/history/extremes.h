#pragma once

#include "models/core/series.h"

#include <span>

namespace hw {

/// Keeps each bucket's least and greatest sample, and the samples on both sides of its first and last gap, so that
/// no spike and no gap is lost. Buckets sit on a fixed grid, so a sliding range keeps choosing the same samples and
/// lines do not shimmer. With `ends`, every bucket's first and last sample are kept too.
Trace keepExtremes(std::span<const Point> samples, Duration bucketLength, bool ends);

} // namespace hw
