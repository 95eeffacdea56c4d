#pragma once

#include "models/core/clock.h"

#include <QtGlobal>

namespace hw {

/// How much of the past is kept. Where they disagree, the size wins.
struct HistoryLimits {
    static constexpr Duration forEver = 3650 * 24h;

    Duration fullResolution = 24h;
    Duration age = 7 * 24h;
    qint64 bytes = qint64{2048} * 1024 * 1024;

    bool operator==(const HistoryLimits&) const = default;
};

} // namespace hw
