#pragma once

#include "models/systems/couchdb/reading.h"

namespace hw::couchdb {

/// What a target still holds of a source that was deleted and made again. The new database counts its revisions
/// from 1, so an old revision of the same document can win at the target, although no revision is missing there.
class Remains {
public:
    void observe(const Probe& probe);
    /// When the new source was first seen. Nothing if there are no remains.
    std::optional<Instant> since() const { return m_since; }

    void fields(auto& field) {
        field("source", m_sourceCreated)("target", m_targetCreated)("filled", m_targetWasFilled)("since", m_since);
    }

private:
    QString m_sourceCreated;
    QString m_targetCreated;
    bool m_targetWasFilled = false;
    std::optional<Instant> m_since;
};

} // namespace hw::couchdb
