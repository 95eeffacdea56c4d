#include "models/clients/http/download.h"

#include "models/clients/http/flooded_sockets.h"
#include "models/text/address.h"
#include "models/text/redaction.h"
#include "models/text/wording.h"

#include <QNetworkProxy>

#include <algorithm>

namespace hw {
namespace {

constexpr qint64 largestRead = qint64{256} * 1024;
constexpr Duration longestTick = 250ms;

/// A body that outgrows its room may be held twice while it moves. So a large one gets plenty, which costs nothing
/// until it is used.
void appendWithin(qint64 limit, const QByteArray& piece, QByteArray& body) {
    constexpr qint64 large = 24 * ReplyBudget::megabyte;
    if (const qint64 size = body.size() + piece.size(); size > large && size > body.capacity())
        body.reserve(std::min(limit, 5 * size));
    body += piece;
}

QString certificateProblem(const QString& server, const QSslError& error) {
    switch (error.error()) {
    case QSslError::CertificateExpired: return QString("the certificate of %1 has expired").arg(server);
    case QSslError::HostNameMismatch:
        return QString("the certificate of %1 is for another host name: use a name that it lists").arg(server);
    default:
        return QString("the certificate of %1 is not trusted (%2): give its CA file")
            .arg(server, error.errorString());
    }
}

QString closedEarly(const QString& server) {
    return QString("%1 closed the connection before it had answered in full").arg(server);
}

QString proxyProblem(const QString& server, const QNetworkReply& reply) {
    const QNetworkProxy own = reply.manager()->proxy();
    const QString proxy = own.hostName().isEmpty()
                              ? QString("the system's proxy")
                              : QString("the proxy at %1:%2").arg(own.hostName()).arg(own.port());
    if (reply.error() == QNetworkReply::ProxyAuthenticationRequiredError)
        return proxy +
               " wants a login, or refuses Highwater's login: give its address with the login through proxy_env";
    // To an HTTP proxy, a request in the clear goes as if the proxy were the server.
    const bool isForwarded = own.type() == QNetworkProxy::HttpProxy && reply.url().scheme() == "http";
    if (reply.error() == QNetworkReply::ProxyConnectionRefusedError ||
        (isForwarded && reply.error() == QNetworkReply::ConnectionRefusedError))
        return proxy + " is not answering, so " + server +
               " cannot be reached: check that the proxy or the tunnel is up";
    return QString("%1 did not reach %2 (%3)").arg(proxy, server, excerpt(reply.errorString()));
}

QString transportProblem(const QString& server, const QNetworkReply& reply) {
    const QString detail = excerpt(reply.errorString());
    if (!reply.manager()->proxy().hostName().isEmpty() && reply.error() != QNetworkReply::SslHandshakeFailedError)
        return proxyProblem(server, reply);
    switch (reply.error()) {
    case QNetworkReply::ConnectionRefusedError:
        return QString("connection refused by %1: check that the server is up and the port is right").arg(server);
    case QNetworkReply::HostNotFoundError:
        return QString("the host name %1 was not found: check its spelling, DNS and VPN").arg(reply.url().host());
    case QNetworkReply::RemoteHostClosedError: return closedEarly(server);
    case QNetworkReply::SslHandshakeFailedError:
        return QString("no TLS connection to %1: it may speak plain http://, or want a client certificate (%2)")
            .arg(server, detail);
    default: break;
    }
    const bool proxy = reply.error() >= QNetworkReply::ProxyConnectionRefusedError &&
                       reply.error() <= QNetworkReply::UnknownProxyError;
    return proxy ? proxyProblem(server, reply) : QString("no usable answer from %1 (%2)").arg(server, detail);
}

} // namespace

Failure replyTooLarge(const QString& server, const HttpLimits& limits) {
    return {Failure::Kind::BadReply,
            QString("the reply from %1 is larger than %2 MB: raise max_reply_mb if that is expected")
                .arg(server, measured(static_cast<double>(limits.replyBytes) / (1024 * 1024)))};
}

Download::Download(QNetworkReply* reply, const HttpRequest& request, ReplyBudget::Claim& claim, Duration& timeLeft)
    : m_reply(reply),
      m_request(request),
      m_claim(claim),
      m_timeLeft(timeLeft),
      m_answer{.server = serverOf(request.url)} {
    // Qt starts a GET at once but a POST from the event loop, and drops a limit that is set before the start.
    limitBuffer();
    QMetaObject::invokeMethod(this, &Download::limitBuffer, Qt::QueuedConnection);

    connect(reply, &QNetworkReply::metaDataChanged, this, &Download::readHeaders);
    connect(reply, &QNetworkReply::readyRead, this, &Download::read);
    connect(reply, &QNetworkReply::sslErrors, this, [this](const QList<QSslError>& errors) {
        // An authority that has expired is not trusted either, and the expiry is the cause.
        const auto expired = std::ranges::find(errors, QSslError::CertificateExpired, &QSslError::error);
        m_problem =
            Failure{Failure::Kind::Unreachable,
                    certificateProblem(m_answer.server, expired == errors.end() ? errors.value(0) : *expired)};
    });
    // Qt's own timeout only measures silence, which a dripping reply never reaches.
    connect(&m_ticker, &QTimer::timeout, this, &Download::tick);
    m_ticker.setSingleShot(true);
    scheduleTick();
    m_uncounted.start();
}

void Download::limitBuffer() {
    // Qt's network thread would otherwise take in all that the server sends while this one is busy.
    m_reply->setReadBufferSize(largestRead);
}

void Download::abort(const Failure& reason) {
    if (!m_problem)
        m_problem = reason;
    if (!m_reply->isFinished())
        m_reply->abort();
}

QByteArray Download::encoding() const {
    const QByteArray encoding = m_reply->rawHeader("Content-Encoding").trimmed().toLower();
    return encoding == "identity" ? QByteArray() : encoding;
}

void Download::readHeaders() {
    limitBuffer();
    const qint64 stated = m_reply->rawHeader("Content-Length").toLongLong();
    if (stated > 0 && !m_request.sift && encoding().isEmpty())
        m_claim.expect(stated);
}

void Download::read() {
    m_bodyHasBegun = true;
    QByteArray& body = m_answer.body;
    while (!m_problem && m_reply->isOpen()) {
        const qint64 available = m_reply->bytesAvailable();
        // What is left of a reply that has finished is in memory already.
        const bool waits = !m_reply->isFinished() && !m_claim.growTo(body.size() + available);
        if (waits != m_waitsForBudget) {
            countTime();
            m_waitsForBudget = waits;
            scheduleTick();
        }
        if (waits)
            return;

        // Asked for just what there is, Qt hands it over with no copy. It fetches more once a read finds nothing.
        const QByteArray piece = m_reply->read(std::clamp<qint64>(available, 1, largestRead));
        if (piece.isEmpty())
            return;
        m_received += piece.size();
        if (m_received > m_request.limits.replyBytes)
            abort(replyTooLarge(m_answer.server, m_request.limits));
        else if (m_request.sift && encoding().isEmpty())
            m_request.sift(piece, body);
        else
            appendWithin(m_request.limits.replyBytes, piece, body);
    }
}

void Download::countTime() {
    // A tick that comes very late shows that this thread could not have read an answer meanwhile.
    const Duration passed(m_uncounted.restart());
    if (!m_waitsForBudget)
        m_timeLeft -= std::min(passed, 2 * longestTick);
}

void Download::scheduleTick() {
    constexpr Duration growthTick = 25ms;
    if (m_waitsForBudget)
        m_ticker.start(retryWaitAfter);
    else
        m_ticker.start(std::clamp(m_timeLeft, 0ms, m_bodyHasBegun ? longestTick : growthTick));
}

void Download::tick() {
    countTime();
    if (m_waitsForBudget)
        read();
    if (m_reply->isFinished())
        return;
    const qint64 mostGrowth = std::max(m_request.limits.replyBytes, HttpLimits().replyBytes);
    if (!m_bodyHasBegun && m_growth.exceeds(mostGrowth)) {
        m_suspected = true;
        shutFloodedSockets(m_request.url.port(m_request.url.scheme() == "https" ? 443 : 80), mostGrowth / 2);
        abort(replyTooLarge(m_answer.server, m_request.limits));
    } else if (!m_waitsForBudget && m_timeLeft <= 0ms) {
        abort({Failure::Kind::Unreachable, QString("no complete answer from %1 within %2")
                                               .arg(m_answer.server, spelled(m_request.limits.deadline))});
    } else {
        scheduleTick();
    }
}

Result<HttpReply> Download::result() {
    read();
    countTime();
    if (m_problem)
        return fail(*m_problem);
    HttpReply answer = std::exchange(m_answer, {});
    answer.status = m_reply->attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
    // A proxy that turns Highwater away says nothing about the server behind it.
    if (m_reply->error() == QNetworkReply::ProxyAuthenticationRequiredError)
        return invalid(proxyProblem(answer.server, *m_reply));
    if (answer.status == 0 || answer.status == 407 || (answer.ok() && m_reply->error() != QNetworkReply::NoError))
        return fail(Failure::Kind::Unreachable, transportProblem(answer.server, *m_reply));
    for (const auto& [name, value] : m_reply->rawHeaderPairs())
        answer.headers.insert(name.toLower(), value);
    // Qt does not always report a reply that was cut short.
    if (answer.ok() && m_received < answer.headers.value("content-length").toLongLong())
        return fail(Failure::Kind::Unreachable, closedEarly(answer.server));
    return answer;
}

} // namespace hw
