#pragma once

#include "models/clients/prometheus/prometheus_api.h"
#include "models/source/system.h"

/// The `prometheus` block, with which a source takes its metrics from there rather than from each server.
namespace hw {

/// Nothing if the source has no such block. The block has its own login: the source's is never sent there.
Result<std::optional<prometheus::Settings>> readPrometheus(const WatchContext& context);

QList<Field> prometheusFields();

} // namespace hw
