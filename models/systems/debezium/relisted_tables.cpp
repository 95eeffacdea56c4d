#include "models/systems/debezium/relisted_tables.h"

#include "models/systems/debezium/table_filters.h"

namespace hw::debezium {
namespace {

QSet<QString> listedAmong(const QStringList& tables, const ConnectStatus::Filters& lists) {
    const QStringList listed = withinLists(tables, lists);
    return {listed.begin(), listed.end()};
}

} // namespace

void RelistedTables::followEdit(const Sighting& sighting, const QStringList& topics) {
    // At the first poll after an edit, Connect may still give the state of the task that it is about to stop.
    constexpr qint64 pollsThatShowARun = 2;
    const QStringList tables =
        tablesWithTopics(sighting.connector, sighting.id, topics).values() + m_absences.keys();
    const QSet<QString> before = listedAmong(tables, *m_lists);
    const QSet<QString> after = listedAmong(tables, sighting.connector.filters);
    for (const QString& table : before - after)
        m_absences.insert(table, {});
    for (const QString& table : after - before) {
        if (const Absence absence = m_absences.take(table); absence.pollsWhileRunning >= pollsThatShowARun)
            m_putBack.insert(table, absence.lastSeen);
    }
}

void RelistedTables::follow(const Sighting& sighting, const QStringList& topics, Instant now) {
    const ConnectStatus& connector = sighting.connector;
    if (!sighting.listed)
        return;
    if (m_lists != connector.filters) {
        // Lists that cannot be read take no table off, and put none back.
        if (!canRead(connector.filters))
            return;
        if (m_lists)
            followEdit(sighting, topics);
        m_lists = connector.filters;
    }
    for (Absence& absence : m_absences) {
        absence.lastSeen = now;
        if (connector.tasksRun())
            ++absence.pollsWhileRunning;
    }
}

} // namespace hw::debezium
