#include "models/systems/debezium/operation_builder.h"

#include "models/systems/debezium/table_progress.h"

#include <QUuid>

#include <algorithm>

namespace hw::debezium {
namespace {

using Stage = TableScan::Stage;
using RunState = Operation::State;

/// An operation is stored and compared often, so its notifications keep only the short form of a long list.
Notification withoutLongList(Notification notification) {
    notification.longList = {};
    return notification;
}

} // namespace

OperationBuilder::OperationBuilder(const QString& key, const Notification& first)
    : m_operation{.key = key,
                  .connector = first.connector(),
                  .snapshot = first.snapshot(),
                  .startSeen = first.beginsRun(),
                  .started = first.time,
                  .first = first.order,
                  .latest = first.order},
      m_resumed(first.order) {}

bool OperationBuilder::mayBeAnotherTask(const Notification& notification) const {
    constexpr int mostTasks = 64;
    if (!m_operation.open() || m_databases.contains(QString()) || m_runningTasks >= mostTasks)
        return false;
    if (m_operation.incremental()) {
        const TableList list = notification.tableList();
        const auto inAnotherDatabase = [this](const QString& name) {
            return !databaseOf(name).isEmpty() && !m_databases.contains(databaseOf(name));
        };
        return !list.isEmpty() && std::all_of(list.begin(), list.end(), inAnotherDatabase);
    }
    if (notification.type == "SKIPPED")
        return !m_databases.isEmpty() && (m_starts > 1 || notification.order - m_operation.first < 1min);
    return notification.order - m_operation.latest < 1min ||
           std::ranges::any_of(m_operation.tables, &TableScan::pending);
}

bool OperationBuilder::beginsAgain(const Notification& notification) const {
    // An initial snapshot says IN_PROGRESS once for each table, though a chunk of that table may report first.
    const auto index = m_tableIndex.constFind(notification.table());
    if (m_starts < 2 || m_operation.incremental() || notification.type != "IN_PROGRESS" ||
        index == m_tableIndex.cend())
        return false;
    const TableScan& table = m_operation.tables.at(*index);
    return table.stage != Stage::Waiting &&
           std::ranges::count(table.notifications, notification.type, &Notification::type) > 0;
}

bool OperationBuilder::showsRestart(const Notification& notification) const {
    if (m_starts < 2 || spansDatabases())
        return false;
    const QString table = notification.table();
    return (!table.isEmpty() && databaseOf(table).isEmpty()) || beginsAgain(notification);
}

bool OperationBuilder::ofSameTask(const QString& table, const QString& other) const {
    return m_starts < 2 || databaseOf(table) == databaseOf(other);
}

qsizetype OperationBuilder::indexOf(const QString& name) {
    if (const auto known = m_tableIndex.constFind(name); known != m_tableIndex.cend())
        return *known;
    QList<TableScan>& tables = m_operation.tables;
    // 2.5.0 leaves the schema out of scanned_collection.
    if (!name.contains('.') && !m_tableIndex.isEmpty() && tables.constFirst().name.contains('.')) {
        const QString ending = '.' + name;
        const auto found = std::ranges::find_if(std::as_const(tables), [&](const TableScan& table) {
            return table.pending() && table.name.endsWith(ending);
        });
        if (found != tables.cend())
            return found - tables.cbegin();
    }
    m_tableIndex.insert(name, tables.size());
    m_databases << databaseOf(name);
    tables << TableScan{name};
    return tables.size() - 1;
}

void OperationBuilder::noteId(const Notification& notification) {
    // Without a signal's id Debezium makes up a UUID each time. One that repeats is a signal's.
    const bool repeats = m_lastId == notification.id;
    m_lastId = notification.id;
    if (m_operation.incremental() && !notification.id.isEmpty() &&
        (repeats || QUuid::fromString(notification.id).isNull()) && !m_operation.ids.contains(notification.id))
        m_operation.ids << notification.id;
}

void OperationBuilder::noteList(const Notification& notification, const TableList& list) {
    constexpr qsizetype mostListed = 16;
    if (list.isEmpty())
        return;
    if (std::ranges::none_of(std::as_const(m_listed), [&](const TableList& each) { return each.endsWith(list); })) {
        // An initial snapshot's IN_PROGRESS lists the tables that it will read. Other lists add the signal table.
        const bool afterWhatIsRead = !m_operation.incremental() && notification.type == "TABLE_SCAN_COMPLETED" &&
                                     m_readingListed.contains(databaseOf(notification.table()));
        for (const QString& name : list) {
            const bool known = m_tableIndex.contains(name);
            const qsizetype index = indexOf(name);
            if (!known && afterWhatIsRead)
                m_operation.tables[index].leftOut = true;
        }
        m_listed.prepend(list);
        m_listed.resize(std::min(m_listed.size(), mostListed));
        if (m_operation.incremental())
            m_queue = {};
    }
    if (m_operation.incremental() && !notification.table().isEmpty())
        noteDroppedTables(notification, list);
    else if (notification.type == "IN_PROGRESS")
        noteLeftOutTables(notification, list);
}

void OperationBuilder::noteLeftOutTables(const Notification& notification, const TableList& list) {
    if (m_queue.endsWith(list))
        return;
    m_queue = list;
    m_readingListed << databaseOf(notification.table());
    const QSet<QString> toRead(list.begin(), list.end());
    for (TableScan& table : m_operation.tables) {
        if (table.stage == Stage::Waiting && ofSameTask(table.name, notification.table()))
            table.leftOut = !toRead.contains(table.name);
    }
}

/// From 3.7 a partial stop sends nothing: its tables just drop out of the list, unscanned.
void OperationBuilder::noteDroppedTables(const Notification& notification, const TableList& list) {
    QStringList dropped;
    if (m_queue.endsWith(list)) {
        dropped = QStringList(m_queue.begin(), list.begin());
    } else {
        const QSet<QString> listed(list.begin(), list.end());
        for (const TableScan& table : std::as_const(m_operation.tables)) {
            if (table.pending() && !listed.contains(table.name) && ofSameTask(table.name, notification.table()))
                dropped << table.name;
        }
    }
    m_queue = list;
    const qsizetype current = indexOf(notification.table());
    for (const QString& name : std::as_const(dropped)) {
        const qsizetype index = indexOf(name);
        TableScan& table = m_operation.tables[index];
        if (index == current || !table.pending())
            continue;
        // One that should have come earlier and never reported may instead have had its notifications lost.
        const bool stopped = index > current || (table.stage == Stage::Scanning && !notification.afterGap);
        table.ended = table.started ? notification.time : std::nullopt;
        table.stage = stopped ? Stage::Removed : Stage::Unfinished;
    }
}

/// One task of several has started again, so its STARTED was no further task, and it reads all its tables anew.
void OperationBuilder::restartDatabaseOf(const QString& table) {
    if (m_abortedTasks > 0)
        --m_abortedTasks;
    else
        m_runningTasks = std::max(1, m_runningTasks - 1);
    for (TableScan& each : m_operation.tables) {
        if (ofSameTask(each.name, table))
            each = {.name = each.name, .notifications = each.notifications, .leftOut = each.leftOut};
    }
}

void OperationBuilder::takeTableNotification(const Notification& notification) {
    const qsizetype index = indexOf(notification.table());
    TableScan& table = m_operation.tables[index];
    const bool incremental = m_operation.incremental();
    const bool scanned = notification.type == "TABLE_SCAN_COMPLETED";
    // A later signal can queue a table again. An initial snapshot's chunks, though, can finish after their table.
    if (!scanned && !table.pending() && incremental && m_operation.open() && notification.order > table.ended)
        table = {.name = table.name, .notifications = table.notifications};
    table.leftOut = false;
    if (table.stage == Stage::Waiting) {
        table.stage = Stage::Scanning;
        table.started = notification.time;
        // An incremental snapshot first reports a table when it is already under way.
        if (notification.time && incremental)
            table.started = std::max(m_operation.latest, *notification.time - 1min);
    }
    const QString status = notification.data.value("status");
    const bool chunkFailed =
        notification.type == "TABLE_CHUNK_COMPLETED" && !status.isEmpty() && status != "SUCCEEDED";
    if (scanned || chunkFailed) {
        if (!table.failed() || incremental)
            table.status = status;
        table.stage = Stage::Scanned;
    }
    if (scanned)
        table.rows = notification.number("total_rows_scanned");
    if (table.stage == Stage::Scanned)
        table.ended = notification.time;
    table.notifications << withoutLongList(notification);
}

void OperationBuilder::end(RunState state, const std::optional<Instant>& time) {
    if (state == RunState::Completed && std::ranges::any_of(std::as_const(m_operation.tables), &TableScan::failed))
        state = RunState::CompletedWithFailures;
    else if (state == RunState::Completed && m_operation.partlyUnreadable)
        state = RunState::Unconfirmed;
    m_operation.state = state;
    m_operation.ended = time;
    // An initial snapshot that completes has read every table that it meant to.
    const bool readAll = m_operation.completed() && !m_operation.incremental() && m_operation.startSeen &&
                         !m_operation.partlyUnreadable;
    for (TableScan& table : m_operation.tables) {
        table.notifications.squeeze();
        if (table.stage == Stage::Scanning)
            table.ended = time;
        if (table.stage == Stage::Waiting && readAll)
            table.leftOut = true;
        if (table.stage == Stage::Waiting || table.stage == Stage::Scanning)
            table.stage = Stage::Unfinished;
    }
}

void OperationBuilder::interrupt() {
    if (m_operation.open())
        end(RunState::Interrupted, m_operation.started ? std::optional(m_operation.latest) : std::nullopt);
}

/// A stop names the tables that it removed. The run goes on if it has others.
void OperationBuilder::takeAbort(const Notification& notification, const TableList& list) {
    if (!m_operation.incremental()) {
        ++m_abortedTasks;
        if (--m_runningTasks <= 0)
            end(RunState::Aborted, notification.time);
        return;
    }
    for (const QString& name : list) {
        const qsizetype index = indexOf(name);
        if (TableScan& table = m_operation.tables[index]; table.stage != Stage::Scanned) {
            table.ended = table.started ? notification.time : std::nullopt;
            table.stage = Stage::Removed;
        }
    }
    if (list.isEmpty() || std::ranges::none_of(std::as_const(m_operation.tables), &TableScan::pending))
        end(RunState::Aborted, notification.time);
}

void OperationBuilder::takeCompletion(const Notification& notification) {
    const QList<TableScan>& tables = m_operation.tables;
    // An incremental snapshot lists its tables at once, so that one with none left has no task left either.
    const bool workLeft = !m_operation.incremental() || std::ranges::any_of(tables, &TableScan::pending);
    if (--m_runningTasks > 0 && m_operation.open() && workLeft)
        return;
    const bool anyScanned = std::ranges::count(tables, Stage::Scanned, &TableScan::stage) > 0;
    const bool completed = m_abortedTasks == 0 && (m_operation.open() || anyScanned);
    end(completed ? RunState::Completed : RunState::Aborted, notification.time);
}

void OperationBuilder::add(const Notification& notification) {
    const QString& type = notification.type;
    const TableList list = notification.tableList();
    const bool first = m_starts == 0;
    if (first || type == "STARTED") {
        ++m_starts;
        ++m_runningTasks;
    }
    if (notification.afterGap && !(first && notification.beginsRun()))
        m_operation.partlyUnreadable = true;
    noteId(notification);
    if (beginsAgain(notification) && m_operation.open())
        restartDatabaseOf(notification.table());
    if (type != "ABORTED" && m_operation.open())
        noteList(notification, list);
    if (notification.table().isEmpty())
        m_operation.notifications << withoutLongList(notification);
    else
        takeTableNotification(notification);

    if (type == "ABORTED") {
        takeAbort(notification, list);
    } else if (type == "COMPLETED") {
        takeCompletion(notification);
    } else if (type == "SKIPPED" && m_operation.tables.isEmpty()) {
        end(RunState::Skipped, notification.time);
    } else if (type == "PAUSED" && m_operation.open()) {
        m_operation.state = RunState::Paused;
    } else if (m_operation.state == RunState::Paused &&
               (type == "RESUMED" || notification.order - m_operation.latest > 5s)) {
        // A restart forgets the pause and sends no RESUMED; the chunk in flight at a pause proves nothing.
        m_operation.state = RunState::Running;
        m_resumed = notification.order;
    }
    m_operation.latest = notification.order;
}

Operation OperationBuilder::withProgress() const {
    Operation operation = m_operation;
    if (!operation.open())
        return operation;
    for (TableScan& table : operation.tables) {
        estimateProgress(table, m_resumed);
        if (operation.state == RunState::Paused)
            table.expectedEnd.reset();
    }
    return operation;
}

} // namespace hw::debezium
