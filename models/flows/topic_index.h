#pragma once

#include "models/core/topic_state.h"
#include "models/flows/flow_map.h"

namespace hw {

/// The topics that each source has described.
class TopicIndex {
public:
    /// The topics that a stage writes, added up.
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
    std::optional<Total> writtenBy(const FlowMap& map, const Stage& stage) const;

private:
    struct Source {
        QMap<QString, TopicState> topics;
        bool outOfSight = false;
    };

    QHash<QString, Source> m_sources;
};

} // namespace hw
