#pragma once

#include "models/core/result.h"

#include <QUrl>

/// URLs as people type them and as servers need them.
namespace hw {

/// An address with any credentials taken out of it.
struct Address {
    QUrl url; ///< No user-info, query or trailing slash.
    QString username;
    QString password;
};

/// Accepts a missing scheme (http), a trailing slash, and a password typed with a bare '@', '+' or '%'.
Result<Address> parseAddress(const QString& typed);

/// The same, and also "postgres://host:port/database?sslmode=…", which keeps its query but for any login in it.
Result<Address> parseAnyAddress(const QString& typed);
bool isPostgres(const QUrl& url);

/// "http://host:port", always with the port.
QString originOf(const QUrl& url);
/// "host:port", as messages name a server.
QString serverOf(const QUrl& url);
bool isLoopback(const QUrl& url);

/// `name` as one path segment or query value. QUrl's own setters leave '/' and '+' alone, which servers misread.
QString escaped(const QString& name);

/// `base` followed by `path`, which is already escaped and may end in a query.
QUrl below(const QUrl& base, const QString& path);

} // namespace hw
