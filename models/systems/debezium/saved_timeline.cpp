#include "models/systems/debezium/saved_timeline.h"

#include "models/systems/debezium/explanations.h"
#include "models/systems/debezium/text_scanner.h"
#include "models/systems/debezium/timeline.h"
#include "models/text/json.h"

namespace hw::debezium {

Result<SavedTimeline> SavedTimeline::read(const QString& path, const std::function<bool(double)>& progress) {
    const auto harvest = readNotificationFile(path, progress);
    if (!harvest)
        return fail(harvest.error());
    Timeline timeline;
    timeline.add(harvest->notifications, Instant());
    return SavedTimeline{timeline.operations(),
                         {{}, timeline.others(), harvest->unreadable, harvest->unreadableCount},
                         timeline.size(),
                         timeline.forgotSome()};
}

std::optional<TimeRange> SavedTimeline::span() const {
    std::optional<TimeRange> range;
    for (const Operation& operation : operations) {
        if (!operation.started)
            continue;
        if (range)
            range->to = std::max(range->to, operation.latest);
        else
            range = TimeRange{*operation.started, operation.latest};
    }
    return range;
}

Verdict SavedTimeline::asVerdict() const {
    Verdict verdict{"file"};
    for (const Operation& operation : operations)
        verdict.update.records << Record::of(operation.key, operation);
    verdict.update.records << Record::of(QString(), intake);
    return verdict;
}

QJsonObject SavedTimeline::toJson() const {
    QJsonArray list;
    for (const Operation& operation : operations)
        list << operation.toJson();
    QJsonArray unreadable;
    for (const Unreadable& record : intake.unreadable)
        unreadable << QJsonObject{{"line", record.line}, {"reason", record.reason}};
    return {{"operations", list},
            {"unreadable", unreadable},
            {"unreadable_count", intake.unreadableCount},
            {"oldest_left_out", forgotSome}};
}

QString SavedTimeline::toText(Zone zone) const {
    QStringList lines;
    for (const Operation& operation : operations) {
        const QString when = operation.started ? timeText(*operation.started, zone, "yyyy-MM-dd HH:mm:ss ") +
                                                     zoneName(zone, *operation.started)
                                               : "(no time)";
        const QString took = operation.started && operation.ended
                                 ? ", " + spelled(*operation.ended - *operation.started)
                                 : QString();
        lines << QString("%1  %2  %3: %4%5")
                     .arg(when, titleOf(operation), operation.incremental() ? "incremental" : "initial",
                          stateText(operation), took);
        for (const TableScan& table : operation.tables)
            lines << "    " + table.name.leftJustified(32) + ' ' + stateText(table, operation.latest) +
                         (table.rows ? ", " + counted(*table.rows, "row") : "");
    }
    lines << counted(notifications, "notification") + " in " + counted(operations.size(), "operation") +
                 (forgotSome ? "; older ones were left out." : ".");
    if (intake.unreadableCount > 0)
        lines << counted(intake.unreadableCount, "record") + " could not be read:";
    for (const Unreadable& record : intake.unreadable)
        lines << "    " + record.place + ": " + record.reason;
    return joinedLines(lines);
}

} // namespace hw::debezium
