#include "models/systems/couchdb/checkpoint_diff.h"

#include "models/text/json.h"

namespace hw::couchdb {
namespace {

QString about(const std::optional<qint64>& changes) {
    return changes ? "about " + counted(*changes, "change") : "an unknown number of changes";
}

QString whyNothingIsShared(const CheckpointPair& pair) {
    if (pair.neverCheckpointed())
        return "Neither end has a checkpoint: the job has not written one yet, or its id has changed.";
    if (pair.source.outcome == CheckpointEnd::Outcome::NoCheckpoint)
        return "The source has no checkpoint, so the two ends share no session.";
    if (pair.target.outcome == CheckpointEnd::Outcome::NoCheckpoint)
        return "The target has no checkpoint, so the two ends share no session. The target may have been "
               "recreated.";
    return "The two histories share no session.";
}

QString ruleText(const CheckpointPair& pair, const RestartPoint& point) {
    const QString resumes = QString("CouchDB resumes from session %1, the newest that both ends recorded.")
                                .arg(point.commonSession.left(8));
    switch (point.rule) {
    case RestartPoint::Rule::SameSession:
        return point.verdict == RestartPoint::Verdict::SkipsChanges
                   ? QString("Both ends name the same newest session, so CouchDB takes the source's sequence. But "
                             "the target has only reached %1, so it may have been restored.")
                         .arg(pair.target.checkpoint.last.text())
                   : "Both ends name the same newest session, so CouchDB takes the source's last sequence.";
    case RestartPoint::Rule::SourceEntry:
        if (point.commonSession != pair.source.checkpoint.sessionId)
            return "Each end has sessions that the other lacks. " + resumes;
        return "The target has newer sessions than the source, so the source may have been restored. " + resumes;
    case RestartPoint::Rule::TargetEntry:
        return "The target lacks the source's newest sessions, so the target may have been restored. " + resumes;
    case RestartPoint::Rule::SinceSeq:
        return pair.since && pair.since->onlyAsFallback
                   ? "The checkpoints give no restart point, so the job's since_seq applies."
                   : "The job's since_seq overrides the checkpoints at every start.";
    case RestartPoint::Rule::PouchVersions: return "PouchDB does not compare checkpoints of different versions.";
    case RestartPoint::Rule::NothingShared: break;
    }
    return whyNothingIsShared(pair);
}

QString adviceText(const CheckpointPair& pair, const RestartPoint& point) {
    if (point.verdict == RestartPoint::Verdict::Clean)
        return "The checkpoints need no repair.";
    if (point.rule == RestartPoint::Rule::SinceSeq)
        return "Remove since_seq from the job unless you still need it.";
    if (point.verdict != RestartPoint::Verdict::SkipsChanges)
        return QString("No repair is needed. ") + whatRescanDoes;
    const QString reset = "Reset the job; a plain restart would leave those documents missing.";
    return pair.settled ? reset
                        : "A running job looks like this for an instant at each checkpoint, so read both "
                          "checkpoints again. If they still differ, reset the job.";
}

QString sideAsText(const std::optional<CheckpointSession>& session, Zone zone) {
    if (!session)
        return QString("-").leftJustified(44);
    return QString("%1  %2 %3")
        .arg(
            session->id.left(8).leftJustified(8),
            (session->ended ? timeText(*session->ended, zone, "yyyy-MM-dd HH:mm:ss") : QString()).leftJustified(19),
            session->recorded.text().rightJustified(14));
}

} // namespace

QList<DiffRow> alignSessions(const CheckpointPair& pair) {
    const auto& source = pair.source.checkpoint.history;
    const auto& target = pair.target.checkpoint.history;
    const QStringList targetIds = pair.target.checkpoint.sessionIds();
    const QString deciding = pair.restart().value_or(RestartPoint{}).commonSession;

    QList<DiffRow> rows;
    qsizetype nextTarget = 0;
    for (const CheckpointSession& session : source) {
        const qsizetype match = targetIds.indexOf(session.id, nextTarget);
        for (; nextTarget < match; ++nextTarget)
            rows << DiffRow{std::nullopt, target[nextTarget]};
        rows << (match < 0 ? DiffRow{session} : DiffRow{session, target[nextTarget++], session.id == deciding});
    }
    for (; nextTarget < target.size(); ++nextTarget)
        rows << DiffRow{std::nullopt, target[nextTarget]};
    return rows;
}

DiffExplanation explain(const CheckpointPair& pair) {
    const auto point = pair.restart();
    if (!point) {
        const bool atSource = !pair.source.known();
        const CheckpointEnd& end = atSource ? pair.source : pair.target;
        return {Health::Unknown,
                QString("The restart point is not known (%1: %2)")
                    .arg(atSource ? "source" : "target", end.outcomeText()),
                sentence(end.cause)};
    }

    DiffExplanation explanation{Health::Warning, {}, ruleText(pair, *point), adviceText(pair, *point)};
    const QString resumes = "A restart resumes from " + point->resume.text();
    switch (point->verdict) {
    case RestartPoint::Verdict::Clean:
        explanation.health = Health::Ok;
        explanation.headline = resumes + " and re-reads nothing that was checkpointed";
        break;
    case RestartPoint::Verdict::SkipsChanges:
        explanation.health = Health::Critical;
        explanation.headline = resumes + " and skips " + about(point->skipped);
        break;
    case RestartPoint::Verdict::FullRescan:
        explanation.headline = "A restart begins at 0 and re-reads ";
        explanation.headline += point->rescan > 0 ? about(point->rescan) : "the whole database";
        break;
    default: explanation.headline = resumes + " and re-reads " + about(point->rescan);
    }
    return explanation;
}

QString diffAsText(const CheckpointPair& pair, Zone zone) {
    const DiffExplanation explanation = explain(pair);
    QStringList lines{sentence(explanation.headline), explanation.rule, explanation.advice};
    lines.removeAll(QString());
    lines << "";
    if (!pair.id.isEmpty())
        lines << "Checkpoint  _local/" + pair.id;
    for (const auto& [side, end] : {std::pair{"Source", &pair.source}, std::pair{"Target", &pair.target}}) {
        const QString revision = end->checkpoint.revision.isEmpty() ? "" : ", rev " + end->checkpoint.revision;
        lines << QString("%1      %2: %3%4").arg(side, end->label, end->outcomeText(), revision);
    }

    const QList<DiffRow> rows = alignSessions(pair);
    if (!rows.isEmpty()) {
        const QString head =
            QString("%1    %2 %3")
                .arg("%1", ("ENDED (" + zoneName(zone, pair.readAt) + ')').leftJustified(19), "  RECORDED SEQ");
        lines << "" << head.arg("SOURCE") + "  |  " + head.arg("TARGET");
    }
    for (const DiffRow& row : rows) {
        const QString marks = QString(row.differs() ? "  differs" : "") + (row.decides ? "  <- decides" : "");
        lines << (sideAsText(row.source, zone) + "  |  " + sideAsText(row.target, zone) + marks).trimmed();
    }
    return joinedLines(lines);
}

QJsonObject diffAsJson(const RestartPoint& point) {
    return {{"verdict", verdictName(point.verdict)},
            {"resume_seq", point.resume.token},
            {"common_session", point.commonSession.isEmpty() ? QJsonValue() : QJsonValue(point.commonSession)},
            {"rescan", orNull(point.rescan)},
            {"skipped", orNull(point.skipped)}};
}

} // namespace hw::couchdb
