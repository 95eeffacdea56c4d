#include "models/systems/couchdb/remains.h"

namespace hw::couchdb {

void Remains::observe(const Probe& probe) {
    constexpr Duration toldFor = 7 * 24h;
    if (!probe.source || !probe.target)
        return;
    const Instant now = probe.pair.readAt;
    if (m_targetWasFilled && probe.source->wasRecreatedSince(m_sourceCreated))
        m_since = now;
    if (probe.target->wasRecreatedSince(m_targetCreated) || now - m_since.value_or(now) > toldFor)
        m_since.reset();
    m_sourceCreated = probe.source->createdAt;
    m_targetCreated = probe.target->createdAt;
    m_targetWasFilled = probe.target->everWritten > 0;
}

} // namespace hw::couchdb
