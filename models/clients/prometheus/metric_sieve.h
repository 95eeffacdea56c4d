#pragma once

#include "models/clients/http/sieve.h"

#include <span>
#include <string_view>

namespace hw {

/// For a request's `sift`: drops the lines that `scanMetrics` would skip as they arrive, so that a large reply is
/// never held whole. It drops the samples that begin with one of `except` too. Both lists must outlast it.
///
/// It trusts the format in one way: a histogram's lines are together, with no other family's among them.
Sieve metricSieve(std::span<const std::string_view> prefixes, std::span<const std::string_view> except = {});

} // namespace hw
