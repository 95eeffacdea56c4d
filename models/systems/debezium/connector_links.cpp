#include "models/systems/debezium/connector_links.h"

#include "models/systems/debezium/lost_slot_advice.h"
#include "models/systems/debezium/omissions.h"
#include "models/systems/debezium/publication.h"
#include "models/systems/debezium/rule_catalogue.h"
#include "models/systems/debezium/sink_links.h"
#include "models/systems/debezium/slot_jumps.h"
#include "models/text/wording.h"

namespace hw::debezium {
namespace {

void addEndpoints(const Sighting& seen, const QStringList& topics, const Endpoint& kafka, Transit& transit) {
    const ConnectStatus& connector = seen.connector;
    const auto onKafka = [&kafka](Endpoint::Kind kind, const QString& name) {
        return Endpoint{.kind = kind, .name = name, .identity = kafka.identity, .addresses = kafka.addresses};
    };
    if (connector.isSink()) {
        transit.reads << onKafka(Endpoint::Kind::Group, connector.group);
        for (const QString& topic : connector.sinkTopics)
            transit.reads << onKafka(Endpoint::Kind::Topic, topic);
        return;
    }
    if (!connector.slot.isEmpty() && !connector.database.isEmpty()) {
        const QString server = connector.database.contains(':') ? connector.database : connector.database + ":5432";
        transit.reads << Endpoint{.kind = Endpoint::Kind::Slot, .name = connector.slot, .addresses = {server}};
    }
    // Debezium Server's sink may be any system.
    if (connector.inEngine)
        return;
    const QString prefix = seen.id + '.';
    if (!seen.prefixUnknown)
        transit.writes << onKafka(Endpoint::Kind::Topic, prefix);
    // A transform may send its records to any topic.
    for (const QString& topic : topics) {
        const bool isOwn = topic == connector.notificationTopic || topic.startsWith("__");
        if (!isOwn && (seen.prefixUnknown || !topic.startsWith(prefix)))
            transit.writes << onKafka(Endpoint::Kind::Topic, topic);
    }
}

bool takesFirstCopy(const ConnectorView& view, const Assessment& assessment) {
    const Sighting& seen = view.seen;
    if (assessment.inPlaceOfStreaming)
        return true;
    const bool streams = seen.metrics && seen.metrics->connected.value_or(false);
    return seen.offsets && !streams && (seen.offsets->position.isEmpty() || seen.offsets->snapshotUnfinished);
}

QString caveatFor(const ConnectStatus& connector, bool hasTime) {
    const QString start = hasTime ? "No later change is known to have been delivered"
                                  : "Highwater has not yet seen it deliver a change with a timestamp";
    if (connector.slot.isEmpty())
        return start + ", and its database does not say whether a change is waiting.";
    return start + ". To tell whether a change is waiting, Highwater needs the worker's JMX, and the slot read "
                   "with pg_monitor.";
}

/// A slot rightly has no client while its connector is stopped, or its worker is away.
bool hasHadTimeToConnect(const FirstLook& look) {
    const Duration afterAnAbsence = std::min<Duration>(look.stallLimit, 1min);
    return look.now - look.runsSince >= look.stallLimit && look.now - look.backInSightAt >= afterAnAbsence;
}

std::optional<Diagnosis> cutOffFromSlot(const FirstLook& look, const PipelineSummary& summary,
                                        const PipelineSummary& slot) {
    const Holding& holding = *slot.transit.holding;
    const auto lasted = [&look](const std::optional<Instant>& since) {
        return look.now - since.value_or(look.now);
    };
    Diagnosis diagnosis{.severity = rule::stalled.severity, .cause = "database", .role = Role::InputFails};
    const QString subject = "Connector " + summary.name + " is stalled: ";
    if (slot.state == "lost") {
        const Advice advice = adviseOn({Trouble::Kind::SlotLost}, look.connector, false);
        diagnosis.summary = subject + advice.reason;
        diagnosis.evidence = "PostgreSQL has invalidated the slot, and it can never be read again.";
        diagnosis.nextStep = advice.nextStep;
        diagnosis.cause = advice.cause;
    } else if (look.phaseKnown && summary.state != "snapshotting" && !summary.transit.firstCopy &&
               !look.connector.snapshotOnly && lasted(holding.inactiveSince) >= look.stallLimit &&
               hasHadTimeToConnect(look) && summary.transit.passedUpTo < holding.inactiveSince) {
        diagnosis.summary = subject + "it is not reading its slot " + slot.name;
        diagnosis.evidence = QString(look.connector.inEngine ? "" : "Kafka Connect says RUNNING, but ") +
                             "PostgreSQL has had no client on the slot for " +
                             roughly(lasted(holding.inactiveSince)) + '.';
        diagnosis.nextStep = "Read the worker's log. If it shows no error, the connection hangs: restart the task.";
        if (look.connector.inEngine)
            diagnosis.nextStep = "Check that Debezium Server is running, and read its log.";
    } else if (look.awaitsChanges && lasted(holding.unsentSince) >= look.stallLimit) {
        diagnosis.summary = subject + "PostgreSQL sends it nothing";
        diagnosis.evidence = "It is connected and has nothing queued, but for " +
                             roughly(lasted(holding.unsentSince)) +
                             " PostgreSQL has sent no further WAL from the slot " + slot.name + '.';
        diagnosis.nextStep =
            "Look at the slot's walsender in pg_stat_activity. If it is not working through a large "
            "transaction, it hangs: end that process.";
    } else {
        return std::nullopt;
    }
    return diagnosis;
}

void takeSlotsProof(const FirstLook& look, const PipelineSummary& slot, PipelineSummary& summary) {
    Transit& transit = summary.transit;
    const Holding& holding = *slot.transit.holding;
    if (transit.passedUpTo)
        *transit.passedUpTo -= std::max(0ms, holding.clockAhead);
    // While it does not run, another client may be what moves the slot.
    if (!look.runs || transit.firstCopy)
        return;
    transit.passedUpTo = std::max(transit.passedUpTo, holding.confirmedUpTo);
    const auto received = look.clearedAt ? holding.received.positionAt(*look.clearedAt) : std::nullopt;
    if (!received) {
        if (look.clearedAt && holding.receiptIsSeen && !transit.caveat.isEmpty())
            transit.caveat = "It has not yet been seen to receive all of the WAL.";
        return;
    }
    transit.passedUpTo = std::max(transit.passedUpTo, std::optional(fromUnixMs(*received)));
    if (!holding.receiptIsSeen)
        return;
    transit.mayBeCurrent = false;
    summary.blindSpots.removeAll(idleOrHungSpot);
    summary.blindSpots.removeAll(idleOrHungForNowSpot);
    if (look.empty && summary.health == Health::Unknown && look.now - fromUnixMs(*received) < 30s) {
        summary.state = "quiet";
        summary.health = Health::Ok;
        summary.note = summary.evidence = "It has received all of the WAL, and has nothing queued or in flight.";
        summary.patience.reset();
        summary.nextStep.clear();
    }
}

/// False if what is known of the publication is too old to go by.
bool judgePublication(const FirstLook& look, const Holding& holding, PipelineSummary& summary, Update& update) {
    const Capturer capturer{.connector = look.connector, .prefix = summary.id, .topics = look.topics};
    const Unreceived unreceived = unreceivedBy(capturer, holding);
    summary.blindSpots << publicationSpots(capturer, holding, unreceived);
    // The gap is there under either name, whichever it is then made to capture.
    const QStringList tables = unreceived.all() + unreceived.droppedNames;
    Omissions& omissions = summary.transit.omissions;
    // Debezium may publish a table that was added to its list as it restarts, and that is read only later.
    constexpr Duration restartTakes = 15s;
    const bool mayBeStale = look.listsChanged && holding.publicationsReadAt < *look.listsChanged + restartTakes;
    const auto isNews = [&omissions](const QString& table) { return !omissions.value(table).goesOn; };
    if (mayBeStale && std::ranges::any_of(tables, isNews))
        return false;
    update.judge(rule::tableNotPublished, summary.id, unpublishedTables(capturer, unreceived));
    // No snapshot can copy a table that has been dropped. One that goes after it was published again may only have
    // been renamed, with its gap.
    if (const auto& existing = holding.tables.inLowerCase) {
        omissions.removeIf([&existing](const auto& each) {
            return each.key() != allTables && each.value().goesOn && !existing->contains(each.key().toLower());
        });
    }
    noteUnpublished(look, tables, holding.publicationsReadAt, omissions);
    return true;
}

void sharpenBySlot(const FirstLook& look, PipelineSummary& summary, const Neighbours& neighbours, Update& update) {
    const PipelineSummary& slot = *neighbours.holder;
    const auto leaveUnjudged = [&](const Rule& rule) {
        update.conditions << Condition{.rule = rule.idText(), .pipeline = summary.id};
    };
    if (slot.outOfSight) {
        leaveUnjudged(rule::tableNotPublished);
        if (look.runs && neighbours.last && neighbours.last->transit.blamesInput &&
            summary.transit.passedUpTo <= neighbours.last->transit.passedUpTo)
            leaveUnjudged(rule::stalled);
        return;
    }
    const Holding& holding = *slot.transit.holding;
    if (!holding.unpublished || !judgePublication(look, holding, summary, update))
        leaveUnjudged(rule::tableNotPublished);
    if (!holding.unpublished && !look.connector.publication.isEmpty()) {
        summary.blindSpots << "Its publication " + look.connector.publication +
                                  " has not been read, so a table that it leaves out is not noticed.";
        update.provisional = update.provisional || holding.publicationsAreAwaited;
    }

    takeSlotsProof(look, slot, summary);
    if (holding.receiptIsSeen)
        summary.blindSpots.removeAll(engineIdleOrHungSpot);
    const bool explainsStall = look.fault && look.fault->kind == Fault::Kind::Stalled && slot.state == "lost";
    const std::optional<Diagnosis> cutOff =
        look.runs || explainsStall ? cutOffFromSlot(look, summary, slot) : std::nullopt;
    if (!cutOff)
        return;
    update.judge(rule::stalled, summary.id, cutOff);
    summary.state = "stalled";
    summary.health = Health::Critical;
    summary.note = cutOff->evidence;
    summary.nextStep = cutOff->nextStep;
    summary.evidence.clear();
    summary.transit.mayBeCurrent = false;
    summary.transit.detail = "Gets nothing from PostgreSQL";
}

/// A pause is not waited out once its slot or its group has a countdown or a loss, which it is the cause of.
void hastenPause(const FirstLook& look, const PipelineSummary& holder, const QString& id, Update& update) {
    const Duration countdownBegins = look.connector.isSink() ? 24h : 6h;
    const bool pressing = holder.transit.deadline && holder.transit.deadline->time - look.now <= countdownBegins;
    if ((pressing || holder.transit.afterLoss) && look.fault && look.fault->kind == Fault::Kind::Paused &&
        !look.fault->due)
        update.judge(rule::paused, id, look.fault->diagnosis, look.fault->since);
}

} // namespace

Transit transitOf(const ConnectorView& view, const Assessment& assessment, const Completion& completion,
                  const QStringList& topics, const Endpoint& kafka) {
    const Sighting& seen = view.seen;
    Transit transit{.isStage = true, .rate = completion.rate};
    addEndpoints(seen, topics, kafka, transit);
    if (const auto& fault = assessment.fault) {
        transit.detail = capitalised(fault->diagnosis.summary.section(": ", 1));
        if (fault->kind == Fault::Kind::Paused || fault->kind == Fault::Kind::NotRunning)
            transit.hold = Transit::Hold::Stopped;
    }
    if (seen.connector.isSink()) {
        transit.caveat = "Its consumer group " + seen.connector.group + " is not watched.";
        return transit;
    }
    transit.firstCopy = takesFirstCopy(view, assessment);
    if (transit.firstCopy) {
        transit.caveat = "Nothing is complete until its snapshot has ended.";
        return transit;
    }
    transit.passedUpTo = completion.passedUpTo;
    const bool lags = view.delivery.behind.value_or(0ms) > 10s;
    transit.mayBeCurrent = !assessment.fault && !lags && completion.passedUpTo < view.now - 10s;
    if (transit.mayBeCurrent || !transit.passedUpTo)
        transit.caveat = caveatFor(seen.connector, transit.passedUpTo.has_value());
    if (assessment.fault && assessment.fault->kind == Fault::Kind::Stalled)
        transit.waitingSince = assessment.fault->since;
    return transit;
}

void sharpenConnector(const FirstLook& look, PipelineSummary& summary, const Neighbours& neighbours,
                      Update& update) {
    if (neighbours.holder)
        hastenPause(look, *neighbours.holder, summary.id, update);
    if (look.connector.isSink()) {
        sharpenSink(look, neighbours, summary);
        return;
    }
    if (neighbours.last)
        summary.transit.omissions = neighbours.last->transit.omissions;
    if (neighbours.holder) {
        sharpenBySlot(look, summary, neighbours, update);
    } else if (neighbours.last && neighbours.last->transit.afterLoss) {
        update.judge(rule::tableNotPublished, summary.id, std::nullopt);
        noteUnpublished(look, {}, look.now, summary.transit.omissions);
    }
    // What its slot once proved stays true when the connector stops.
    if (neighbours.last && !summary.transit.firstCopy && neighbours.last->transit.passedUpTo <= look.now)
        summary.transit.passedUpTo = std::max(summary.transit.passedUpTo, neighbours.last->transit.passedUpTo);
    judgeOmissions(look, neighbours, summary, update);
    judgeSlotJump(look, neighbours, summary, update);
    judgePossibleGaps(look, neighbours, summary, update);
    adviseWithoutSlot(look, neighbours, summary, update);
}

} // namespace hw::debezium
