#pragma once

#include "models/core/situation.h"
#include "models/flows/flow_map.h"

namespace hw {

/// Works out how far the data has got through each stage, in the origin's time.
///
/// A stage says only up to when its own input has passed it. If it has read all that its input held at time T, it
/// is complete up to whatever its writers were complete up to at T. So each writer's past answers are kept.
class Completeness {
public:
    /// Notes what the stage says of itself at this poll. Do so for all of a source's stages before any `work`.
    void note(const FlowMap& map, const Stage& stage, Instant now);
    /// Sets `completeUpTo`, with its caveat. `transit` is the stage's own, and `last` is what it was at the poll
    /// before. False if a few more polls would give an answer that this one cannot.
    bool work(const FlowMap& map, const Stage& stage, const Transit* last, Instant now, Transit& transit) const;
    /// Keeps only what belongs to the source's present stages.
    void prune(const FlowMap& map, const QString& source);

private:
    struct Walk;

    Walk walkBack(const FlowMap& map, const Stage& stage) const;

    /// By source and pipeline: its `passedUpTo` in milliseconds, as it was at each poll.
    QHash<QString, QHash<QString, Marks>> m_past;
};

} // namespace hw
