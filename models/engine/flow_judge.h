#pragma once

#include "models/engine/completeness.h"

namespace hw {

/// Reads each Update in the light of the pipelines that its own are linked to, before the ledger does. It keeps
/// the engine's FlowMap.
class FlowJudge {
public:
    const FlowMap& map() const { return m_map; }

    /// Takes in the sources as the Situation lists them, with what an earlier run knew of the new ones.
    void list(const Situation& situation);
    /// Adds to the Update what only the whole flow shows. `settle` must follow while `update` still exists.
    void judge(const QString& source, const Situation& situation, const Rules& rules, Update& update);
    void settle(const Verdict& verdict);

    /// The topics and groups that watched pipelines use on the source's server. Nothing while a source that may
    /// use some has yet to be polled.
    std::optional<QList<Endpoint>> endpointsAt(const QString& source, const Situation& situation) const;

private:
    FlowMap m_map;
    Completeness m_completeness;
};

} // namespace hw
