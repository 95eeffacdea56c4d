#pragma once

#include "models/core/situation.h"
#include "models/flows/flow_map.h"

namespace hw {

/// Joins findings into incidents, by their Role and by the links between their pipelines.
///
/// A finding follows from another only if its own evidence points that way: it blames a server that is down, or
/// it is the backlog of a pipeline that has stopped. Being close in time is not enough. An incident has the id of
/// the finding at its head, and keeps that id for those that outlast it.
class Incidents {
public:
    /// `fresh` is what one source has just found, in place of what the Situation still has for it.
    Incidents(const FlowMap& map, const Situation& situation, const Verdict* fresh = nullptr);

    /// Sets the `incident` and the `follows` of one source's findings. True if any changed.
    bool join(QList<Finding>& findings) const;

private:
    struct Place {
        QString incident;
        std::optional<Finding::Link> follows;
    };

    Place placeOf(const Finding& finding, QList<const Finding*> path) const;
    const Finding* earlierSelf(const Finding& finding) const;
    const Finding* whyLost(const Finding& finding, const Stage& stage) const;
    const Finding* causeOf(const Finding& finding) const;
    const Finding* firstWithTheSameCause(const Finding& finding) const;
    const Finding* stopOf(const Stage* stage, const Finding& except) const;
    const Finding* outageAt(const QStringList& sources) const;
    const Finding* whyLate(const Finding& finding, const Stage& stage) const;
    /// The server that an InputFails or an OutputFails blames. Null if its pipeline has no such endpoint.
    const Endpoint* blamedEndpoint(const Finding& finding) const;
    /// That endpoint's server, or the one that refuses the pipeline's login. Empty if there is neither.
    QString blamedServer(const Finding& finding) const;

    const FlowMap& m_map;
    /// The open findings: by source and pipeline, the outages by source, and the rest by the server and cause.
    QHash<std::pair<QString, QString>, QList<const Finding*>> m_byPipeline;
    QHash<QString, QList<const Finding*>> m_outages;
    QHash<std::pair<QString, QString>, const Finding*> m_firstByCause;
    /// What the Situation has, by source and pipeline.
    QHash<std::pair<QString, QString>, QList<const Finding*>> m_earlier;
};

} // namespace hw
