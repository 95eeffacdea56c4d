#include "models/systems/postgres/detached_tables.h"

namespace hw::postgres {

DetachedTables::Database DetachedTables::after(const Database& before, const Catalogue& catalogue, Instant readAt) {
    // A table that is younger than this is being loaded, so as to be attached. A partition that took a write this
    // lately may have taken it after it was detached.
    constexpr Duration lately = 15min;
    const bool wasJustRead = std::chrono::abs(readAt - before.readAt) < lately;
    Database database{
        .readAt = readAt, .newestOid = catalogue.newestOid, .partitionWrites = catalogue.partitionWrites};
    for (const Catalogue::Detached& each : catalogue.detached) {
        const QString oid = QString::number(each.oid);
        Table last{.writes = each.writes};
        if (before.tables.contains(oid))
            last = before.tables[oid];
        else if (wasJustRead && each.oid > before.newestOid)
            last.writes = 0;
        else if (wasJustRead)
            last.writes = before.partitionWrites.value(each.oid, each.writes);
        // A lower count only means that the statistics were reset.
        database.tables.insert(oid,
                               {.writes = each.writes, .wasWritten = last.wasWritten || each.writes > last.writes});
    }
    return database;
}

void DetachedTables::follow(const Reading& reading) {
    // What is known of a database outlasts a slot that is dropped and made again.
    m_databases.removeIf([&](const auto& each) {
        return each.value().tables.isEmpty() && !reading.publications.contains(each.key());
    });
    for (auto read = reading.publications.cbegin(); read != reading.publications.cend(); ++read) {
        const Database before = m_databases.value(read.key());
        if (read->catalogue && read->readAt != before.readAt)
            m_databases.insert(read.key(), after(before, *read->catalogue, read->readAt));
    }
}

QStringList DetachedTables::unwritten(const QString& database, const Catalogue& catalogue) const {
    const QMap<QString, Table> tables = m_databases.value(database).tables;
    QStringList names;
    for (const Catalogue::Detached& each : catalogue.detached) {
        if (!tables.value(QString::number(each.oid)).wasWritten)
            names << each.name;
    }
    return names;
}

} // namespace hw::postgres
