#include "models/core/rules.h"

namespace hw {

Routing Routing::with(const Routing& set) const {
    Routing joined = *this;
    joined.severities.insert(set.severities);
    for (auto label = set.labels.begin(); label != set.labels.end(); ++label) {
        if (label->isEmpty())
            joined.labels.remove(label.key());
        else
            joined.labels.insert(label.key(), *label);
    }
    if (!set.runbook.isEmpty())
        joined.runbook = set.runbook;
    return joined;
}

Rules Rules::with(const Thresholds& set) const {
    return {.stalledAfter = set.stalledAfter ? set.stalledAfter : stalledAfter,
            .openAfter = set.openAfter.value_or(openAfter),
            .clearAfter = set.clearAfter.value_or(clearAfter),
            .pausedAfter = set.pausedAfter.value_or(pausedAfter),
            .oneOff = oneOff,
            .pipelines = pipelines,
            .maxBehind = set.maxBehind ? set.maxBehind : maxBehind,
            .routing = routing.with(set.routing)};
}

Rules Rules::of(const QString& id, const QString& name) const {
    return pipelines.isEmpty() ? *this : with(pipelines.value(name)).with(pipelines.value(id));
}

} // namespace hw
