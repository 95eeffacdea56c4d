#pragma once

#include "models/systems/postgres/slot_reading.h"

namespace hw::postgres {

/// Which of the tables that look like detached partitions have been seen to take a write. A partition leaves its
/// publication when it is detached, which loses nothing for as long as nothing writes to it.
class DetachedTables {
public:
    void follow(const Reading& reading);
    /// The names of those in the catalogue that have taken none.
    QStringList unwritten(const QString& database, const Catalogue& catalogue) const;

    void fields(auto& field) { field("databases", m_databases); }

private:
    struct Table {
        qint64 writes = 0;
        bool wasWritten = false;

        void fields(auto& field) { field("writes", writes)("was_written", wasWritten); }
    };
    struct Database {
        Instant readAt;
        qint64 newestOid = 0;
        /// By OID, which a rename keeps.
        QMap<QString, Table> tables;
        /// It is not stored, since it soon says nothing of when a write came.
        QHash<qint64, qint64> partitionWrites;

        void fields(auto& field) { field("read_at", readAt)("newest_oid", newestOid)("tables", tables); }
    };

    static Database after(const Database& before, const Catalogue& catalogue, Instant readAt);

    QMap<QString, Database> m_databases;
};

} // namespace hw::postgres
