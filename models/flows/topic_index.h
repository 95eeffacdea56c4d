#pragma once

#include "models/core/topic_state.h"
#include "models/flows/flow_map.h"

namespace hw {

/// The topics that each source has described.
class TopicIndex {
public:
    /// The topics that a stage writes or reads, added up.
    struct Total {
        qint64 topics = 0;
        /// Its retention is the shortest.
        TopicState state;
        /// The source that describes them, and whether that cannot be read at present.
        QString source;
        bool outOfSight = false;

        Health health() const { return outOfSight ? Health::Unknown : state.health(); }
    };

    void take(const Verdict& verdict);
    void remove(const QString& source) { m_sources.remove(source); }
    /// Nothing unless a source describes one of them.
    std::optional<Total> writtenBy(const FlowMap& map, const Stage& stage) const {
        return among(map, stage.transit().writes);
    }
    std::optional<Total> readBy(const FlowMap& map, const Stage& stage) const {
        return among(map, stage.transit().reads);
    }

private:
    struct Source {
        QMap<QString, TopicState> topics;
        bool outOfSight = false;
    };

    std::optional<Total> among(const FlowMap& map, const QList<Endpoint>& endpoints) const;

    QHash<QString, Source> m_sources;
};

} // namespace hw
