#include "models/systems/postgres/attached_tables.h"

namespace hw::postgres {
namespace {

QStringList publicationsLacking(const QString& table, const QMap<QString, Unpublished>& publications) {
    QStringList names = publications.keys();
    names.removeIf([&](const QString& name) { return !publications[name].tables.contains(table); });
    return names;
}

} // namespace

AttachedTables::Table AttachedTables::after(Table table, const Catalogue::Filled& now) {
    if (table.last.rootOid != 0)
        table.unchangedFrom = table.last.rootOid;
    else if (now.writes > table.last.writes)
        table.unchangedFrom = 0;
    table.last = now;
    return table;
}

bool AttachedTables::bringsNewRows(const Table& table, const Catalogue::Filled& now) {
    if (now.rootOid == 0 || now.rootOid == table.last.rootOid || now.rootOid == table.unchangedFrom)
        return false;
    // A table is often partitioned by making it the first partition of a new one, which takes over its name.
    return now.rootName != table.firstName && now.rootName != table.last.name;
}

AttachedTables::Database AttachedTables::after(const Database& before, const Catalogue& catalogue, Instant readAt) {
    Database database{.readAt = readAt, .publications = catalogue.byPublication, .attachments = before.attachments};
    database.attachments.removeIf([readAt](const Attachment& each) { return readAt - each.noticed > 24h; });
    for (const Catalogue::Filled& now : catalogue.filled) {
        const Table table = before.tables.value(now.oid, {.last = now, .firstName = now.name});
        if (bringsNewRows(table, now))
            database.attachments << Attachment{.table = now.name,
                                               .formerName = table.last.name,
                                               .lackedBy =
                                                   publicationsLacking(table.last.name, before.publications),
                                               .noticed = readAt};
        database.tables.insert(now.oid, after(table, now));
    }
    return database;
}

void AttachedTables::follow(const Reading& reading) {
    m_databases.removeIf([&](const auto& each) { return !reading.publications.contains(each.key()); });
    for (auto read = reading.publications.cbegin(); read != reading.publications.cend(); ++read) {
        Database& database = m_databases[read.key()];
        if (read->catalogue && read->readAt != database.readAt)
            database = after(database, *read->catalogue, read->readAt);
    }
}

} // namespace hw::postgres
