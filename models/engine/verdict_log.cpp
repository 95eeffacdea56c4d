#include "models/engine/verdict_log.h"

#include "models/core/logging.h"

namespace hw {
namespace {

/// Empty if nothing that matters has changed.
QString changeBetween(const Finding* before, const Finding& now) {
    if (const auto outcome = now.outcome())
        return outcomeName(*outcome);
    if (!before)
        return "opened as " + healthName(now.diagnosis.severity);
    if (before->diagnosis.severity != now.diagnosis.severity)
        return "turned " + healthName(now.diagnosis.severity);
    if (before->settledCause != now.settledCause)
        return "has the cause " + now.settledCause;
    if (before->outOfSight != now.outOfSight)
        return now.outOfSight ? "cannot be checked" : "can be checked again";
    return {};
}

} // namespace

void logReadability(const SourceStatus& before, const Update& update) {
    if (before.lastPoll && before.readable == update.health && before.problem == update.problem)
        return;
    if (update.health == Health::Ok)
        qCInfo(lcSources).noquote() << before.source << "is read in full";
    else if (update.health == Health::Warning)
        qCInfo(lcSources).noquote() << before.source << "is read in part:" << update.problem;
    else
        qCInfo(lcSources).noquote() << before.source << "cannot be read:" << update.problem;
}

void logChanges(const Happenings& before, const QList<Finding>& findings) {
    if (!lcFindings().isInfoEnabled())
        return;
    for (const Finding& finding : findings) {
        const auto known = before.findings().constFind(finding.key());
        const QString change = changeBetween(known == before.findings().cend() ? nullptr : &*known, finding);
        if (change.isEmpty())
            continue;
        const QString where = finding.pipeline.isEmpty() ? finding.source : finding.source + '/' + finding.pipeline;
        qCInfo(lcFindings).noquote() << finding.rule << "on" << where << change + ':' << finding.diagnosis.summary;
    }
}

} // namespace hw
