#include "models/systems/couchdb/open_batch.h"

#include <algorithm>

namespace hw::couchdb {

bool OpenBatch::follow(qint64 written, qint64 pending, Instant now) {
    m_written = written;
    const bool isFirst = !m_writtenAtFirst;
    if (isFirst) {
        m_writtenAtFirst = written;
        m_began = now;
    }
    const bool outruns = written - m_writtenAtGain > 2 * std::max<qint64>(0, pending - m_pendingAtGain);
    // A document that changes again is written again, but is only once in the backlog.
    const bool gains = !isFirst && outruns && this->written() < pending;
    if (isFirst || gains) {
        m_writtenAtGain = written;
        m_pendingAtGain = pending;
    }
    if (gains)
        m_lastGain = now;
    return gains;
}

void OpenBatch::followTarget(qint64 documents) {
    if (!m_targetAtFirst)
        m_targetAtFirst = documents;
    m_targetGrew = documents > *m_targetAtFirst;
}

} // namespace hw::couchdb
