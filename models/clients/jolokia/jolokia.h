#pragma once

#include "models/clients/http/session.h"

#include <QJsonObject>
#include <QMap>

/// Reads JMX attributes through a Jolokia agent. It never runs an operation.
namespace hw::jolokia {

struct Query {
    QString pattern;
    QStringList attributes; ///< All of them, if empty.
};

struct Bean {
    QString domain;
    /// The name's keys. Their order in the name differs between versions of Jolokia.
    QMap<QString, QString> keys;
    QJsonObject attributes;
};

/// For each query, the beans that match it. None is a valid answer.
using Beans = QList<QList<Bean>>;

/// Asks for all `queries` in one request.
QCoro::Task<Result<Beans>> read(Session* session, QList<Query> queries);

/// The beans in one entry of a reply. Jolokia reports errors inside a reply whose HTTP status is 200.
Result<QList<Bean>> parseEntry(const QJsonObject& entry);

} // namespace hw::jolokia
