#include "ui/changefeeds/chart_help.h"

#include <QHash>

namespace hw::ui {

QString changefeedChartHelp(const QString& title) {
    static const QHash<QString, QString> help{
        {"High-water timestamp", "Every change made before this time has reached the sink. A healthy feed follows "
                                 "the dashed line of the present, and a stalled one goes flat."},
        {"Lagging and total ranges", "How many ranges the feed watches, and how many of them are behind. One "
                                     "lagging range holds back the high-water."},
        {"Lagging ranges by node",
         "Ranges that are behind, for all feeds. If one node has them all, look at that node."},
        {"Total ranges by node", "The ranges that each node watches, for all feeds. A node with far more than the "
                                 "others can become the bottleneck."},
        {"Backfills",
         "Initial scans and backfills after a schema change that are running. The high-water waits for them."},
        {"Ranges left to backfill", "What a running backfill has yet to scan. It should fall to zero."},
        {"Emitted messages",
         "Messages sent to the sink each second. Messages that are sent again after a retry count too."},
        {"Emitted messages by node", "Messages that each node sends each second, for all feeds."},
        {"Commit latency",
         "The time from a row's commit until the sink acknowledges it. Nothing is measured during a backfill."},
        {"p99 commit latency by node",
         "For each node, the time within which the sink acknowledges 99% of changes."},
        {"Admit latency", "The time from a row's commit until the feed takes it in. If this is high, the delay is "
                          "before the feed and not at the sink."},
        {"From admit to commit", "Commit latency less admit latency: about how long a change spends in the feed "
                                 "and on its way to the sink."},
        {"Flush time", "How long the feed waits for the sink to take a flush."},
        {"Time in a sink batch", "How long a message waits in a batch, until the sink has acknowledged it."},
        {"Checkpoint time", "How long it takes to save a feed's progress in its job record."},
        {"Lag", "The time from the high-water to now. A sawtooth is normal, since the high-water moves only at "
                "checkpoints."},
        {"Checkpoint and aggregator progress", "The time that has been saved as a checkpoint, and the time that "
                                               "the slowest node has reached. Both should follow the present."},
        {"Furthest behind", "The lag of the feed that is furthest behind (changefeed.max_behind_nanos). The line "
                            "has a gap while no feed is active."},
        {"Furthest behind by node", "The greatest lag that each node reports."},
        {"Running feeds", "How many feeds are running, including those that stream to a SQL session."},
        {"From the slowest to the fastest",
         "The time between a feed's slowest and fastest span, and between its slowest and fastest table."},
        {"Closed timestamp, furthest behind",
         "How far the oldest closed timestamp is behind the present. No feed can advance past it."},
        {"Bytes", "Bytes emitted each second, and bytes written to the sink after compression."},
        {"Flushes", "How often the feed flushes to the sink."},
        {"Messages in a batch", "How many messages go to the sink at once."},
        {"Message size", "The size of single messages. Compare it with the sink's limit."},
        {"Held back by the sink",
         "How long the feed waits because the sink has no room. If this is high, the sink is the bottleneck."},
        {"Restarts on a retryable error",
         "How often the feed starts again from its checkpoint. The job says running meanwhile."},
        {"Failures", "Feeds that ended on an error which cannot be retried."},
        {"Errors from the sink", "Errors that the sink returned."},
        {"Throttled by Kafka", "How long Kafka's quotas made the feed wait."},
        {"Schema registry retries", "Requests to the schema registry that had to be repeated."},
        {"Schema registrations", "Schemas sent to the schema registry."},
        {"Oldest protected timestamp",
         "How far back the feeds keep old row versions from being collected. 10 to 20 minutes is normal."},
        {"Protected timestamp records",
         "How many protected timestamps the changefeeds hold. Each keeps old row versions on disk."},
        {"Expired records", "Protected timestamps that passed their limit. CockroachDB then cancels the feed."},
        {"Paused feeds", "Feeds that are paused. Each keeps old row versions on disk."},
        {"CPU", "Each node's CPU use. It matters most on a cluster with more than ten feeds."}};
    return help.value(title, "This metric as CockroachDB reports it. A counter is shown as its rate each second.");
}

} // namespace hw::ui
