#pragma once

#include "models/systems/couchdb/departures.h"
#include "models/systems/couchdb/reach.h"
#include "models/systems/couchdb/verifier.h"

#include <map>

namespace hw::couchdb {

/// Reads one CouchDB source: every job at each poll, then as many jobs' databases as the request budget allows
/// before the next poll is due.
class Poller {
public:
    Poller(Reach reach, HttpClient& http, const WatchContext& context);

    QCoro::Task<Result<Reading>> read();
    void handle(const Request& request);
    /// These jobs get every other probe, so that the sweep of the rest still advances.
    void setSuspects(QSet<QString> keys) { m_suspects = std::move(keys); }
    /// These jobs show a sign of lost data, which a verification is to confirm or excuse.
    void setToConfirm(QSet<QString> keys) { m_toConfirm = std::move(keys); }

private:
    struct Known {
        std::optional<Instant> probed;
        CheckpointPair pair;
        /// Kept for when the job completes and the scheduler stops giving it.
        QString checkpointId;
        bool swept = false;
        FilteredBacklog backlog;
        /// Read once for each replication id, which changes with the filter's code.
        std::optional<bool> filterReadsUser;
    };

    QList<const Job*> inProbeOrder(const QList<Job>& jobs) const;
    QCoro::Task<Probe> probe(Job job, JobList list);
    QCoro::Task<> countPending(Job job, Sequence position, Probe* probe);
    QCoro::Task<> verify(QList<Job> jobs, QDeadlineTimer until);
    void disownFiltersThatReadTheUser(QList<Job>& jobs) const;
    void noteSweep(Reading& reading, Instant started);

    Reach m_reach;
    HttpClient& m_http;
    const Clock& m_clock;
    Duration m_interval;
    bool m_probeAll;
    JobLister m_lister;
    Memo<QString, Database> m_databases;
    Departures m_departures;
    QHash<QString, Known> m_known;
    QSet<QString> m_suspects;
    QString m_focus;
    QSet<QString> m_toVerify;
    QSet<QString> m_toConfirm;
    std::map<QString, Verifier> m_verifiers;
    std::optional<Instant> m_sweepStarted;
    std::optional<Duration> m_sweep;
};

} // namespace hw::couchdb
