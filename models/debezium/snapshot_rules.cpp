#include "models/debezium/snapshot_rules.h"

#include "models/core/wording.h"
#include "models/debezium/explanations.h"

namespace hw::debezium {
namespace {

QList<Command> commandsFor(const SnapshotView& view, const QStringList& tables) {
    return signalCommands(view.name, tables, view.topics, view.now);
}

bool copiedLater(const SnapshotView& view, const QString& name, const Operation& after) {
    return std::ranges::any_of(view.operations, [&](const Operation& later) {
        return later.first > after.first && std::ranges::any_of(later.tables, [&](const TableScan& table) {
                   return table.name == name && table.copied();
               });
    });
}

std::optional<Diagnosis> tableNotCopied(const SnapshotView& view, std::optional<Instant>& since) {
    QStringList names;
    Explanation first;
    for (const Operation& operation : view.operations) {
        for (const TableScan& table : operation.tables) {
            if ((!table.failed() && !operation.lacksResultFor(table)) || names.contains(table.name) ||
                copiedLater(view, table.name, operation))
                continue;
            if (names.isEmpty()) {
                first = explain(table, operation);
                since = table.ended;
            }
            names << table.name;
        }
    }
    if (names.isEmpty())
        return std::nullopt;
    const QString others = names.size() > 1 ? " Also not copied: " + names.mid(1, 10).join(", ") +
                                                  (names.size() > 11 ? " and more." : ".")
                                            : "";
    return Diagnosis{Health::Warning, "Connector " + view.name + ": " + first.headline, first.detail + others,
                     first.nextStep, commandsFor(view, names)};
}

std::optional<Diagnosis> endedEarly(const SnapshotView& view, Operation::State state,
                                    std::optional<Instant>& since) {
    for (auto operation = view.operations.crbegin(); operation != view.operations.crend(); ++operation) {
        if (operation->state != state)
            continue;
        QStringList lacking;
        for (const TableScan& table : operation->tables) {
            if (table.stage != TableScan::Stage::Scanned && !copiedLater(view, table.name, *operation))
                lacking << table.name;
        }
        // An initial snapshot that is run again covers everything; an incremental one only the tables that it
        // names.
        const bool redone = std::any_of(view.operations.crbegin(), operation, [&](const Operation& later) {
            return later.snapshot == operation->snapshot &&
                   (later.state == Operation::State::Completed ||
                    later.state == Operation::State::CompletedWithFailures);
        });
        if (operation->incremental() && !operation->tables.isEmpty() ? lacking.isEmpty() : redone)
            continue;
        const Explanation explanation = explain(*operation);
        since = operation->ended;
        return Diagnosis{Health::Warning, explanation.headline,
                         explanation.detail +
                             (lacking.isEmpty() ? "" : " Not copied since: " + lacking.mid(0, 10).join(", ") + '.'),
                         explanation.nextStep, commandsFor(view, lacking)};
    }
    return std::nullopt;
}

std::optional<Diagnosis> silent(const SnapshotView& view, std::optional<Instant>& since) {
    for (const Operation& operation : view.operations) {
        // An initial snapshot reports once per table, however large.
        const Duration limit = view.rules.stalledAfter.value_or(operation.incremental() ? 10min : 60min);
        const Instant active = std::max(operation.latest, view.rowsMoved.value_or(operation.latest));
        if (operation.state != Operation::State::Running || view.now - active < limit)
            continue;
        since = active;
        return Diagnosis{
            Health::Warning,
            QString("The snapshot of %1 has been silent for %2").arg(view.name, roughly(view.now - active)),
            "It has not ended, and has reported nothing since. " + explain(operation).detail,
            operation.incremental() ? "Check the task, and that changes to the signal table reach the connector."
                                    : "Check the task, and the database for a lock or a long query.",
            commandsFor(view, {})};
    }
    return std::nullopt;
}

std::optional<Diagnosis> signalIgnored(const SnapshotView& view, std::optional<Instant>& since) {
    // Only the newest of each type counts, so sending it again settles the matter.
    QSet<QString> types;
    for (auto signal = view.sentSignals.crbegin(); signal != view.sentSignals.crend(); ++signal) {
        const bool superseded = types.contains(signal->type) || (signal->type == "unreadable" && !types.isEmpty());
        types << signal->type;
        if (superseded || signal->outcome != Signal::Outcome::NotActedOn || view.now - signal->time > 24h)
            continue;
        since = signal->time;
        QString cause = "Nothing followed from it.";
        if (!signal->flaw.isEmpty())
            cause = sentence(signal->flaw);
        else if (signal->connector != view.name)
            cause = QString("Its key, \"%1\", is no connector's topic prefix.").arg(signal->connector);
        return Diagnosis{
            Health::Warning, QString("Signal %1 to %2 was never acted on").arg(signal->id, view.name),
            QString("The %1 signal was sent %2 ago. %3").arg(signal->type, roughly(view.now - signal->time), cause),
            "Check the key, the table names and that signal.enabled.channels includes kafka, then send it again.",
            commandsFor(view, signal->collections)};
    }
    return std::nullopt;
}

} // namespace

const Operation* SnapshotView::find(Operation::State state) const {
    const auto found = std::ranges::find(operations, state, &Operation::state);
    return found == operations.end() ? nullptr : &*found;
}

void addSnapshotGlance(const SnapshotView& view, Glance& glance) {
    const Operation* running = view.find(Operation::State::Running);
    if (!running || running->tables.isEmpty())
        return;
    glance.behind = QString("%1 of %2")
                        .arg(std::ranges::count_if(running->tables, &TableScan::pending))
                        .arg(counted(running->tables.size(), "table"));
    for (const TableScan& table : running->tables) {
        if (table.pending() && table.expectedEnd > view.now)
            glance.outlook = table.name.section('.', -1) + " done in " + roughly(*table.expectedEnd - view.now);
    }
}

void judgeSnapshots(const SnapshotView& view, Update& update) {
    const auto judge = [&](const char* rule, const auto& check) {
        std::optional<Instant> since;
        const auto found = check(since);
        update.judge(rule, view.name, Condition::Timing::AtOnce, found, since);
    };
    if (!view.notificationsCurrent)
        return;
    judge("connector.table_not_copied", [&](auto& since) { return tableNotCopied(view, since); });
    judge("connector.snapshot_aborted",
          [&](auto& since) { return endedEarly(view, Operation::State::Aborted, since); });
    judge("connector.snapshot_interrupted",
          [&](auto& since) { return endedEarly(view, Operation::State::Interrupted, since); });
    judge("connector.snapshot_silent", [&](auto& since) { return silent(view, since); });
    if (view.signalsRead)
        judge("connector.signal_ignored", [&](auto& since) { return signalIgnored(view, since); });
}

} // namespace hw::debezium
