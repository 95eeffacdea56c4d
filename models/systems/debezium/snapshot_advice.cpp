#include "models/systems/debezium/snapshot_advice.h"

#include "models/text/wording.h"

#include <QSet>

#include <algorithm>

namespace hw::debezium {
namespace {

constexpr qsizetype mostNamed = 3;

/// An instruction that ends in sending a signal, after whatever must come `first`.
SnapshotAdvice signalAdvice(const SnapshotView& view, QStringList first, const QString& send,
                            QList<Command> commands) {
    if (view.deafToKafka)
        first << "add kafka to the connector's signal.enabled.channels";
    const QString steps = first.isEmpty() ? send : first.join(" and ") + ", then " + send;
    return {sentence(steps), std::move(commands)};
}

SnapshotAdvice aboutSilence(const Operation& silent) {
    if (silent.incremental())
        return {"Check that the connector's task is running, and that changes to its signal table reach it."};
    return {"Check that the connector's task is running, and look in the database for a lock or a long query."};
}

SnapshotAdvice aboutPause(const SnapshotView& view) {
    return signalAdvice(view, {}, "resume the incremental snapshot, since nothing else happens while it is paused",
                        {controlCommand(view.name, "resume-snapshot", view.topics)});
}

SnapshotAdvice aboutIgnoredSignal(const SnapshotView& view, const Signal& signal) {
    QStringList first;
    if (signal.needsTaskRestart)
        first << "restart the connector's task";
    else if (signal.flaw.isEmpty() && signal.connector == view.name && !view.deafToKafka)
        first << "look in the worker's log for why the connector did not act on the signal";
    if (signal.type == "unreadable")
        return {"Send the signal again as JSON, or dismiss this finding if it is no longer needed."};
    const QString send = signal.connector == view.name ? QString("send the signal again")
                                                       : "send the signal again, with the key " + view.name +
                                                             " if it was meant for this connector";
    if (signal.type != "execute-snapshot") {
        // The command stops every table, which is more than a stop of chosen ones asked for.
        if (!signal.collections.isEmpty())
            return signalAdvice(view, first, send, {});
        return signalAdvice(view, first, send, {controlCommand(view.name, signal.type, view.topics)});
    }
    if (signal.narrowed)
        return signalAdvice(view, first, send, {});
    const CopyMethod method = signal.blocking ? CopyMethod::Blocking : CopyMethod::Incremental;
    return signalAdvice(view, first, send, copyCommands(view.name, signal.collections, method, view.topics));
}

/// The shortfalls, less the tables that a running snapshot has yet to reach.
QList<Shortfall> notBeingCopied(const SnapshotView& view) {
    QSet<QString> queued;
    bool initialRunning = false;
    for (const Operation& operation : view.operations) {
        if (!operation.open())
            continue;
        // It has not said yet which tables it will read, and no signal is read before it ends.
        if (!operation.incremental() && operation.tables.isEmpty())
            return {};
        initialRunning = initialRunning || !operation.incremental();
        for (const TableScan& table : operation.tables) {
            if (table.pending())
                queued << table.name;
        }
    }
    QList<Shortfall> left;
    for (Shortfall shortfall : view.shortfalls) {
        const qsizetype beingCopied =
            shortfall.tables.removeIf([&](const QString& each) { return queued.contains(each); });
        const bool covered = shortfall.tables.isEmpty() && (beingCopied > 0 || initialRunning);
        if (!covered)
            left << shortfall;
    }
    return left;
}

/// What has to be put right before another snapshot can do better.
QStringList remedyFor(const Shortfall& shortfall) {
    if (shortfall.status == "UNKNOWN_SCHEMA")
        return {"check the table's name and the connector's table.include.list"};
    const bool failed = !shortfall.status.isEmpty() && shortfall.status != "NO_PRIMARY_KEY";
    if (failed || (!shortfall.incremental && shortfall.kind == Shortfall::Kind::Aborted))
        return {"remove the cause that the worker's log gives"};
    return {};
}

CopyMethod methodFor(const Shortfall& shortfall) {
    if (shortfall.status == "NO_PRIMARY_KEY")
        return CopyMethod::WithoutKey;
    return shortfall.incremental ? CopyMethod::Incremental : CopyMethod::Blocking;
}

/// Tables that need different treatment are dealt with in turn, beginning with the newest shortfall's kind.
SnapshotAdvice aboutShortfalls(const SnapshotView& view) {
    const QList<Shortfall> shortfalls = notBeingCopied(view);
    if (shortfalls.isEmpty())
        return {"Wait for the snapshot that is running. If it copies the missing tables, this finding ends."};

    QSet<QString> keyless;
    for (const Shortfall& shortfall : shortfalls) {
        if (methodFor(shortfall) == CopyMethod::WithoutKey)
            keyless << shortfall.tables.value(0);
    }
    const Shortfall& newest = shortfalls.last();
    const bool allKeyless =
        !newest.tables.isEmpty() &&
        std::ranges::all_of(newest.tables, [&](const QString& table) { return keyless.contains(table); });
    const CopyMethod method = allKeyless ? CopyMethod::WithoutKey : methodFor(newest);
    QStringList tables;
    QStringList patterns;
    QStringList first;
    for (const Shortfall& shortfall : shortfalls) {
        if (methodFor(shortfall) != method)
            continue;
        std::ranges::copy_if(shortfall.tables, std::back_inserter(tables), [&](const QString& table) {
            return method != CopyMethod::Incremental || !keyless.contains(table);
        });
        patterns << shortfall.patterns;
        first << remedyFor(shortfall);
    }
    tables.removeDuplicates();
    first.removeDuplicates();

    if (newest.retriedAtRestart && !view.tasksRunning)
        return {
            "Remove the cause that the worker's log gives. If the connector's task has stopped, restart it, which "
            "takes the snapshot again. If the task is streaming, send the signal for a blocking snapshot.",
            copyCommands(view.name, patternsFor(tables, view.topics) + patterns, method, view.topics)};
    const QStringList named = tables + patterns;
    const QString what =
        named.isEmpty() ? QString("the tables that the snapshot was for") : someOf(named, mostNamed);
    const QString how = method == CopyMethod::Incremental ? " with an incremental snapshot"
                                                          : " with a blocking snapshot, which pauses streaming";
    QList<Command> commands =
        copyCommands(view.name, patternsFor(tables, view.topics) + patterns, method, view.topics);
    if (tables.size() == 1)
        commands << countCommand(view.name, tables.first(), view.topics);
    SnapshotAdvice advice = signalAdvice(view, first, "copy " + what + how, commands);
    // Only a blocking snapshot reads the schema of a table that was made while the connector ran.
    if (newest.status == "UNKNOWN_SCHEMA" && method == CopyMethod::Incremental)
        advice.nextStep += " If the name and the list were right, take a blocking one, which pauses streaming.";
    if (newest.mayBeMadeUp)
        advice.nextStep.prepend(
            "A later snapshot had a filter or a surrogate key, so it may have left rows out. If it "
            "copied all that are needed, dismiss this finding. Otherwise: ");
    else if (!newest.open)
        advice.nextStep += " If the rows are not needed, dismiss this finding.";
    return advice;
}

} // namespace

QString someOf(const QStringList& names, qsizetype most) {
    const QString listed = names.mid(0, most).join(", ");
    return names.size() > most ? listed + " and " + grouped(names.size() - most) + " more" : listed;
}

SnapshotAdvice adviseOnSnapshots(const SnapshotView& view, const Operation* silent, const Signal* ignored) {
    if (silent)
        return aboutSilence(*silent);
    const bool ignoredResume = ignored && ignored->type == "resume-snapshot";
    if (view.find(Operation::State::Paused) && !ignoredResume)
        return aboutPause(view);
    if (ignored)
        return aboutIgnoredSignal(view, *ignored);
    return aboutShortfalls(view);
}

} // namespace hw::debezium
