#include "models/board/flow_figures.h"

#include "models/flows/flow_words.h"

namespace hw {
namespace {

QString standingOf(const Flow& flow) {
    if (flow.afterLoss)
        return QStringLiteral("incomplete");
    if (flow.pace == Flow::Pace::Stopped)
        return QStringLiteral("stopped");
    if (flow.pace == Flow::Pace::Slow)
        return QStringLiteral("slow");
    // A flow that is in trouble and has no proved time is not called current.
    if (flow.pace == Flow::Pace::Unknown || (!flow.completeUpTo && flow.health != Health::Ok))
        return QStringLiteral("unknown");
    return QStringLiteral("current");
}

} // namespace

FlowFigure nextLoss(const QList<FlowRow>& rows, Instant now) {
    const Flow& soonest = std::ranges::min_element(rows, {}, [](const FlowRow& row) {
                              return row.flow.deadline ? row.flow.deadline->time : endOfTime;
                          })->flow;
    const auto lossy = std::ranges::find_if(rows, [](const FlowRow& row) { return row.flow.afterLoss; });
    if (soonest.deadline && (lossy == rows.end() || soonest.deadline->time - now < 24h))
        return {.value = timeLeftText(*soonest.deadline, now),
                .detail = soonest.deadline->what,
                .health = soonest.deadline->time - now <= 1h ? Health::Critical : Health::Warning,
                .flow = soonest.origin};
    if (lossy != rows.end())
        return {"Already missing", lossy->flow.origin.name + " lacks data", lossy->health(), lossy->flow.origin};
    const qsizetype unseen = std::ranges::count_if(
        rows, [](const FlowRow& row) { return row.flow.pace == Flow::Pace::Unknown || row.flow.partlyUnseen; });
    if (unseen > 0)
        return {"Not known", counted(unseen, "flow") + " cannot be checked", Health::Unknown};
    return {"None in sight", "No watched flow is heading for a limit"};
}

FlowFigure furthestBehind(const QList<FlowRow>& rows, Zone zone, Instant now) {
    const Flow& last = std::ranges::min_element(rows, {}, [](const FlowRow& row) {
                           return row.flow.behindSince().value_or(endOfTime);
                       })->flow;
    if (!last.behindSince()) {
        if (std::ranges::all_of(rows, [](const FlowRow& row) { return row.flow.mayBeCurrent; }))
            return {"All idle", "Nothing is known to be waiting"};
        return {"Not known", last.caveat, Health::Unknown, last.origin};
    }
    const auto stopped =
        std::ranges::find(rows, Flow::Pace::Stopped, [](const FlowRow& row) { return row.flow.pace; });
    if (last.pace == Flow::Pace::Current && stopped != rows.end() && !stopped->flow.behindSince())
        return {"Not known", stopped->flow.origin.name + (stopped->flow.afterLoss ? " lacks data" : " has stopped"),
                stopped->health(), stopped->flow.origin};
    const QString time = datedText(*last.behindSince(), zone, now);
    return {.value = behindText(last, now),
            .detail =
                last.origin.name +
                (last.behindSince() == last.completeUpTo ? " is complete up to " : " has had data waiting since ") +
                time,
            .health = last.pace == Flow::Pace::Current ? Health::Ok : last.health,
            .flow = last.origin};
}

FlowFigure allFlows(const QList<FlowRow>& rows) {
    QStringList words;
    for (const FlowRow& row : rows)
        words << standingOf(row.flow);
    QStringList parts;
    for (const char* word : {"stopped", "incomplete", "slow", "unknown"}) {
        if (const qsizetype count = words.count(QLatin1String(word)); count > 0)
            parts << grouped(count) + ' ' + word;
    }
    const qsizetype partly = std::ranges::count_if(rows, [](const FlowRow& row) { return row.flow.partlyChecked; });
    const QString checked = partly == 0
                                ? "No flow has a blind spot"
                                : counted(partly, "flow") + (partly == 1 ? " is" : " are") + " only partly checked";
    const QString current = grouped(words.count("current")) + " current";
    if (parts.isEmpty())
        return {current, checked};
    return {parts.join(", "), words.contains("current") ? current + ". " + checked : checked};
}

} // namespace hw
