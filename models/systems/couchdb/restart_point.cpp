#include "models/systems/couchdb/restart_point.h"

#include <QVersionNumber>

namespace hw::couchdb {
namespace {

bool holdsSession(const Checkpoint& checkpoint, qsizetype fromDepth, const QString& id) {
    return std::any_of(checkpoint.history.begin() + fromDepth, checkpoint.history.end(),
                       [&](const CheckpointSession& session) { return session.id == id; });
}

RestartPoint compareCheckpoints(const Checkpoint& source, const Checkpoint& target) {
    using enum RestartPoint::Rule;
    if (source.byPouchDb && target.byPouchDb) {
        if (source.pouchVersion != target.pouchVersion)
            return {.rule = PouchVersions};
        if (source.pouchVersion == 0)
            return source.last == target.last ? RestartPoint{.rule = SameSession, .resume = source.last}
                                              : RestartPoint{};
    }
    if (!source.sessionId.isEmpty() && source.sessionId == target.sessionId)
        return {.rule = SameSession, .resume = source.last, .commonSession = source.sessionId};

    for (qsizetype depth = 0; depth < std::min(source.history.size(), target.history.size()); ++depth) {
        if (const CheckpointSession& entry = source.history[depth]; holdsSession(target, depth, entry.id))
            return {.rule = SourceEntry, .resume = entry.recorded, .commonSession = entry.id};
        if (const CheckpointSession& entry = target.history[depth]; holdsSession(source, depth + 1, entry.id))
            return {.rule = TargetEntry, .resume = entry.recorded, .commonSession = entry.id};
    }
    return {};
}

RestartPoint::Verdict verdictOn(const RestartPoint& point) {
    using enum RestartPoint::Verdict;
    constexpr qint64 largeRescan = 5000;
    if (point.resume.isNow())
        return SkipsChanges;
    // Where distances cannot be measured, equal sessions with unequal tokens may be a skip, so they count as one.
    if (point.skipped ? *point.skipped > 0 : point.rule == RestartPoint::Rule::SameSession)
        return SkipsChanges;
    if (point.resume.isStart() && point.rule != RestartPoint::Rule::SameSession)
        return FullRescan;
    if (point.rescan == 0)
        return Clean;
    return point.rescan.value_or(largeRescan) < largeRescan ? MinorRescan : LargeRescan;
}

} // namespace

RestartPoint restartPoint(const Checkpoint& source, const Checkpoint& target,
                          const std::optional<SinceSeq>& since) {
    RestartPoint point = compareCheckpoints(source, target);
    if (since && (!since->onlyAsFallback || point.resume.isStart()))
        point = {.rule = RestartPoint::Rule::SinceSeq, .resume = since->sequence};
    point.rescan = distance(point.resume, source.last);
    point.skipped = distance(target.last, point.resume);
    point.verdict = verdictOn(point);
    return point;
}

QString verdictName(RestartPoint::Verdict verdict) {
    static const QStringList names{"clean", "minor_rescan", "large_rescan", "full_rescan", "skips_changes"};
    return names.value(static_cast<int>(verdict));
}

bool sinceSeqIsFallbackIn(const QString& serverVersion) {
    return QVersionNumber::fromString(serverVersion) >= QVersionNumber(3, 5, 2);
}

} // namespace hw::couchdb
