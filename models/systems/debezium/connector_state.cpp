#include "models/systems/debezium/connector_state.h"

#include "models/systems/debezium/explanations.h"
#include "models/text/json.h"
#include "models/text/wording.h"

namespace hw::debezium {
namespace {

using Coverage = Sighting::Jmx;

constexpr auto dropsUnnoticed = "It has errors.tolerance=all, and records that it drops are not noticed. ";

void setShown(PipelineSummary& summary, const char* state, const QString& evidence) {
    summary.state = state;
    summary.health = Health::Ok;
    summary.note = summary.evidence = evidence;
}

/// It is `ok` only by its blind spots.
void setUnchecked(PipelineSummary& summary, const char* state, const QString& note) {
    summary.state = state;
    summary.health = Health::Ok;
    summary.note = note;
}

void setInDoubt(PipelineSummary& summary, const QString& note, const QString& nextStep, Duration patience) {
    summary.state = "unknown";
    summary.health = Health::Unknown;
    summary.evidence.clear();
    summary.note = note;
    summary.nextStep = nextStep;
    summary.patience = patience;
}

void setFaulty(const ConnectorView& view, const Fault& fault, PipelineSummary& summary) {
    // The fault's own rule must come before the ledger's.
    setInDoubt(summary, fault.diagnosis.evidence, fault.diagnosis.nextStep,
               fault.limit + 2 * view.rules.openAfter + 1min);
    const auto become = [&](const char* state) {
        summary.state = state;
        summary.health = fault.diagnosis.severity;
    };
    if (fault.kind == Fault::Kind::Failed)
        become("failed");
    else if (fault.kind == Fault::Kind::Paused || view.seen.connector.any("STOPPED"))
        become("paused");
    else if (fault.kind == Fault::Kind::Stalled && fault.due)
        become("stalled");
    else if (fault.kind == Fault::Kind::FallingBehind)
        become("falling_behind");
    if (summary.state == "paused" && view.seen.connector.any("STOPPED"))
        summary.stateTitle = "stopped";
}

QString howToSeeItsWorker(const ConnectorView& view) {
    const QString worker = view.seen.connector.units.value(1).worker;
    if (view.seen.connector.inEngine)
        return "Read Debezium Server's log.";
    if (view.seen.jmx == Coverage::NotConfigured)
        return "Give the source its worker's jolokia_url or metrics_url.";
    if (view.seen.prefixUnknown && !view.seen.connector.twins.isEmpty())
        return "Give each connector a topic prefix of its own.";
    if (view.seen.prefixUnknown)
        return "Set topic.prefix to a literal value in the connector's configuration.";
    if (view.seen.jmx == Coverage::Covered && view.seen.connector.name.isEmpty())
        return "Give the source its connect_url, or for Debezium Server its log_file.";
    if (view.seen.jmx == Coverage::Covered)
        return "Let Jolokia or the exporter's rules pass the kafka.connect and debezium beans.";
    if (!view.seen.listed)
        return "Give the source its connect_url, and list every worker's jolokia_url or metrics_url under workers. "
               "For Debezium Server, give it its log_file.";
    return QString("List the jolokia_url or metrics_url of every worker under workers%1.")
        .arg(worker.isEmpty() ? QString() : ", including " + worker);
}

bool jmxShowsAll(const Sighting& seen) {
    return seen.jmx == Coverage::Covered && seen.hasTaskCounts() && !(seen.prefixUnknown && seen.listed);
}

bool mayDropUnnoticed(const ConnectorView& view) {
    return view.seen.connector.dropsRecords && (!view.dropped.count || view.seen.jmx == Coverage::Elsewhere);
}

QStringList blindSpotsOf(const ConnectorView& view) {
    const Sighting& seen = view.seen;
    QStringList spots;
    if (seen.connector.isSink()) {
        spots << unwatchedGroupSpot(seen.connector.group);
        if (mayDropUnnoticed(view))
            spots << dropsUnnoticed + howToSeeItsWorker(view);
        return spots;
    }
    if (seen.connector.inEngine && seen.metrics) {
        spots << "Debezium Server does not report what its sink has taken, so a sink that hangs shows only once "
                 "more changes wait behind it. A heartbeat.interval.ms keeps them coming.";
        if (!seen.connector.slot.isEmpty())
            spots << engineIdleOrHungSpot;
        return spots;
    }
    if (seen.connector.inEngine && seen.jmx == Coverage::NotConfigured)
        return {"Only Debezium Server's log is read, so a process that was killed or a sink that hangs is not "
                "seen. Give the source its metrics_url."};
    if (seen.connector.inEngine && (view.log.atDatabase() || view.log.failedAt() || !seen.beansMayBeHidden))
        return spots;
    if (!seen.connector.twins.isEmpty())
        spots << QString("It shares its topic prefix with %1, so Debezium's metrics may belong to any of these "
                         "connectors. Give each connector a prefix of its own.")
                     .arg(seen.connector.twins.join(" and "));
    if (seen.beansMayBeHidden && seen.shouldRun())
        spots
            << "The JMX exporter has shown none of Debezium's beans, so its lag and its connection to the database "
               "are not checked. Add a rule for debezium.* to the exporter's configuration.";
    if (jmxShowsAll(seen) || seen.jmx == Coverage::Unread || seen.jmx == Coverage::NoTask || !seen.shouldRun())
        return spots;
    if (view.connectRead && !seen.listed)
        spots << "Kafka Connect does not list it, so its tasks are not checked. If it runs in another Connect "
                 "cluster, add a source for that cluster.";
    else if (seen.offsets || seen.offsetsFailed || view.connectUnread())
        spots << "Connect's metrics for its task are not read, so a stall is hard to tell from idle tables. " +
                     howToSeeItsWorker(view);
    else if (seen.listed)
        spots
            << "This Kafka Connect gives no offsets (that needs Kafka 3.5 or later), so delivery is not checked. " +
                   howToSeeItsWorker(view);
    else if (seen.jmx == Coverage::NotConfigured)
        spots
            << "Whether it delivers is not checked. Give the source its connect_url and its worker's jolokia_url.";
    else
        spots << "Whether Kafka takes its records is not checked. " + howToSeeItsWorker(view);
    if (mayDropUnnoticed(view))
        spots << dropsUnnoticed + howToSeeItsWorker(view);
    return spots;
}

/// For a connector that is neither seen to deliver nor shown to be empty. True if an unread channel is why.
bool setSilent(const ConnectorView& view, PipelineSummary& summary) {
    const Sighting& seen = view.seen;
    const Delivery& delivery = view.delivery;
    const Duration silence = view.now - delivery.silentSince;
    const Duration patience = std::max(view.rules.openAfter, flushAllowance(delivery));
    if (seen.jmx == Coverage::Unread || (!jmxShowsAll(seen) && (seen.offsetsFailed || view.connectUnread()))) {
        setInDoubt(summary, "the offsets or metrics that show whether it delivers cannot be read",
                   "Restore the part that cannot be read.", view.doubtLimit());
        return true;
    }
    if (seen.jmx == Coverage::Vanished) {
        setInDoubt(summary,
                   "its JMX beans are gone: it has lost its database, moved to another worker, or been deleted",
                   howToSeeItsWorker(view), view.doubtLimit());
    } else if (seen.metrics && !seen.metrics->connected.value_or(true)) {
        setInDoubt(summary, "JMX says that it is not connected to its database",
                   "Read the worker's log for why it does not stream.", view.doubtLimit());
    } else if (jmxShowsAll(seen) && delivery.everSound && silence <= std::max<Duration>(view.stallLimit(), 30s)) {
        setShown(summary, "running", "It had caught up a moment ago, and new records are on their way to Kafka.");
    } else if (jmxShowsAll(seen)) {
        setInDoubt(summary, "it has records on their way, and Kafka has not yet been seen to take any",
                   "Read the worker's log.", view.stallLimit() + view.rules.openAfter);
    } else if (seen.offsets &&
               silence > std::max(view.doubtLimit(), delivery.commitGap ? flushAllowance(delivery) : 0ms)) {
        QString inLog;
        if (const auto logged = view.log.atKafka())
            inLog = " The worker's log shows an error: " + adviseOn(logged->trouble, seen.connector, false).reason +
                    '.';
        setInDoubt(summary,
                   "its committed offset has not moved for " + roughly(silence) +
                       ", and nothing shows whether its tables are idle or it is stalled." + inLog,
                   howToSeeItsWorker(view) + " That shows whether records are waiting.", patience);
    } else if (seen.listed || (seen.metrics && seen.metrics->connected)) {
        setUnchecked(summary, "running", "It is running, but Highwater cannot see whether it delivers.");
    } else {
        setUnchecked(summary, "idle",
                     "No snapshot is in progress. Its notifications do not say whether it streams.");
    }
    return false;
}

/// For a connector that has nothing to deliver. On PostgreSQL a connection that hangs looks just the same,
/// heartbeats included, unless they write to the database.
void setQuiet(const ConnectorView& view, PipelineSummary& summary) {
    const ConnectStatus& connector = view.seen.connector;
    const Delivery& delivery = view.delivery;
    setShown(summary, "quiet",
             "It is connected to its database, has read no change lately, and has nothing queued or in flight.");
    if (connector.slot.isEmpty())
        return;
    const Duration standing = view.now - delivery.offsetStandsSince.value_or(view.now);
    if (!connector.heartbeatWrites) {
        summary.note += " Its slot keeps WAL while other tables change, unless heartbeat.action.query is set.";
        if (standing > view.doubtLimit())
            summary.blindSpots << idleOrHungSpot;
        return;
    }
    if (view.rules.oneOff && !delivery.commitGap)
        summary.blindSpots << idleOrHungForNowSpot;
    const Duration betweenCommits = std::max(delivery.commitGap.value_or(0ms), flushAllowance(delivery));
    if (standing > std::max(view.doubtLimit(), 2 * (betweenCommits + connector.heartbeat.value_or(0ms)))) {
        setInDoubt(summary,
                   "it says that it is connected, but its offset has not moved for " + roughly(standing) +
                       ", though its heartbeat.action.query should move it",
                   "Check that the query writes to a table in the connector's publication. If it does, and the "
                   "database is sending no large transaction, the connection hangs: restart the task.",
                   view.rules.openAfter);
    }
}

/// True if it is unknown because of an unread channel.
bool setDelivering(const ConnectorView& view, PipelineSummary& summary) {
    const Sighting& seen = view.seen;
    const Delivery& delivery = view.delivery;
    const bool commitsOnly = !seen.hasTaskCounts();
    const Duration lately =
        std::max(std::min<Duration>(view.stallLimit(), 1min), commitsOnly ? flushAllowance(delivery) : 0ms);
    const auto within = [&](const std::optional<Instant>& time) {
        return time && view.now - delivery.unseen - *time <= lately;
    };
    // The log of a worker that has died can still be read, so it does not stand in for a channel that has failed.
    const bool channelFailed = seen.jmx == Coverage::Unread || seen.offsetsFailed || view.connectUnread();
    const bool noFigures = !seen.offsets && !seen.metrics && seen.tasks.isEmpty();
    const bool lostSight = seen.jmx == Coverage::Vanished || (noFigures && (channelFailed || !view.logRead));
    const bool delivers = within(delivery.lastDelivered) && !lostSight;
    const bool onlyHeartbeats = seen.metrics && seen.metrics->connected.value_or(false) && seen.metrics->changes &&
                                !within(delivery.lastChange) && delivery.waiting == 0;

    if (delivery.pulseLostSince && view.now - *delivery.pulseLostSince > view.doubtLimit()) {
        setInDoubt(summary,
                   "it says that it is connected, but has sent no heartbeat for " +
                       roughly(view.now - *delivery.pulseLostSince),
                   "Check the database for a large transaction. If there is none, restart the task.",
                   view.rules.openAfter);
    } else if (view.mayHoldRecordsBack() && view.now - *delivery.uncommittedSince >= 4s) {
        setInDoubt(summary,
                   "records have been waiting in the worker at every poll, and its committed offset is " +
                       roughly(view.now - *seen.offsets->changeTime) + " old",
                   "One partition may be taking nothing. Run check again with --for 3m.", view.rules.openAfter);
    } else if (delivery.empty && !delivers && within(delivery.lastChange)) {
        setShown(summary, "quiet",
                 "It reads changes, but passes none on to Kafka. Nothing is queued or in flight.");
        summary.blindSpots << "Highwater cannot tell whether its transforms are meant to discard every change. "
                              "Check its transforms and their predicates.";
    } else if (delivery.empty && (onlyHeartbeats || !delivers)) {
        setQuiet(view, summary);
    } else if (delivers) {
        setShown(summary, "streaming",
                 commitsOnly ? "Its committed offset moves." : "Kafka acknowledges its records.");
    } else {
        return setSilent(view, summary);
    }
    return false;
}

/// An initial snapshot stands in for streaming, and its offset does not move until it ends.
void addSnapshotState(const ConnectorView& view, Assessment& assessment) {
    PipelineSummary& summary = assessment.summary;
    const auto& metrics = view.seen.metrics;
    const bool mayHaveEnded = view.seen.jmx == Coverage::Elsewhere && !view.snapshots.notificationsCurrent;
    const Operation* running = mayHaveEnded ? nullptr : view.snapshots.find(Operation::State::Running);
    const bool copiesByJmx = metrics && metrics->snapshotRunning;
    const bool inPlaceOfStreaming =
        (running && !running->incremental()) || (copiesByJmx && !metrics->connected.value_or(false));
    assessment.inPlaceOfStreaming = inPlaceOfStreaming;
    // Where notifications are read, a snapshot that has gone silent has a rule of its own.
    const bool silentTooLong =
        !running && view.now - view.delivery.silentSince > view.rules.stalledAfter.value_or(1h);
    if (assessment.hidden || view.seen.jmx == Coverage::Vanished)
        return;
    if (inPlaceOfStreaming && silentTooLong && view.seen.hasTaskCounts()) {
        setInDoubt(summary, "its snapshot has sent nothing for " + roughly(view.now - view.delivery.silentSince),
                   "Check the database for a lock or a long query.", view.rules.openAfter);
    } else if (inPlaceOfStreaming || ((running || copiesByJmx) && summary.health == Health::Ok)) {
        setShown(summary, "snapshotting", "A snapshot is under way, and has not gone silent.");
        if (running)
            summary.note = explain(*running).detail;
    } else if (view.seen.connector.snapshotOnly && view.delivery.waiting == 0) {
        setUnchecked(summary, "idle", "With snapshot.mode=initial_only it does not stream.");
        summary.blindSpots
            << "It takes one snapshot and does not stream, so later changes are not delivered. Change "
               "snapshot.mode if they should be.";
    }
}

Glance glanceAt(const ConnectorView& view, const std::optional<Fault>& fault) {
    const StreamingMetrics metrics = view.seen.metrics.value_or(StreamingMetrics{});
    Glance glance{.series = "lag", .seriesTitle = "streaming lag, seconds", .calmBelow = 10};
    if (metrics.lag && !metrics.lagFrozen())
        glance.behind = spelled(*metrics.lag);
    addSnapshotGlance(view.snapshots, glance);
    // The last event's lag stays small through a stall.
    if (fault && fault->kind == Fault::Kind::Stalled)
        glance.behind = spelled(std::max(view.now - fault->since, view.delivery.behind.value_or(0ms)));
    else if (fault && fault->kind == Fault::Kind::FallingBehind)
        glance.behind = spelled(*view.delivery.behind);
    else if (fault)
        glance.behind.clear();
    if (fault && view.delivery.behind) {
        glance.series = "behind";
        glance.seriesTitle = "age of the changes being delivered, seconds";
    }
    if (fault && view.delivery.catchesUpIn)
        glance.outlook = "caught up in " + roughly(*view.delivery.catchesUpIn);
    if (glance.series == "lag" || glance.series == "behind")
        glance.unit = Glance::Unit::Seconds;
    return glance;
}

QJsonValue secondsOrNull(const std::optional<Duration>& duration) {
    return duration ? QJsonValue(toSeconds(*duration)) : QJsonValue();
}

QJsonObject valuesOf(const ConnectorView& view) {
    if (view.seen.connector.isSink())
        return {{"kind", "sink"},
                {"group", view.seen.connector.group},
                {"dropped_records", orNull(view.dropped.count)}};
    QJsonArray operations;
    for (const Operation& operation : view.snapshots.operations)
        operations << operation.toJson();
    const StreamingMetrics metrics = view.seen.metrics.value_or(StreamingMetrics{});
    const auto delivered = view.delivery.lastDelivered;
    QJsonObject values{
        {"lag_seconds", secondsOrNull(metrics.lag)},
        {"lag_frozen", metrics.lag ? QJsonValue(metrics.lagFrozen()) : QJsonValue()},
        {"behind_seconds", view.delivery.empty && !view.delivery.behind ? 0 : secondsOrNull(view.delivery.behind)},
        {"last_delivered", delivered ? QJsonValue(rfc3339(*delivered)) : QJsonValue()},
        {"dropped_records", orNull(view.dropped.count)},
        {"operations", operations}};
    QJsonObject databases;
    for (auto database = metrics.databases.begin(); database != metrics.databases.end(); ++database)
        databases[database.key()] =
            QJsonObject{{"lag_seconds", secondsOrNull(database->lag)}, {"lag_frozen", database->frozen()}};
    if (!databases.isEmpty())
        values["databases"] = databases;
    return values;
}

} // namespace

QString unwatchedGroupSpot(const QString& group) {
    return "Only its state in Kafka Connect is read, not whether it consumes. Add its Kafka cluster as a source, "
           "to watch the consumer group " +
           group + '.';
}

Assessment assess(const ConnectorView& view) {
    Assessment assessment{.summary = {view.seen.id, view.seen.id}, .fault = faultOf(view)};
    PipelineSummary& summary = assessment.summary;
    summary.values = valuesOf(view);
    summary.blindSpots = blindSpotsOf(view);
    if (!view.seen.connector.isSink())
        summary.glance = glanceAt(view, assessment.fault);
    if (assessment.fault) {
        setFaulty(view, *assessment.fault, summary);
        return assessment;
    }
    if (view.seen.connector.isSink()) {
        assessment.hidden = view.seen.connector.units.isEmpty();
        assessment.sound = !assessment.hidden;
        if (assessment.hidden)
            setInDoubt(summary, "Kafka Connect cannot be read", {}, view.doubtLimit());
        else
            setUnchecked(summary, "running", "Kafka Connect runs all of its tasks.");
        return assessment;
    }

    assessment.hidden = setDelivering(view, summary);
    addSnapshotState(view, assessment);
    assessment.sound = summary.health == Health::Ok;
    if (!view.blindness.isEmpty()) {
        setInDoubt(summary, view.blindness, "Restore the part that cannot be read.", view.rules.openAfter);
        assessment.hidden = true;
    } else if (assessment.sound && view.snapshots.find(Operation::State::Paused)) {
        setInDoubt(summary, "Its incremental snapshot is paused. Streaming goes on.",
                   "Send a resume-snapshot signal.", view.rules.pausedAfter);
        summary.state = "paused";
        summary.health = Health::Warning;
    }
    return assessment;
}

} // namespace hw::debezium
