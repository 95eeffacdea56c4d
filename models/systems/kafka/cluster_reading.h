#pragma once

#include "models/clients/kafka/cluster_client.h"

namespace hw::kafka {

/// When the first record that a group has not read was stamped, as a search by time found it. The record reached
/// Kafka no sooner than `notBefore`.
struct Stamp {
    std::optional<Instant> notBefore;
    Instant before;
};

struct GroupReading {
    ListedGroup listed;
    /// Only of topics that still exist.
    Result<Commits> commits;
    /// For the partitions on which it is behind.
    ByPartition<Stamp> stamps;
    /// It has offsets on more partitions than at the poll before.
    bool hasNewOffsets = false;
    /// A watched sink reads through it.
    bool isSinks = false;
};

/// What one poll of Kafka's own protocol learned.
struct ClusterReading {
    QString bootstrap;
    ClusterLayout layout;
    /// The watched groups. Unless `listsAll`, there may be others.
    QList<GroupReading> groups;
    bool listsAll = true;
    /// The groups that exist but are not watched.
    QStringList unwatched;
    /// Of those among them that were asked about at this poll.
    QHash<QString, Commits> unwatchedCommits;
    /// Why the groups could not be listed, or not on every broker.
    QString listProblem;
    /// It is not yet known which topics watched pipelines write.
    bool awaitsPipelines = false;

    /// The ends were read after the commits, and no sooner than `endsAt`. Starts are read once a minute, and
    /// where a group is not at the end or has new offsets.
    Instant endsAt;
    Offsets ends;
    Offsets starts;
    QHash<QString, Retention> retention;

    /// Read only of topics that have a replica out of sync.
    QHash<QString, qsizetype> minInSync;
    /// Those that the cluster lists, and that do not answer.
    QList<int> silentBrokers;

    /// Whether a partition's last offset may be a transaction's marker, which no consumer is given.
    bool mayHaveMarkers() const {
        // A login that is shown one of Kafka's own topics is taken to be shown the other.
        return layout.topics.contains("__transaction_state") || !layout.topics.contains("__consumer_offsets");
    }
};

} // namespace hw::kafka
