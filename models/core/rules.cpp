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

} // namespace hw
