#include "models/systems/couchdb/departures.h"

#include "models/text/address.h"
#include "models/text/json.h"

#include <QSet>

namespace hw::couchdb {

QCoro::Task<std::optional<Departures::Counts>> Departures::countsOf(QString node, bool fresh) {
    // Without the flush, which makes the node work out all of its statistics, the counts are up to ten seconds old.
    const QString path = "/_node/" + escaped(node) + "/_stats/couch_replicator/jobs" + (fresh ? "?flush=true" : "");
    const auto reply = co_await m_server.get(path);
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
        if (const auto counts = co_await countsOf(node, false))
            m_nextCounts.insert(node, *counts);
    }
}

void Departures::openInquiries(const QList<Job>& jobs) {
    if (m_counts.isEmpty())
        return;
    QSet<QString> present;
    for (const Job& job : jobs)
        present << job.node + ' ' + job.replicationId;
    QHash<QString, Inquiry> byNode;
    for (const Job& job : std::as_const(m_listed)) {
        if (job.replicationId.isEmpty() || !m_counts.contains(job.node) ||
            present.contains(job.node + ' ' + job.replicationId))
            continue;
        Inquiry& inquiry = byNode[job.node];
        inquiry.node = job.node;
        inquiry.before = m_counts[job.node];
        ++inquiry.jobsLeft;
        if (job.transient())
            inquiry.keys << job.key;
    }
    for (const Inquiry& inquiry : std::as_const(byNode)) {
        if (!inquiry.keys.isEmpty())
            m_inquiries << inquiry;
    }
}

QCoro::Task<QHash<QString, Departure>> Departures::explain(QList<Job> jobs) {
    openInquiries(jobs);
    QHash<QString, Departure> byKey;
    QList<Inquiry> inquiries = std::exchange(m_inquiries, {});
    for (Inquiry& inquiry : inquiries) {
        const auto now = co_await countsOf(inquiry.node, true);
        Departure departure = Departure::Unexplained;
        if (!now || now->added < inquiry.before.added || now->removed < inquiry.before.removed)
            departure = Departure::NodeLost;
        else if (now->removed - inquiry.before.removed >= inquiry.jobsLeft)
            departure = Departure::Cancelled;
        for (const QString& key : std::as_const(inquiry.keys))
            byKey.insert(key, departure);
        --inquiry.triesLeft;
        if (!now && inquiry.triesLeft > 0)
            m_inquiries << inquiry;
    }

    QSet<QString> nodes;
    for (const Job& job : std::as_const(jobs)) {
        if (job.transient() && !job.node.isEmpty())
            nodes << job.node;
    }
    m_listed = jobs;
    m_counts.insert(std::exchange(m_nextCounts, {}));
    m_counts.removeIf([&nodes](const auto& each) { return !nodes.contains(each.key()); });
    for (const QString& node : std::as_const(nodes)) {
        if (m_counts.contains(node))
            continue;
        if (const auto counts = co_await countsOf(node, true))
            m_counts.insert(node, *counts);
    }
    co_return byKey;
}

} // namespace hw::couchdb
