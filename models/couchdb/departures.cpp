#include "models/couchdb/departures.h"

#include "models/core/json.h"
#include "models/net/address.h"

#include <QSet>

namespace hw::couchdb {

QCoro::Task<std::optional<Departures::Counts>> Departures::countsOf(QString node) {
    // Without the flush the counts are up to ten seconds old.
    const auto reply =
        co_await m_server.get("/_node/" + escaped(node) + "/_stats/couch_replicator/jobs?flush=true");
    const QJsonValue json = jsonOf(reply).value_or(QJsonValue());
    const auto added = integerOf(json["adds"]["value"]);
    const auto removed = integerOf(json["removes"]["value"]);
    std::optional<Counts> counts;
    if (added && removed)
        counts = Counts{*added, *removed};
    co_return counts;
}

QCoro::Task<> Departures::readCounts() {
    const QStringList nodes = m_counts.keys();
    for (const QString& node : nodes) {
        const auto counts = co_await countsOf(node);
        m_nextCounts.insert(node, counts);
    }
}

QCoro::Task<QHash<QString, Departure>> Departures::explain(QList<Job> jobs) {
    QSet<QString> present;
    QSet<QString> nodes;
    for (const Job& job : std::as_const(jobs)) {
        present << job.node + ' ' + job.replicationId;
        if (job.transient() && !job.node.isEmpty())
            nodes << job.node;
    }
    // Removing a job that has a document counts too, so each that left must have a removal of its own.
    QHash<QString, qint64> left;
    QList<Job> transients;
    for (const Job& job : std::as_const(m_listed)) {
        if (job.replicationId.isEmpty() || present.contains(job.node + ' ' + job.replicationId))
            continue;
        ++left[job.node];
        if (job.transient())
            transients << job;
    }

    QHash<QString, Departure> byNode;
    QHash<QString, Departure> byKey;
    for (const Job& job : std::as_const(transients)) {
        const auto before = m_counts.value(job.node);
        if (before && !byNode.contains(job.node)) {
            const auto now = co_await countsOf(job.node);
            if (!now || now->added < before->added || now->removed < before->removed)
                byNode[job.node] = Departure::NodeLost;
            else if (now->removed - before->removed >= left[job.node])
                byNode[job.node] = Departure::Cancelled;
            else
                byNode[job.node] = Departure::Unexplained;
        }
        byKey[job.key] = byNode.value(job.node, Departure::Unexplained);
    }

    m_listed = jobs;
    m_counts.clear();
    for (const QString& node : std::as_const(nodes)) {
        auto counts = m_nextCounts.value(node);
        if (!m_nextCounts.contains(node))
            counts = co_await countsOf(node);
        m_counts.insert(node, counts);
    }
    m_nextCounts.clear();
    co_return byKey;
}

} // namespace hw::couchdb
