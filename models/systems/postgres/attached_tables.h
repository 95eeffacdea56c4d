#pragma once

#include "models/systems/postgres/slot_reading.h"

namespace hw::postgres {

/// The tables that were attached as partitions with rows in them. Attaching writes no row to the WAL, so no slot's
/// client gets them.
class AttachedTables {
public:
    void follow(const Reading& reading);
    /// Those of the last day.
    QList<Attachment> in(const QString& database) const { return m_databases.value(database).attachments; }

private:
    struct Table {
        Catalogue::Filled last;
        QString firstName;
        /// The partitioned table that it was detached from, for as long as it has taken no write since.
        qint64 unchangedFrom = 0;
    };
    struct Database {
        Instant readAt;
        /// By OID, which a rename keeps.
        QHash<qint64, Table> tables;
        QMap<QString, Unpublished> publications;
        QList<Attachment> attachments;
    };

    static Table after(Table table, const Catalogue::Filled& now);
    static bool bringsNewRows(const Table& table, const Catalogue::Filled& now);
    static Database after(const Database& before, const Catalogue& catalogue, Instant readAt);

    QMap<QString, Database> m_databases;
};

} // namespace hw::postgres
