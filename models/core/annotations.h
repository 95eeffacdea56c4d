#pragma once

#include "models/core/annotation.h"

#include <QHash>
#include <QMap>

namespace hw {

/// Notes, acknowledgements and silences, and what they amounted to at any time.
class Annotations {
public:
    void add(const Annotation& annotation);

    /// By key, so oldest first.
    const QMap<QString, Annotation>& all() const { return m_all; }
    QList<Annotation> notes(Instant upTo) const;
    std::optional<Annotation> acknowledgementOf(const Finding& finding, Instant at) const;
    /// Those in force, and those that are set for later.
    QList<Annotation> silences(Instant at) const;
    /// The longest of those in force that cover the finding.
    std::optional<Annotation> silenceOf(const Finding& finding, Instant at) const;

private:
    QMap<QString, Annotation> m_all;
    /// Each list is oldest first: by finding or incident, and by what is silenced.
    QHash<QString, QList<Annotation>> m_acknowledgements;
    QHash<QString, QList<Annotation>> m_silences;
};

} // namespace hw
