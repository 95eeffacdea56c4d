#include "models/text/address.h"

#include "models/text/redaction.h"

#include <QHostAddress>
#include <QRegularExpression>
#include <QUrlQuery>

namespace hw {
namespace {

int portOf(const QUrl& url) {
    if (isPostgres(url))
        return url.port(5432);
    return url.port(url.scheme() == "https" ? 443 : 80);
}

/// Decodes percent-escapes, unless a stray '%' shows that the text was never escaped.
QString unescapedIfEscaped(const QString& text) {
    static const QRegularExpression stray("%(?![0-9A-Fa-f]{2})");
    return stray.match(text).hasMatch() ? text : QUrl::fromPercentEncoding(text.toUtf8());
}

} // namespace

Result<Address> parseAddress(const QString& typed) {
    QString rest = typed.trimmed();
    QString scheme = "http";
    if (const qsizetype end = rest.indexOf("://"); end >= 0) {
        scheme = rest.left(end).toLower();
        rest = rest.mid(end + 3);
    }
    if (scheme != "http" && scheme != "https")
        return invalid("the address must begin with http:// or https://");

    Address address;
    if (const qsizetype at = rest.lastIndexOf('@'); at >= 0) {
        const QString userInfo = rest.left(at);
        address.username = unescapedIfEscaped(userInfo.section(':', 0, 0));
        address.password = unescapedIfEscaped(userInfo.section(':', 1));
        rest = rest.mid(at + 1);
    }
    while (rest.endsWith('/'))
        rest.chop(1);
    address.url =
        QUrl(scheme + "://" + rest).adjusted(QUrl::RemoveQuery | QUrl::RemoveFragment | QUrl::StripTrailingSlash);
    if (!address.url.isValid() || address.url.host().isEmpty())
        return invalid(QString("\"%1\" is not an address like http://host:port").arg(excerpt(rest, 80)));
    if (address.url.path() == "/")
        address.url.setPath({});
    return address;
}

Result<Address> parseAnyAddress(const QString& typed) {
    static const QRegularExpression postgres("^(?:jdbc:)?postgres(?:ql)?://",
                                             QRegularExpression::CaseInsensitiveOption);
    const QRegularExpressionMatch scheme = postgres.match(typed.trimmed());
    if (!scheme.hasMatch())
        return parseAddress(typed);
    const QString rest = typed.trimmed().mid(scheme.capturedEnd());
    const qsizetype queryStart = rest.indexOf('?', rest.indexOf('@') + 1);
    Result<Address> address = parseAddress("http://" + rest.left(queryStart));
    if (!address)
        return address;
    QUrlQuery query(queryStart < 0 ? QString() : rest.mid(queryStart + 1));
    for (const auto& [name, value] :
         {std::pair("user", &address->username), std::pair("password", &address->password)}) {
        if (query.hasQueryItem(name))
            *value = query.queryItemValue(name, QUrl::FullyDecoded);
        query.removeAllQueryItems(name);
    }
    address->url.setScheme("postgres");
    if (!query.isEmpty())
        address->url.setQuery(query);
    return address;
}

bool isPostgres(const QUrl& url) {
    return url.scheme() == "postgres";
}

QString serverOf(const QUrl& url) {
    const QString host = url.host().contains(':') ? '[' + url.host() + ']' : url.host();
    return host + ':' + QString::number(portOf(url));
}

QString originOf(const QUrl& url) {
    return url.scheme() + "://" + serverOf(url);
}

bool isLoopback(const QUrl& url) {
    return url.host() == "localhost" || QHostAddress(url.host()).isLoopback();
}

QString escaped(const QString& name) {
    return QString::fromLatin1(QUrl::toPercentEncoding(name));
}

QUrl below(const QUrl& base, const QString& path) {
    return QUrl::fromEncoded(base.toEncoded() + path.toUtf8());
}

} // namespace hw
