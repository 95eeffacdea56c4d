#pragma once

#include "models/engine/ledger.h"
#include "models/history/state_log.h"

#include <QMap>
#include <QSet>

namespace hw {

/// What is true now of every watched source: the Ledger, and all that its Verdicts add up to. It does no I/O, so
/// nothing that it answers waits for a disk.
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

    /// For each source, in the workspace's order, a Verdict with every record and every open finding.
    QList<Verdict> present() const;

private:
    struct Source {
        Instant time;
        SourceStatus status;
        QList<PipelineSummary> pipelines;
        QList<Finding> open;
        StateLog::Records records;
        /// The earlier run's records that the tracker has not sent again.
        QSet<std::pair<QString, QString>> inherited;
    };

    Verdict admit(const QString& id, const SourceStatus::Listing& listing, Instant now);
    void takeIn(const Verdict& verdict);
    static void dropInherited(Source& source, Verdict& verdict);

    Ledger m_ledger;
    QMap<QString, Source> m_sources;
    QMap<QString, Verdict> m_left;
};

} // namespace hw
