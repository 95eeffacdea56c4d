#pragma once

#include "models/systems/debezium/operation.h"

#include <QHash>
#include <QSet>

namespace hw::debezium {

/// Builds one operation from its notifications, given in order.
///
/// SQL Server's connector runs a task for each of its databases. Each task sends its own STARTED and COMPLETED, and
/// nothing says which task sent them. So tasks are counted, and the operation is open until as many have ended.
class OperationBuilder {
public:
    OperationBuilder(const QString& key, const Notification& first);

    void add(const Notification& notification);
    /// Ends it, if it is open, because another has begun.
    void interrupt();

    /// Whether this STARTED or SKIPPED can come from another task than those that are running.
    bool mayBeAnotherTask(const Notification& notification) const;
    /// Whether this shows that a STARTED which was taken for another task's was the only task starting again.
    bool showsRestart(const Notification& notification) const;
    bool spansDatabases() const { return m_databases.size() > 1; }

    const Operation& operation() const { return m_operation; }
    /// The operation, with the progress of the tables that are being read.
    Operation withProgress() const;

private:
    qsizetype indexOf(const QString& name);
    bool ofSameTask(const QString& table, const QString& other) const;
    bool beginsAgain(const Notification& notification) const;
    void noteId(const Notification& notification);
    void noteList(const Notification& notification, const TableList& list);
    void noteLeftOutTables(const Notification& notification, const TableList& list);
    void noteDroppedTables(const Notification& notification, const TableList& list);
    void restartDatabaseOf(const QString& table);
    void takeTableNotification(const Notification& notification);
    void takeAbort(const Notification& notification, const TableList& list);
    void takeCompletion(const Notification& notification);
    void end(Operation::State state, const std::optional<Instant>& time);

    Operation m_operation;
    QHash<QString, qsizetype> m_tableIndex;
    /// Of the tables' names. It holds an empty one if a name has no database.
    QSet<QString> m_databases;
    /// The databases for which an IN_PROGRESS has listed the tables to read.
    QSet<QString> m_readingListed;
    /// The latest lists whose names are all among the tables, and the latest that said which tables are queued.
    QList<TableList> m_listed;
    TableList m_queue;
    QString m_lastId;
    Instant m_resumed;
    int m_starts = 0;
    int m_runningTasks = 0;
    int m_abortedTasks = 0;
};

} // namespace hw::debezium
