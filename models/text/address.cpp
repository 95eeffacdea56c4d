#include "models/text/address.h"

#include "models/text/redaction.h"

#include <QHostAddress>
#include <QRegularExpression>

namespace hw {
namespace {

int portOf(const QUrl& url) {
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
