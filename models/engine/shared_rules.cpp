#include "models/engine/shared_rules.h"

#include "models/text/wording.h"

namespace hw::shared_rules {
namespace {

constexpr auto checkTheServer = "Check that the server is up, and that this machine can reach its address.";

constexpr auto betweenParts = ", ";

struct Blame {
    QString cause;
    QString nextStep;
};

/// A new slot or group does not know where the old one was.
QString howToBringBack(const PipelineSummary& pipeline) {
    const QList<Endpoint>& writes = pipeline.transit.writes;
    if (writes.isEmpty() || !writes.first().holdsAPlace())
        return QStringLiteral("If not, create it again.");
    if (writes.first().kind == Endpoint::Kind::Slot)
        return QStringLiteral("If not, have its client take a new snapshot. A new slot lacks what this one held.");
    return QStringLiteral("If not, start its consumers from the earliest offset. By default a new group starts "
                          "after what was waiting, and skips it.");
}

Blame blameFor(std::optional<Failure::Kind> failure) {
    if (!failure)
        return {{}, "Check the server, the network and the source's settings."};
    switch (*failure) {
    case Failure::Kind::Invalid: return {"settings", "Correct the source's settings."};
    case Failure::Kind::Refused: return {"login", "Check the source's user name and password."};
    case Failure::Kind::Forbidden: return {"rights", "Give the source's user the rights that the manual lists."};
    case Failure::Kind::NotFound: return {"address", "Check the source's address and its kind."};
    case Failure::Kind::BadReply: return {"server", "Read the server's log, and check any proxy in front of it."};
    case Failure::Kind::Waiting: return {"keychain", "Unlock this machine's keychain."};
    case Failure::Kind::Storage: return {"disk", "Check the disk that holds that file."};
    case Failure::Kind::Unreachable:
    case Failure::Kind::Stopped:
    case Failure::Kind::Rejected:
    case Failure::Kind::Damaged:
    case Failure::Kind::UnderWay: break;
    }
    return {"server", checkTheServer};
}

QString joined(QStringList sentences) {
    sentences.removeAll(QString());
    sentences.removeDuplicates();
    return sentences.join(' ');
}

/// Names the parts, says what they hide, and gives the first part's instruction.
Diagnosis diagnoseParts(const QList<UnreadPart>& parts, Health severity) {
    constexpr qsizetype mostInDetail = 5;
    QStringList ids;
    QStringList evidence;
    for (const UnreadPart& part : parts) {
        ids << part.id;
        if (ids.size() > mostInDetail)
            continue;
        if (ids.size() > 1)
            evidence << sentence(part.summary);
        evidence << sentence(part.cause) << sentence(part.hides);
    }
    if (parts.size() > mostInDetail)
        evidence << counted(parts.size() - mostInDetail, "more part") + " cannot be read.";
    ids.sort();
    ids.removeDuplicates();

    const UnreadPart& first = parts.first();
    QString summary = first.summary;
    if (parts.size() > 1)
        summary += ", and " + counted(parts.size() - 1, "more part") + " cannot be read";
    return {.severity = severity,
            .summary = summary,
            .evidence = joined(evidence),
            .nextStep = first.nextStep.isEmpty() ? QString(checkTheServer) : first.nextStep,
            .cause = ids.join(betweenParts)};
}

Diagnosis diagnoseUnreachable(const SourceStatus& status, qsizetype pipelines, const Update& update) {
    const Blame blame = blameFor(update.failure);
    Diagnosis diagnosis{.severity = unreachable.severity,
                        .evidence = sentence(update.problem),
                        .nextStep = blame.nextStep,
                        .cause = blame.cause};
    if (!update.unread.isEmpty()) {
        diagnosis = diagnoseParts(update.unread, unreachable.severity);
        diagnosis.evidence = joined({sentence(update.unread.first().summary), diagnosis.evidence});
    }
    diagnosis.summary = status.name() + " cannot be read";
    const bool silent = !update.unread.isEmpty() && !update.unread.first().server.isEmpty();
    if (silent || update.failure == Failure::Kind::Unreachable)
        diagnosis.role = Role::Outage;
    if (pipelines > 0)
        diagnosis.evidence += " Highwater cannot check " + counted(pipelines, "pipeline") + " on this source.";
    return diagnosis;
}

Diagnosis diagnosePartlyReadable(const SourceStatus& status, const Update& update) {
    if (!update.unread.isEmpty()) {
        Diagnosis diagnosis = diagnoseParts(update.unread, partlyReadable.severity);
        diagnosis.server = update.unread.first().server;
        if (std::ranges::all_of(update.unread,
                                [&](const UnreadPart& part) { return part.server == diagnosis.server; }))
            diagnosis.role = Role::Symptom;
        return diagnosis;
    }
    return {.severity = partlyReadable.severity,
            .summary = status.name() + " can be read only in part",
            .evidence = sentence(update.problem),
            .nextStep = blameFor(update.failure).nextStep};
}

} // namespace

void judgeSource(const SourceStatus& status, qsizetype pipelines, Update& update) {
    if (update.health == Health::Unknown) {
        update.judge(unreachable, {}, diagnoseUnreachable(status, pipelines, update));
        return;
    }
    update.judge(unreachable, {}, std::nullopt);
    if (update.health == Health::Ok)
        update.judge(partlyReadable, {}, std::nullopt);
    else
        update.judge(partlyReadable, {}, diagnosePartlyReadable(status, update));
}

bool namesPart(const Diagnosis& diagnosis, const UnreadPart& part) {
    return (betweenParts + diagnosis.cause + betweenParts).contains(betweenParts + part.id + betweenParts);
}

Diagnosis diagnoseGone(const PipelineSummary& pipeline, const SourceStatus& status) {
    return {.severity = gone.severity,
            .summary = QString("Pipeline %1 is gone from %2").arg(pipeline.name, status.name()),
            .evidence = "The server no longer lists it, and it was not seen to finish. Its data has stopped, "
                        "unless something else has taken over.",
            .nextStep = "If it was removed on purpose, dismiss this finding. " + howToBringBack(pipeline),
            .dismissible = true};
}

Diagnosis diagnoseUnexplained(const PipelineSummary& pipeline) {
    Diagnosis diagnosis{
        .severity = pipeline.health, .evidence = sentence(pipeline.note), .nextStep = pipeline.nextStep};
    if (pipeline.health == Health::Unknown) {
        diagnosis.summary = "Highwater cannot tell whether " + pipeline.name + " is working";
    } else {
        diagnosis.summary = QString("Pipeline %1 stays in the state “%2”")
                                .arg(pipeline.name, inWords(pipeline.stateName()).toLower());
        diagnosis.cause = pipeline.state;
        diagnosis.role = Role::Stop;
    }
    if (diagnosis.nextStep.isEmpty())
        diagnosis.nextStep = "Check on the server that new data arrives at the other end.";
    return diagnosis;
}

PipelineSummary lostFromSight(PipelineSummary pipeline, const QString& cause) {
    if (pipeline.state == goneState)
        return pipeline;
    pipeline.state = "unknown";
    pipeline.stateTitle.clear();
    pipeline.health = Health::Unknown;
    pipeline.note = cause;
    pipeline.evidence.clear();
    pipeline.nextStep.clear();
    pipeline.patience.reset();
    pipeline.outOfSight = true;
    pipeline.glance.headline = pipeline.glance.behind = pipeline.glance.outlook = {};
    pipeline.glance.deadline.reset();
    // How far it had got, and when data is lost, stay true while it cannot be seen.
    Transit& transit = pipeline.transit;
    transit.headline = transit.detail = {};
    transit.rate.reset();
    transit.holding = {};
    transit.mayBeCurrent = transit.failsItsReader = transit.blamesInput = false;
    transit.hold = Transit::Hold::Unseen;
    transit.caveat = "It cannot be read at present.";
    for (auto value = pipeline.values.begin(); value != pipeline.values.end(); ++value) {
        if (value.key() != "kind")
            *value = QJsonValue::Null;
    }
    return pipeline;
}

PipelineSummary vanished(PipelineSummary pipeline) {
    pipeline = lostFromSight(std::move(pipeline), "the server no longer lists it");
    pipeline.state = goneState;
    pipeline.health = Health::Warning;
    pipeline.glance.headline = "Gone";
    pipeline.blindSpots.clear();
    pipeline.transit.hold = Transit::Hold::Stopped;
    pipeline.transit.failsItsReader = true;
    pipeline.transit.deadline.reset();
    pipeline.transit.caveat = "The server no longer lists it.";
    return pipeline;
}

void requireEvidence(PipelineSummary& pipeline) {
    if (pipeline.health != Health::Ok || !pipeline.evidence.isEmpty() || !pipeline.blindSpots.isEmpty())
        return;
    pipeline.health = Health::Unknown;
    pipeline.note = "nothing shows that data moves, or that none is waiting";
}

} // namespace hw::shared_rules
