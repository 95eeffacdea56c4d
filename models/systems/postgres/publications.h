#pragma once

#include "models/core/transit.h"

#include <QJsonValue>

/// What one database's publications send, and what they leave out.
namespace hw::postgres {

struct Catalogue {
    /// A table that has the columns of a partitioned one, and a name that begins with that one's. PostgreSQL keeps
    /// no other sign that a table was once a partition.
    struct Detached {
        qint64 oid = 0;
        QString name;
        /// The rows that were inserted, updated or deleted in it.
        qint64 writes = 0;

        bool operator==(const Detached&) const = default;
    };

    QMap<QString, Unpublished> byPublication;
    DatabaseTables tables;
    /// Empty on a server that does not count writes, as a standby does not.
    QList<Detached> detached;
    qint64 newestOid = 0;
};

/// It gives one JSON value.
QString publicationsStatement();
Catalogue parsePublications(const QJsonValue& answer);

} // namespace hw::postgres
