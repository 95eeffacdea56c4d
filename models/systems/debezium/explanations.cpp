#include "models/systems/debezium/explanations.h"

#include "models/text/wording.h"

namespace hw::debezium {
namespace {

Explanation explainResult(const QString& table, const QString& status, bool incremental) {
    const QString stillCompletes =
        incremental ? "Debezium reports such a snapshot as COMPLETED all the same." : "That ends the snapshot.";
    const QString notCopied = table + " was not copied: ";
    if (status == "SUCCEEDED")
        return {table + " was copied", "Every row that it had was sent to its topic."};
    if (status == "EMPTY")
        return {table + " is empty", "There was nothing to copy. That is not a failure."};
    if (status == "NO_PRIMARY_KEY")
        return {notCopied + "it has no primary key", stillCompletes,
                "Copy it with a blocking snapshot, which pauses streaming."};
    if (status == "SQL_EXCEPTION")
        return {notCopied + "a query failed",
                stillCompletes + (incremental ? " Rows that it had read may be counted with the next table." : ""),
                "Find the exception in the worker's log, check the user's rights on the table, and signal again."};
    if (status == "UNKNOWN_SCHEMA")
        return {notCopied + "the connector does not know it", stillCompletes,
                "Check the name and table.include.list, then signal again."};
    if (status == "SKIPPED")
        return {notCopied + "the connector skipped it", stillCompletes,
                "Find the reason in the worker's log, then signal again."};
    if (status.isEmpty())
        return {table + " was scanned", "This version of Debezium does not report the result."};
    return {notCopied + "Debezium reports " + status,
            "Highwater does not know this result, so it does not count the table as copied.",
            "Read the worker's log around this time."};
}

} // namespace

CopyMethod copyMethodFor(const QList<TableScan>& tables, const Operation& operation) {
    if (std::ranges::count(tables, QStringLiteral("NO_PRIMARY_KEY"), &TableScan::status) > 0)
        return CopyMethod::WithoutKey;
    const bool failedToBlock = !operation.incremental() && operation.health() != Health::Ok;
    return failedToBlock ? CopyMethod::Blocking : CopyMethod::Incremental;
}

QString titleOf(const Operation& operation) {
    if (operation.ids.isEmpty())
        return operation.connector;
    return operation.connector + (operation.ids.size() == 1 ? "  ·  signal " : "  ·  signals ") +
           operation.ids.join(", ");
}

QString stateText(const Operation& operation) {
    const auto failures = std::ranges::count_if(operation.tables, &TableScan::failed);
    const QString failed = failures > 0 ? ", " + counted(failures, "table") + " failed" : QString();
    if (operation.state == Operation::State::Running)
        return "In progress" + failed;
    if (operation.state == Operation::State::Unconfirmed)
        return "Ended, with unreadable records";
    if (!operation.completed())
        return inWords(operation.stateName());
    const auto lacking = std::ranges::count_if(
        operation.tables, [&](const TableScan& table) { return operation.lacksResultFor(table); });
    return "Completed" + failed + (lacking > 0 ? ", no result for " + counted(lacking, "table") : QString());
}

QString stateText(const TableScan& table, Instant now) {
    if (table.leftOut)
        return "Left out";
    switch (table.stage) {
    case TableScan::Stage::Waiting: return "Waiting";
    case TableScan::Stage::Removed: return "Removed by a stop";
    case TableScan::Stage::Unfinished: return table.started ? "Not finished" : "No result";
    case TableScan::Stage::Scanned:
        return table.status.isEmpty() ? "Scanned" : inWords(table.status).replace("Sql", "SQL");
    case TableScan::Stage::Scanning: break;
    }
    if (!table.fractionDone)
        return "In progress";
    const QString done = QString("%1 %").arg(static_cast<int>(*table.fractionDone * 100));
    return table.expectedEnd && *table.expectedEnd > now ? done + ", " + roughly(*table.expectedEnd - now) + " left"
                                                         : done;
}

Explanation explain(const Operation& operation) {
    const auto copied = std::ranges::count_if(operation.tables, &TableScan::copied);
    const QString subject = QString("The %1 snapshot of %2 ")
                                .arg(operation.incremental() ? "incremental" : "initial", operation.connector);
    QStringList detail;
    if (!operation.tables.isEmpty())
        detail << QString("%1 of %2 copied.").arg(grouped(copied), counted(operation.tableCount(), "table"));
    if (!operation.startSeen)
        detail << "Its start was not read, so it may have begun earlier.";
    if (operation.partlyUnreadable)
        detail << "A record within it could not be read.";
    if (operation.ids.size() > 1)
        detail << "A later signal took over its id, so it is not clear which signal asked for which table.";

    const auto with = [&](const QString& predicate, const QString& more = {}, const QString& nextStep = {}) {
        return Explanation{subject + predicate, (detail.join(' ') + ' ' + more).trimmed(), nextStep};
    };
    switch (operation.state) {
    case Operation::State::Running: return with("is in progress");
    case Operation::State::Paused: return with("is paused", {}, "Send a resume-snapshot signal.");
    case Operation::State::Completed: return with("completed");
    case Operation::State::CompletedWithFailures:
        return with("completed without all of its tables", "Debezium reports COMPLETED even when a table fails.");
    case Operation::State::Unconfirmed:
        return with("ended, but may not have copied every table",
                    "Debezium reports COMPLETED even when a table fails.",
                    "Read the unreadable records, or the worker's log.");
    case Operation::State::Skipped:
        return with("was skipped", "The connector already had its offsets, or snapshot.mode asks for none.");
    case Operation::State::Aborted:
        return operation.incremental()
                   ? with("was aborted", "A stop signal ended it.",
                          "If the tables that it did not copy are still needed, signal them again.")
                   : with("was aborted", "A query failed, or the connector stopped.",
                          "Find the cause in the worker's log. A restart repeats an initial snapshot, but a "
                          "blocking snapshot needs a new signal.");
    case Operation::State::Interrupted: break;
    }
    return with("was interrupted",
                "A new snapshot began before this one had ended. That can happen after a restart.",
                "Check that a later snapshot covers its tables.");
}

Explanation explain(const TableScan& table, const Operation& operation) {
    if (table.leftOut)
        return {table.name + " is left out",
                "The snapshot lists this table but does not read it. That is normal for the signal table."};
    if (table.narrowed && table.copied())
        return {table.name + " was copied, perhaps in part", "Its signal had a filter, which leaves rows out, or a "
                                                             "surrogate key, which does so unless it is unique."};
    switch (table.stage) {
    case TableScan::Stage::Scanned: return explainResult(table.name, table.status, operation.incremental());
    case TableScan::Stage::Waiting: return {table.name + " is waiting", "The snapshot has not reached it yet."};
    case TableScan::Stage::Scanning:
        return {table.name + " is being copied", table.fractionDone
                                                     ? "Its progress is an estimate, from its chunks or its key."
                                                     : "Its notifications do not show how much has been copied."};
    case TableScan::Stage::Removed:
        return {table.name + " was removed by a stop signal",
                "It left the snapshot's list with no result, so it was not copied in full."};
    case TableScan::Stage::Unfinished: break;
    }
    if (operation.lacksResultFor(table))
        return {"No result was reported for " + table.name,
                "The snapshot completed, but this table's notification was lost or a stop removed it.",
                "Check the table's topic for its records, or signal it again."};
    return {"No result was reported for " + table.name,
            operation.completed() ? "It may have been copied before the first notification that was read."
                                  : "The snapshot ended before it was copied."};
}

Explanation explain(const Notification& notification) {
    static const QHash<QString, const char*> meanings{
        {"STARTED", "The snapshot began."},
        {"DATA_COLLECTIONS_RESOLVED", "The connector has worked out which tables the snapshot covers."},
        {"IN_PROGRESS", "A table is being read. An incremental snapshot reports this after each chunk, and an "
                        "initial snapshot reports it once."},
        {"TABLE_CHUNK_IN_PROGRESS", "One chunk of a table is being read, perhaps beside others."},
        {"TABLE_CHUNK_COMPLETED", "One chunk of a table has been read."},
        {"PAUSED", "A signal paused the snapshot."},
        {"RESUMED", "A signal resumed the snapshot."},
        {"COMPLETED", "The snapshot ended. This does not mean that every table was copied."},
        {"ABORTED", "The snapshot was stopped, or the tables named here were taken out of it."},
        {"SKIPPED", "No snapshot was needed."}};
    if (notification.type == "TABLE_SCAN_COMPLETED")
        return explainResult(notification.table(), notification.data.value("status"),
                             notification.snapshot() == Notification::Snapshot::Incremental);
    return {
        notification.type + " from " + notification.connector(),
        meanings.value(notification.type,
                       "Highwater does not know this type. It is shown, and does not change a snapshot's result.")};
}

} // namespace hw::debezium
