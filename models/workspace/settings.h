#pragma once

#include "models/core/history_limits.h"
#include "models/core/result.h"
#include "models/source/source_config.h"

#include <array>

/// The workspace's durations, thresholds and limits, read and checked.
namespace hw {

/// A key of a `rules` block.
struct ThresholdKey {
    const char* key;
    const char* label;
    std::optional<Duration> Thresholds::* member;
    /// What counts if nothing sets it, where that is no one duration.
    const char* whenUnset = "";
};

inline constexpr auto thresholdKeys =
    std::to_array({ThresholdKey{key::stalledAfter, "Stalled after", &Thresholds::stalledAfter,
                                "Each system's own, such as 3m for a changefeed"},
                   ThresholdKey{key::pausedAfter, "Paused too long after", &Thresholds::pausedAfter},
                   ThresholdKey{key::openAfter, "Open a finding after", &Thresholds::openAfter},
                   ThresholdKey{key::clearAfter, "Resolve a finding after", &Thresholds::clearAfter},
                   ThresholdKey{key::maxBehind, "Late when behind by", &Thresholds::maxBehind, "Never"}});

/// Nothing if the key is not there.
Result<std::optional<Duration>> durationAt(const QJsonObject& keys, const QString& key, Duration least,
                                           Duration most = 7 * 24h);
/// `inherited`, as the `rules`, `labels` and `runbook` among `keys` change it.
Result<Rules> readRules(const QJsonObject& keys, const Rules& inherited);
/// A source's `links`: by one of its pipelines, the "source/pipeline" of each that comes before it.
Result<QMap<QString, QStringList>> linksIn(const QJsonObject& keys);
/// `limits`, as the workspace's `history` changes them.
Result<HistoryLimits> readHistoryLimits(const QJsonObject& workspace, HistoryLimits limits = {});

} // namespace hw
