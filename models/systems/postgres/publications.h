#pragma once

#include "models/core/transit.h"

#include <QJsonValue>

/// What one database's publications send, and what they leave out.
namespace hw::postgres {

struct Catalogue {
    QMap<QString, Unpublished> byPublication;
    DatabaseTables tables;
};

/// It gives one JSON value.
QString publicationsStatement();
Catalogue parsePublications(const QJsonValue& answer);

} // namespace hw::postgres
