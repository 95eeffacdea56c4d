#pragma once

#include "models/systems/cockroach/cluster_poller.h"
#include "models/systems/cockroach/feed_rules.h"

namespace hw::cockroach {

/// Turns a cluster's readings into Updates. A feed's state and lag come from its job, because the lag metrics read
/// 0 exactly when it is paused, backing off or scanning.
class Tracker {
public:
    Tracker(Rules rules, Duration latencyTarget) : m_rules(rules), m_latencyTarget(latencyTarget) {}

    Update track(const Reading& reading, Instant now);
    /// A function that gives the samples of past Readings, taken oldest first, for the feeds as they are now.
    std::function<QList<Sample>(const Reading&, Instant)> recall() const;

    QByteArray save() const { return codec::encode(m_memory); }
    void restore(const QByteArray& memory) { m_memory = codec::decode<Memory>(memory).value_or(Memory{}); }

private:
    struct Memory {
        static constexpr int version = 1;

        QHash<QString, FeedProgress> feeds;
        /// By label: when the schema registry was last retried.
        QHash<QString, Instant> registryRetried;

        void fields(auto& field) { field("feeds", feeds)("registry", registryRetried); }
    };
    struct Round;

    FeedList listFromLabels(const Figures& figures, Instant now) const;
    void observe(Round& round, Update& update);
    void forgetUnlisted(const Round& round, Update& update);
    void observeScans(const QStringList& sharers, const FigureSet* figures, const QString& nodes);
    Changefeed rowOf(const FeedProgress& progress, FeedState state, const Round& round) const;
    QSet<QString> answeringFor(const QStringList& sharers) const;
    void report(const FeedProgress& known, const Round& round, Update& update);

    Rules m_rules;
    Duration m_latencyTarget;
    Memory m_memory;
    FigureReducer m_reducer;
    QHash<QString, Changefeed> m_rows;
    RecordSender<Changefeed> m_rowSender;
    RecordSender<LabelRanges> m_rangesSender;
    RecordSender<Cluster> m_clusterSender;
};

} // namespace hw::cockroach
