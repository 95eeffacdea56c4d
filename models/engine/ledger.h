#pragma once

#include "models/engine/source_ledger.h"

#include <map>

namespace hw {

/// Turns rules' conditions into findings. It alone decides when a finding opens and ends, and what a pipeline's
/// health is. Losing sight of a problem never ends its finding.
class Ledger {
public:
    /// Says what the workspace has on a source.
    void list(const QString& source, const SourceStatus::Listing& listing);
    /// Those of the source's conditions that could open a finding, or say something of one.
    QList<Condition> ofConcern(const QString& source, const QList<Condition>& conditions);
    Verdict judge(const QString& source, Update update, const Rules& rules);
    /// Ends a finding because a person accepts it. Nothing, unless it is open and dismissible.
    std::optional<Verdict> dismiss(const QString& findingKey, Instant now);
    /// Carries on from an earlier run's last Verdict, and gives it back as it stands until the first poll. If the
    /// workspace has changed since, give the earlier listing here and `list` the new one afterwards.
    Verdict resume(Verdict last, Instant now);
    /// Withdraws the findings of a source that is no longer watched.
    Verdict retire(const QString& source, Instant now);

private:
    SourceLedger& pageOf(const QString& source);
    std::optional<Coincidence> coincidenceWith(const Finding& finding, const QStringList& reliesOn) const;

    std::map<QString, SourceLedger> m_sources;
};

/// `verdict` with nothing in it green any more, for a time at which its source was not being read.
Verdict outOfSight(Verdict verdict, const QString& cause);

} // namespace hw
