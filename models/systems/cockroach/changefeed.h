#pragma once

#include "models/systems/cockroach/feed_job.h"
#include "models/systems/cockroach/figures.h"

/// The records of a CockroachDB source.
namespace hw::cockroach {

/// One of the two limits that garbage collection sets on a feed's lag.
struct Deadline {
    Duration limit{};
    bool assumed = true;
    /// How much more lag it takes to reach the limit; negative once passed.
    Duration headroom{};
    /// When that will be, if the trend supports an estimate.
    std::optional<Instant> expected;
    /// What is assumed is the cluster's default, which was read.
    bool clusterDefault = false;

    bool operator==(const Deadline&) const = default;
    void fields(auto& field) {
        field("limit", limit)("assumed", assumed)("headroom", headroom)("expected", expected);
        field("cluster_default", clusterDefault);
    }
};

/// A changefeed's row, under its job id; or, where only metrics can be read, a metrics label's.
struct Changefeed {
    static constexpr auto kind = "cockroachdb.changefeed";
    static constexpr int version = 1;

    FeedJob job;
    bool labelOnly = false;
    /// The server no longer lists it.
    bool forgotten = false;
    std::optional<Duration> lag;
    /// How long the initial scan has been going.
    std::optional<Duration> scanning;
    std::optional<Deadline> gcWindow;
    std::optional<Deadline> protection;

    /// The label whose figures stand for this feed; empty for the cluster's, when there are none per label.
    QString figuresLabel;
    /// How many unfinished feeds those figures cover.
    qint64 sharedBy = 0;
    std::optional<qint64> laggingRanges;
    std::optional<qint64> totalRanges;
    std::optional<qint64> rangesToScan;
    /// Only older files have it here, in place of `LabelRanges`.
    QList<NodeRanges> rangesByNode;
    bool unevenRanges = false;

    /// A backfill or a catch-up scan holds its high-water, and a restart would repeat that work.
    bool scanUnderWay = false;
    /// The job will be cancelled unless its protection limit is raised.
    bool protectionEnding = false;
    /// It is paused on a version that then stops protecting its history.
    bool unprotected = false;
    /// A later job does what this stopped one did.
    QString replacedBy;

    bool operator==(const Changefeed&) const = default;
    void fields(auto& field) {
        field("job", job)("label_only", labelOnly)("forgotten", forgotten)("lag", lag)("scanning", scanning);
        field("gc_window", gcWindow)("protection", protection)("label", figuresLabel)("shared_by", sharedBy);
        field("lagging", laggingRanges)("total", totalRanges)("to_scan", rangesToScan)("by_node", rangesByNode);
        field("uneven", unevenRanges)("scan_under_way", scanUnderWay)("protection_ending", protectionEnding);
        field("unprotected", unprotected)("replaced_by", replacedBy);
    }
};

/// The ranges of all the feeds that share a label's figures, under that label. Thousands of feeds can share one.
struct LabelRanges {
    static constexpr auto kind = "cockroachdb.ranges";
    static constexpr int version = 1;

    QList<NodeRanges> byNode;

    bool operator==(const LabelRanges&) const = default;
    void fields(auto& field) { field("by_node", byNode); }
};

/// What holds for a whole cluster, under the empty key.
struct Cluster {
    static constexpr auto kind = "cockroachdb.cluster";
    static constexpr int version = 1;

    QStringList nodes;
    QStringList labels;
    QStringList otherFigures;
    /// A node is missing from every total.
    bool partial = false;

    bool operator==(const Cluster&) const = default;
    void fields(auto& field) {
        field("nodes", nodes)("labels", labels)("others", otherFigures)("partial", partial);
    }
};

} // namespace hw::cockroach
