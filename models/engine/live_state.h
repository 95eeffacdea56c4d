#pragma once

#include "models/core/situation.h"
#include "models/engine/flow_judge.h"
#include "models/engine/ledger.h"

#include <QSet>

namespace hw {

/// The Ledger, with the Situation that its Verdicts add up to, carried on from an earlier run's.
///
/// A source is here from the `list` that names it until the one that does not, or that has it at other servers.
class LiveState {
public:
    /// Takes an earlier run's last Verdicts, for the next `list` to carry on from or to retire.
    void inherit(const QMap<QString, Verdict>& left) { m_left = left; }
    /// Makes these the sources that are watched. Gives the Verdicts of those that have gone, then of those that
    /// have come.
    QList<Verdict> list(const QMap<QString, SourceStatus::Listing>& listings, Instant now);
    Verdict judge(const QString& source, const Update& update, const Rules& rules);
    std::optional<Verdict> dismiss(const QString& findingKey, Instant now);

    /// A Verdict for each source whose findings belong to other incidents since the last Verdict of any.
    QList<Verdict> regroup(Instant now);

    const FlowJudge& flows() const { return m_flows; }
    const Situation& situation() const { return m_situation; }

private:
    Verdict admit(const QString& id, const SourceStatus::Listing& listing, Instant now);
    void dropInherited(Verdict& verdict);
    /// Gives the Verdict's findings their incidents, and makes it part of the Situation.
    void settle(Verdict& verdict);

    Ledger m_ledger;
    Situation m_situation;
    FlowJudge m_flows;
    /// A finding has opened, ended or changed its role since `regroup`.
    bool m_findingsChanged = false;
    QMap<QString, Verdict> m_left;
    /// By source: the kinds and keys of the earlier run's records that the tracker has not sent again.
    QHash<QString, QSet<std::pair<QString, QString>>> m_inherited;
};

} // namespace hw
