#pragma once

#include "models/core/clock.h"
#include "models/core/health.h"
#include "models/core/labels.h"

#include <QMap>
#include <QString>

#include <optional>

namespace hw {

/// Who is told of findings, and how urgently.
struct Routing {
    /// By rule, in place of its own. `Ok` turns the rule off.
    QMap<QString, Health> severities;
    Labels labels;
    QString runbook;

    bool turnsOff(const QString& rule) const { return severities.value(rule, Health::Warning) == Health::Ok; }
    /// A label that is set to nothing is taken away.
    Routing with(const Routing& set) const;
    bool operator==(const Routing&) const = default;
};

/// The thresholds that one `rules` block sets: the workspace's, a source's or a pipeline's.
struct Thresholds {
    std::optional<Duration> stalledAfter;
    std::optional<Duration> openAfter;
    std::optional<Duration> clearAfter;
    std::optional<Duration> pausedAfter;
    std::optional<Duration> maxBehind;
    Routing routing;

    bool operator==(const Thresholds&) const = default;
};

/// The times that a source's rules go by.
struct Rules {
    /// When set, replaces each system's default.
    std::optional<Duration> stalledAfter;
    Duration openAfter = 30s;
    Duration clearAfter = 30s;
    Duration pausedAfter = 15min;
    /// A one-off check has no time to wait and see: what looks wrong is reported, and every pipeline is examined.
    bool oneOff = false;
    /// By a pipeline's id or name.
    QMap<QString, Thresholds> pipelines;
    /// The promise of freshness, if one is made.
    std::optional<Duration> maxBehind;
    Routing routing;

    Rules with(const Thresholds& set) const;
    /// One pipeline's. What is set for its id wins over what is set for its name.
    Rules of(const QString& id, const QString& name = {}) const;

    bool operator==(const Rules&) const = default;
};

} // namespace hw
