#pragma once

#include "tests/support/fake_cluster.h"
#include "tests/support/rig.h"

#include <QJsonArray>

namespace hw::test {

/// One changefeed, job 1, on a stand-in cluster and a held clock. With no lag it has no high-water yet.
struct FeedStory {
    Rig rig;
    FakeCluster cluster{rig.clock};

    explicit FeedStory(std::optional<Duration> lag, const QString& options = "resolved") {
        cluster.metrics[1] = "changefeed_max_behind_nanos{@} 0\n";
        cluster.jobs = {{.id = "1",
                         .description = "CREATE CHANGEFEED FOR TABLE orders INTO 'kafka://b:9092' WITH " + options,
                         .created = rig.clock.now()}};
        if (lag)
            job().highWater = rig.clock.now() - *lag;
        rig.watch(
            {QJsonObject{{"name", "crdb"}, {"type", "cockroachdb"}, {"url", cluster.url()}, {"timeout", "60s"}}});
        rig.round(0s);
    }

    FakeCluster::Job& job() { return cluster.jobs.first(); }
    QString state(const QString& id = "1") { return rig.pipeline(id).state; }

    /// The high-water advances `speed` times as fast as time, with a checkpoint at each poll.
    void play(Duration length, double speed) {
        for (Duration played{}; played < length; played += 30s) {
            const Instant reached = job().highWater.value() + std::chrono::round<Duration>(30s * speed);
            job().highWater = std::min(reached, rig.clock.now() + 25s);
            rig.round(30s);
        }
    }
    /// Polls once, with these counts of ranges in the metrics.
    void scan(int pending, int lagging = 0, Duration step = 30s) {
        cluster.metrics[1] = QString("changefeed_backfill_count{@} %1\nchangefeed_backfill_pending_ranges{@} %2\n"
                                     "changefeed_lagging_ranges{@} %3\nchangefeed_total_ranges{@} 1000\n")
                                 .arg(pending > 0 ? 1 : 0)
                                 .arg(pending)
                                 .arg(lagging)
                                 .toLatin1();
        rig.round(step);
    }
    void stop(const QString& status, const QString& error) {
        job().status = status;
        job().error = error;
        if (status != "paused" && status != "running")
            job().finished = rig.clock.now();
        rig.round();
    }

    /// The different next steps of the job's open findings.
    QStringList instructions() {
        QStringList steps;
        for (const Finding& finding : rig.board().openFindings("crdb", "1"))
            steps << finding.diagnosis.nextStep;
        steps.removeDuplicates();
        return steps;
    }
    /// The SQL that a finding offers under a title that begins so; "none" if it offers no such.
    QString sql(const QString& rule, const QString& title) {
        for (const Command& command : rig.finding("1", rule).commands) {
            if (command.title.startsWith(title))
                return command.text;
        }
        return "none";
    }
};

} // namespace hw::test
