#pragma once

#include "models/core/clock.h"

#include <optional>

namespace hw::couchdb {

/// What a job writes while its through sequence stands. That moves only when a whole batch is done, which takes
/// minutes with large attachments. It also stands while one worker hangs and the others copy each new change.
class OpenBatch {
public:
    /// True if the job has gained on its backlog: since its last gain, it has written over twice what was added.
    bool follow(qint64 written, qint64 pending, Instant now);
    void followTarget(qint64 documents);

    qint64 written() const { return m_written - m_writtenAtFirst.value_or(0); }
    /// It has gained, or something has written to the target, though perhaps not this job.
    bool mayBeSlow() const { return m_lastGain || m_targetGrew; }
    /// It has gained so late that this was no counter being brought up to date.
    bool isSlow() const { return m_lastGain >= m_began + 30s; }

private:
    Instant m_began;
    std::optional<Instant> m_lastGain;
    std::optional<qint64> m_writtenAtFirst;
    qint64 m_written = 0;
    qint64 m_writtenAtGain = 0;
    qint64 m_pendingAtGain = 0;
    std::optional<qint64> m_targetAtFirst;
    bool m_targetGrew = false;
};

} // namespace hw::couchdb
