#include "models/systems/debezium/connector_faults.h"

#include "models/systems/debezium/connect_commands.h"
#include "models/systems/debezium/rule_catalogue.h"
#include "models/text/wording.h"

namespace hw::debezium {
namespace {

using MaybeFault = std::optional<Fault>;

/// A one-off check cannot wait, so there what has been seen is due.
Fault faultSince(const ConnectorView& view, Fault::Kind kind, Diagnosis diagnosis, Instant since, Duration limit) {
    return {.kind = kind,
            .diagnosis = std::move(diagnosis),
            .since = since,
            .limit = limit,
            .due = view.rules.oneOff || view.now - since >= limit};
}

Fault failureOf(const ConnectorView& view, const Trouble& trouble, const Diagnosis& diagnosis) {
    Fault fault = faultSince(view, Fault::Kind::Failed, diagnosis, view.now, 0ms);
    fault.lostPosition = trouble.losesPosition();
    return fault;
}

QString logMention(const Trouble& trouble) {
    return trouble.quote.isEmpty() ? QString() : QString(" The worker's log shows an error.");
}

/// Connectors that one database refuses to let in are one incident.
QString refusingServer(const Trouble& trouble, const ConnectStatus& connector) {
    return trouble.kind == Trouble::Kind::DatabaseLogin ? connector.database : QString();
}

Trouble troubleOf(const std::optional<LogAccount::Episode>& episode, Trouble::Kind otherwise) {
    return episode ? episode->trouble : Trouble{otherwise};
}

/// Debezium Server ends when its engine fails.
MaybeFault engineFailure(const ConnectorView& view) {
    if (!view.seen.connector.inEngine || !view.log.failedAt())
        return std::nullopt;
    const Trouble& trouble = view.log.failure();
    const Advice advice = adviseOn(trouble, view.seen.connector, true);
    Diagnosis diagnosis{.severity = rule::taskFailed.severity,
                        .summary = view.subject() + " has failed",
                        .evidence =
                            "Debezium Server's log shows that it stopped on an error, so it delivers nothing.",
                        .nextStep = "Fix the error under Details, then start Debezium Server again.",
                        .cause = advice.cause,
                        .role = trouble.role(),
                        .details = trouble.quote};
    if (trouble.known()) {
        diagnosis.summary += " because " + advice.reason;
        diagnosis.nextStep = advice.nextStep;
    }
    return failureOf(view, trouble, diagnosis);
}

MaybeFault engineEnded(const ConnectorView& view) {
    const std::optional<Instant> since = view.log.endedAt();
    if (!view.seen.connector.inEngine || !since || view.seen.metrics)
        return std::nullopt;
    const Diagnosis diagnosis{.severity = rule::notRunning.severity,
                              .summary = view.subject() + " is not running",
                              .evidence = "Debezium Server's log says that it was stopped, so it delivers nothing.",
                              .nextStep = "Start Debezium Server.",
                              .cause = "stopped"};
    return faultSince(view, Fault::Kind::NotRunning, diagnosis, *since, view.doubtLimit());
}

MaybeFault taskFailure(const ConnectorView& view) {
    const ConnectStatus& connector = view.seen.connector;
    const bool onlyLogged = connector.units.isEmpty() && !view.connectUnread() && view.log.failedAt();
    if (!connector.any("FAILED") && !onlyLogged)
        return std::nullopt;
    const auto found = std::ranges::find(connector.units, QStringLiteral("FAILED"), &ConnectUnit::state);
    const ConnectUnit failed = onlyLogged ? ConnectUnit{"a task"} : *found;
    Trouble trouble = troubleInTrace(failed.trace);
    if (failed.trace.isEmpty())
        trouble = troubleOf(view.log.atDatabase() ? view.log.atDatabase() : view.log.atKafka(), trouble.kind);
    // What a sink's exception says of a database or a topic is about its own target.
    if (connector.isSink())
        trouble.kind = Trouble::Kind::Unexplained;
    const Advice advice = adviseOn(trouble, connector, true);

    Diagnosis diagnosis{.severity = rule::taskFailed.severity,
                        .nextStep = advice.nextStep,
                        .cause = advice.cause,
                        .role = trouble.role(),
                        .details = trouble.quote};
    diagnosis.server = refusingServer(trouble, connector);
    diagnosis.summary = view.subject() + (failed.name == "connector" ? "" : ": " + failed.name) + " has failed";
    if (trouble.known())
        diagnosis.summary += " because " + advice.reason;
    if (connector.units.value(0).state == "RUNNING")
        diagnosis.evidence = "The connector still says RUNNING, but that task delivers nothing.";
    else if (onlyLogged)
        diagnosis.evidence = "The worker's log shows that a task has stopped on an error.";
    else
        diagnosis.evidence = "Its state in Kafka Connect is FAILED.";
    if (trouble.quote.isEmpty())
        diagnosis.evidence += " No stack trace was read.";
    const QString name = connector.name.isEmpty() ? view.seen.id : connector.name;
    if (trouble.kind == Trouble::Kind::PositionLost &&
        trouble.quote.contains("no longer available on the server") && noticesLostPosition(trouble, connector))
        diagnosis.commands << newSnapshotCommand(view.connectUrl, name);
    else if (trouble.kind > Trouble::Kind::SlotLost)
        diagnosis.commands << restartCommand(view.connectUrl, name);
    return failureOf(view, trouble, diagnosis);
}

MaybeFault pausedOrStopped(const ConnectorView& view) {
    const ConnectStatus& connector = view.seen.connector;
    const bool stopped = connector.any("STOPPED");
    if (!stopped && !connector.any("PAUSED"))
        return std::nullopt;
    const QString state = stopped ? "stopped" : "paused";
    Diagnosis diagnosis{.severity = rule::paused.severity,
                        .summary = view.subject() + " is " + state,
                        .evidence = "Kafka Connect reports the connector as " + state + ", so it delivers nothing.",
                        .nextStep = QString("Resume \"%1\" in Kafka Connect.").arg(connector.name),
                        .commands = {resumeCommand(view.connectUrl, connector.name)},
                        .cause = state};
    if (!connector.slot.isEmpty())
        diagnosis.evidence +=
            " Meanwhile its replication slot " + connector.slot + " keeps WAL on the database's disk.";
    if (stopped)
        return faultSince(view, Fault::Kind::NotRunning, diagnosis, view.haltedSince,
                          std::min(view.rules.pausedAfter, view.doubtLimit()));
    return faultSince(view, Fault::Kind::Paused, diagnosis, view.haltedSince, view.rules.pausedAfter);
}

MaybeFault tasksNotRunning(const ConnectorView& view) {
    const ConnectStatus& connector = view.seen.connector;
    if (view.seen.shouldRun())
        return std::nullopt;
    Diagnosis diagnosis{.severity = rule::notRunning.severity,
                        .summary = view.subject() + " has no task",
                        .evidence = "Kafka Connect lists no task for it, so it delivers nothing.",
                        .nextStep = "Read the worker's log for why the task does not start.",
                        .cause = "no task"};
    const auto idle = std::find_if(connector.units.begin() + 1, connector.units.end(),
                                   [](const ConnectUnit& unit) { return unit.state != "RUNNING"; });
    if (idle != connector.units.end()) {
        diagnosis.summary = view.subject() + ": " + idle->name + " is not running";
        diagnosis.evidence =
            QString("Kafka Connect reports %1 as %2. That can happen during a restart or a rebalance.")
                .arg(idle->name, idle->state);
        diagnosis.cause = idle->state.toLower();
        if (idle->state == "UNASSIGNED")
            diagnosis.nextStep = "Check that the Connect workers are up. Connect moves a missing worker's tasks "
                                 "only after scheduled.rebalance.max.delay.ms.";
    }
    // A task that waits for its database while it starts is not reported as running.
    if (const auto episode = view.log.atDatabase(); episode && view.now - episode->last < 1min) {
        const Advice advice = adviseOn(episode->trouble, connector, false);
        diagnosis.summary = view.subject() + " cannot start because " + advice.reason;
        diagnosis.evidence += logMention(episode->trouble);
        diagnosis.details = episode->trouble.quote;
        diagnosis.nextStep = advice.nextStep;
        diagnosis.cause = advice.cause;
    }
    return faultSince(view, Fault::Kind::NotRunning, diagnosis, view.haltedSince, view.doubtLimit());
}

/// Connect goes on saying RUNNING for the tasks of a worker that was killed.
MaybeFault workerLost(const ConnectorView& view) {
    const Duration limit = std::max(view.stallLimit(), flushAllowance(view.delivery));
    const Instant since = view.delivery.silentSince;
    if (!view.delivery.wentDarkWithWorker || view.now - since < limit)
        return std::nullopt;
    const QString worker = view.seen.connector.units.value(1).worker;
    const Diagnosis diagnosis{
        .severity = rule::notRunning.severity,
        .summary = view.subject() + " stopped delivering when its worker " + worker + " stopped answering",
        .evidence = "Kafka Connect still says RUNNING, but the committed offset has not moved for " +
                    roughly(view.now - since) +
                    ". Connect moves a lost worker's tasks only after scheduled.rebalance.max.delay.ms.",
        .nextStep = "Check the worker " + worker + ", and start it if it is down.",
        .cause = "worker"};
    return faultSince(view, Fault::Kind::NotRunning, diagnosis, since, limit);
}

/// A one-off check calls it a stall once it has lasted from one poll to the next.
Fault stallOf(const ConnectorView& view, const Trouble& trouble, const QString& evidence, Instant since,
              Duration limit) {
    constexpr Duration betweenChecks = 4s;
    const Advice advice = adviseOn(trouble, view.seen.connector, false);
    const Diagnosis diagnosis{.severity = rule::stalled.severity,
                              .summary = view.subject() + " is stalled: " + advice.reason,
                              .evidence = evidence + logMention(trouble),
                              .nextStep = advice.nextStep,
                              .cause = advice.cause,
                              .role = trouble.role(),
                              .server = refusingServer(trouble, view.seen.connector),
                              .details = trouble.quote};
    const Duration lasted = view.now - since;
    // Under a quota Kafka answers only every few seconds.
    const bool dueInCheck = view.rules.oneOff && trouble.kind != Trouble::Kind::Quota &&
                            (lasted >= betweenChecks || (lasted > 0ms && !trouble.quote.isEmpty()));
    return {.kind = Fault::Kind::Stalled,
            .diagnosis = diagnosis,
            .since = since,
            .limit = limit,
            .due = lasted >= limit || dueInCheck,
            .lostPosition = trouble.losesPosition()};
}

MaybeFault cutOff(const ConnectorView& view) {
    const auto since = view.delivery.cutOffSince;
    if (!since || view.seen.jmx == Sighting::Jmx::Unread)
        return std::nullopt;
    const QString lasted = roughly(view.now - *since);
    if (view.seen.jmx == Sighting::Jmx::NoTask) {
        Fault fault = stallOf(view, troubleOf(view.log.atKafka(), Trouble::Kind::Kafka),
                              "Kafka Connect says RUNNING, but for " + lasted +
                                  " its worker has not run the task. A worker that loses Kafka stops its tasks, "
                                  "but cannot update their status.",
                              *since, view.stallLimit());
        fault.diagnosis.summary =
            view.subject() + " is stalled: its worker has stopped the task, and may have lost Kafka";
        return fault;
    }
    // Without its settings, a connector that has never streamed may be one that only takes a snapshot.
    if (view.seen.metrics && !view.seen.settingsKnown && !view.delivery.everConnected)
        return std::nullopt;
    QString evidence = "Debezium has had no lasting connection to its database for " + lasted + '.';
    if (!view.seen.metrics)
        evidence += " The task is on the worker but has no JMX beans, so it may be retrying.";
    Fault fault = stallOf(view, troubleOf(view.log.atDatabase(), Trouble::Kind::Database), evidence, *since,
                          view.stallLimit());
    if (!view.log.atDatabase() && !view.seen.connector.slot.isEmpty())
        fault.diagnosis.nextStep =
            "Read the worker's log, which says whether the database refuses the connector or "
            "the replication slot " +
            view.seen.connector.slot + " is lost.";
    return fault;
}

Trouble troubleAtKafka(const ConnectorView& view) {
    Trouble trouble = troubleOf(view.log.atKafka(), Trouble::Kind::Kafka);
    if (view.kafkaSilent && trouble.kind != Trouble::Kind::Kafka)
        return {Trouble::Kind::Kafka};
    if (view.log.atKafka() || view.kafkaSilent)
        return trouble;
    if (view.delivery.throttled && view.delivery.kafkaAnswers.value_or(true))
        trouble.kind = Trouble::Kind::Quota;
    else if (view.delivery.kafkaAnswers.value_or(false))
        trouble.kind = Trouble::Kind::TopicUnwritable;
    return trouble;
}

MaybeFault recordsStuck(const ConnectorView& view) {
    const Delivery& delivery = view.delivery;
    // A busy connector has records on their way at most polls.
    const Duration harmless = view.rules.oneOff ? 0ms : std::min<Duration>(view.stallLimit() / 2, 30s);
    if (!delivery.stuckSince || view.now - *delivery.stuckSince <= harmless)
        return std::nullopt;
    QString evidence = QString("For %1 Kafka has acknowledged none of the %2 waiting in the worker.")
                           .arg(roughly(view.now - *delivery.stuckSince), counted(delivery.waiting, "record"));
    if (view.kafkaSilent)
        evidence += " Kafka does not answer Highwater either.";
    Fault fault = stallOf(view, troubleAtKafka(view), evidence, *delivery.stuckSince, view.stallLimit());
    // With no sign of Kafka Connect, it may be Debezium Server, which has many kinds of sink.
    if (view.connectUrl.isEmpty() && view.seen.connector.name.isEmpty() && !view.kafkaSilent &&
        !view.log.atKafka()) {
        fault.diagnosis.summary = view.subject() + " is stalled: its sink is not taking its records";
        fault.diagnosis.evidence =
            QString("For %1 none of the %2 in Debezium's queue has been passed on.")
                .arg(roughly(view.now - *delivery.stuckSince), counted(delivery.waiting, "record"));
        fault.diagnosis.nextStep = "Check that the system that it writes to is up, and that Debezium can reach it.";
    }
    const bool queueFull = view.seen.metrics && view.seen.metrics->queueUsed.value_or(0) >= 100;
    fault.due = fault.due || (view.rules.oneOff && view.kafkaSilent) ||
                (view.rules.oneOff && queueFull && view.seen.metrics->lagFrozen());
    return fault;
}

MaybeFault offsetStuck(const ConnectorView& view) {
    const auto since = view.delivery.uncommittedSince;
    const Duration twoCommits = 2 * std::min<Duration>(view.delivery.commitGap.value_or(60s), 15min) + 5s;
    const Duration limit = std::max(view.stallLimit(), twoCommits);
    if (!since || view.now - *since < limit)
        return std::nullopt;
    Trouble trouble = troubleAtKafka(view);
    if (trouble.quote.isEmpty() && view.delivery.silentSince > *since + limit / 2)
        trouble.kind = Trouble::Kind::TopicUnwritable;
    return stallOf(view, trouble,
                   "Debezium has read changes, but its committed offset has not moved for " +
                       roughly(view.now - *since) + '.',
                   *since, limit);
}

/// For a connector that JMX does not show.
MaybeFault loggedStall(const ConnectorView& view) {
    if (view.seen.jmx == Sighting::Jmx::Covered)
        return std::nullopt;
    const auto episode = view.log.atDatabase() ? view.log.atDatabase() : view.log.atKafka();
    if (!episode)
        return std::nullopt;
    const Trouble& trouble = episode->trouble;
    // A producer complains of one broker that is down in the same words as of all.
    if (trouble.kind == Trouble::Kind::Kafka && !view.kafkaSilent && !view.seen.offsetsFailed)
        return std::nullopt;
    const Instant since =
        trouble.atDatabase() ? episode->first : std::max(episode->first, view.delivery.silentSince);
    const Duration limit = std::max(view.stallLimit(), trouble.atDatabase() ? 0ms : flushAllowance(view.delivery));
    const bool lasted = episode->last - since >= limit;
    if (!lasted && (view.now - episode->last > 1min || episode->last - since < 5s))
        return std::nullopt;
    Fault fault =
        stallOf(view, trouble, "It has been retrying for " + roughly(episode->last - since) + '.', since, limit);
    fault.due = lasted || (view.rules.oneOff && trouble.atDatabase());
    return fault;
}

MaybeFault fallingBehind(const ConnectorView& view) {
    const Delivery& delivery = view.delivery;
    if (!delivery.behind || *delivery.behind < view.doubtLimit())
        return std::nullopt;
    Diagnosis diagnosis{.severity = rule::fallingBehind.severity,
                        .summary = view.subject() + " is " + roughly(*delivery.behind) + " behind"};
    const double queueUsed = view.seen.metrics ? view.seen.metrics->queueUsed.value_or(0) : 0;
    const bool fromDatabase = view.seen.metrics && view.seen.metrics->lag.value_or(0ms) >= *delivery.behind;
    if (delivery.throttled) {
        const Advice advice = adviseOn({Trouble::Kind::Quota}, view.seen.connector, false);
        diagnosis.evidence = sentence(advice.reason);
        diagnosis.nextStep = advice.nextStep;
        diagnosis.cause = advice.cause;
    } else if (!view.seen.metrics) {
        diagnosis.evidence = "This is the age of the changes in its committed offset.";
        diagnosis.nextStep =
            "Give the source its worker's jolokia_url, which shows whether Kafka or the database is slow.";
        diagnosis.cause = "lag";
    } else if (queueUsed >= 50 || !fromDatabase) {
        diagnosis.evidence =
            QString("Kafka accepts records more slowly than the connector reads them: %1 waiting in the worker.")
                .arg(counted(delivery.waiting, "record"));
        diagnosis.nextStep = "Check the Kafka brokers' load and the producer's quota.";
        diagnosis.cause = "kafka";
    } else {
        diagnosis.evidence = "Its queue has room, so the changes are already late when the connector reads them. A "
                             "difference between the database's clock and the worker's counts as lag too.";
        diagnosis.nextStep = "Check the database for a large transaction or a heavy load, and check its clock.";
        diagnosis.cause = "database";
    }
    if (delivery.catchesUpIn) {
        diagnosis.evidence += " It is catching up, and at this rate needs " + roughly(*delivery.catchesUpIn) + '.';
        diagnosis.nextStep = "Let it run. A restart would only make it read changes again.";
    }
    return faultSince(view, Fault::Kind::FallingBehind, diagnosis, view.now, 0ms);
}

} // namespace

std::optional<Fault> faultOf(const ConnectorView& view) {
    for (const auto check :
         {engineFailure, engineEnded, taskFailure, pausedOrStopped, tasksNotRunning, workerLost}) {
        if (auto fault = check(view))
            return fault;
    }
    if (view.seen.connector.isSink())
        return cutOff(view);
    // A stall that is not due yet must not hide one that is, nor a connector that is far behind.
    std::optional<Fault> early;
    for (const auto check : {cutOff, recordsStuck, offsetStuck, loggedStall, fallingBehind}) {
        auto fault = check(view);
        const bool onlyASymptom =
            fault && early && fault->kind == Fault::Kind::FallingBehind && view.delivery.cutOffSince;
        if (fault && fault->due && !onlyASymptom)
            return fault;
        if (!early)
            early = fault;
    }
    return early;
}

std::optional<Diagnosis> droppedRecords(const ConnectorView& view) {
    const DroppedRecords& dropped = view.dropped;
    if (dropped.bouts == 0 || !dropped.last)
        return std::nullopt;
    QString evidence = dropped.lastWasAnEvent
                           ? "Debezium is configured to skip an event that it cannot read or has no schema for. "
                             "One event can hold many rows. Highwater last saw the count rise at "
                           : "With errors.tolerance=all, Kafka Connect skips a record that it cannot convert or "
                             "send, and does not read it again. The last record was skipped at ";
    evidence += rfc3339(*dropped.last) + '.';
    if (!dropped.topic.isEmpty())
        evidence += " The worker's log names the topic " + dropped.topic + '.';
    const QString repair = view.seen.connector.isSink()
                               ? "stop the sink, set its offsets back to before the first error, resume it,"
                               : "snapshot the affected tables again";
    return Diagnosis{
        .severity = rule::droppedRecords.severity,
        .summary = view.subject() + (dropped.lastWasAnEvent ? " has dropped at least " : " has dropped ") +
                   counted(dropped.count.value_or(0), "record"),
        .evidence = evidence,
        .nextStep = "Find the errors in the worker's log and remove their cause, then " + repair +
                    " and dismiss this finding.",
        .cause = dropped.bouts == 1 ? "dropped records" : QString("dropped records, bout %1").arg(dropped.bouts),
        .dismissible = true,
        .losses = dropped.count.value_or(0)};
}

} // namespace hw::debezium
