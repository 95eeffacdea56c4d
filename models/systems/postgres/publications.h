#pragma once

#include "models/core/transit.h"

#include <QJsonValue>

/// What one database's publications send, and what they leave out.
namespace hw::postgres {

struct Catalogue {
    /// A table whose name is a partitioned table's, then "_", then something with a digit. PostgreSQL keeps no
    /// other sign that a table was once a partition.
    struct Detached {
        qint64 oid = 0;
        QString name;
        /// The rows that were inserted, updated or deleted in it.
        qint64 writes = 0;
    };

    /// A table that has rows, in a database that has a partitioned table.
    struct Filled {
        qint64 oid = 0;
        QString name;
        qint64 writes = 0;
        /// The topmost table of which it is a partition, if it is one.
        qint64 rootOid = 0;
        QString rootName;
    };

    QMap<QString, Unpublished> byPublication;
    DatabaseTables tables;
    /// These three are empty on a server that does not count writes, as a standby does not. The last is by OID.
    QList<Filled> filled;
    QList<Detached> detached;
    QHash<qint64, qint64> partitionWrites;
    qint64 newestOid = 0;
};

/// It gives one JSON value.
QString publicationsStatement();
Catalogue parsePublications(const QJsonValue& answer);

} // namespace hw::postgres
