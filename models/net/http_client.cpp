#include "models/net/http_client.h"

#include "models/core/redaction.h"
#include "models/core/wording.h"
#include "models/net/address.h"
#include "models/net/gzip.h"

#include <QCoroSignal>
#include <QCoroTimer>
#include <QDeadlineTimer>
#include <QNetworkReply>
#include <QTimer>

namespace hw {
namespace {

constexpr qint64 largestRead = qint64{256} * 1024;

QNetworkRequest hardened(const HttpRequest& request) {
    QNetworkRequest out(request.url);
    // Qt would forward Authorization and Cookie headers to wherever a redirect points.
    out.setAttribute(QNetworkRequest::RedirectPolicyAttribute, QNetworkRequest::ManualRedirectPolicy);
    out.setAttribute(QNetworkRequest::CookieLoadControlAttribute, QNetworkRequest::Manual);
    out.setAttribute(QNetworkRequest::CookieSaveControlAttribute, QNetworkRequest::Manual);
    out.setAttribute(QNetworkRequest::AuthenticationReuseAttribute, QNetworkRequest::Manual);
    out.setAttribute(QNetworkRequest::Http2AllowedAttribute, false);
    // Naming the encoding turns Qt's own decoding off.
    out.setRawHeader("Accept-Encoding", "gzip");
    out.setRawHeader("User-Agent", "Highwater");
    if (!request.contentType.isEmpty())
        out.setRawHeader("Content-Type", request.contentType);
    for (auto header = request.headers.cbegin(); header != request.headers.cend(); ++header)
        out.setRawHeader(header.key(), header.value());
    if (request.tls)
        out.setSslConfiguration(*request.tls);
    return out;
}

QString certificateProblem(const QString& server, const QSslError& error) {
    switch (error.error()) {
    case QSslError::CertificateExpired: return QString("the certificate of %1 has expired").arg(server);
    case QSslError::HostNameMismatch:
        return QString("the certificate of %1 is for another host name: use a name that it lists").arg(server);
    default:
        return QString("the certificate of %1 is not trusted (%2): give the source its CA file")
            .arg(server, error.errorString());
    }
}

QString closedEarly(const QString& server) {
    return QString("%1 closed the connection before it had answered in full").arg(server);
}

QString transportProblem(const QString& server, const QNetworkReply& reply) {
    const QString detail = excerpt(reply.errorString());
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
    return QString(proxy ? "the system's proxy did not reach %1 (%2)" : "no usable answer from %1 (%2)")
        .arg(server, detail);
}

Failure tooLarge(const QString& server, const HttpLimits& limits) {
    return {Failure::Kind::BadReply,
            QString("the reply from %1 is larger than %2 MB: raise max_reply_mb if that is expected")
                .arg(server, measured(static_cast<double>(limits.replyBytes) / (1024 * 1024)))};
}

/// Empty if the body comes as it is.
QByteArray encodingOf(const QNetworkReply& reply) {
    const QByteArray encoding = reply.rawHeader("Content-Encoding").trimmed().toLower();
    return encoding == "identity" ? QByteArray() : encoding;
}

Result<HttpReply> decoded(HttpReply reply, const QByteArray& encoding, const HttpRequest& request) {
    if (encoding.isEmpty())
        return reply;
    const auto text = gunzip(std::exchange(reply.body, {}), request.limits.replyBytes, request.sift);
    if (text)
        reply.body = *text;
    // An error's status says more than what is wrong with its body.
    if (text || !reply.ok())
        return reply;
    if (text.error() == GzipFault::TooLarge)
        return fail(tooLarge(reply.server, request.limits));
    return badReply(encoding.endsWith("gzip")
                        ? "the compressed reply from " + reply.server + " is cut short or damaged"
                        : QString("%1 answered in the encoding %2, though it was asked for gzip: check any proxy")
                              .arg(reply.server, excerpt(QString::fromLatin1(encoding))));
}

bool isRedirect(const HttpReply& reply) {
    return reply.status >= 301 && reply.status <= 308 && reply.headers.contains("location");
}

QCoro::Task<> runLane(qsizetype* next, qsizetype count, const std::function<QCoro::Task<>(qsizetype)>* task) {
    while (*next < count)
        co_await (*task)((*next)++);
}

} // namespace

struct HttpClient::State {
    QNetworkAccessManager network;
    /// By origin: servers that sent Retry-After.
    QHash<QString, QDeadlineTimer> quietUntil;
};

HttpClient::HttpClient() : m_state(std::make_unique<State>()) {}

HttpClient::~HttpClient() = default;

Failure stoppedFailure() {
    return {Failure::Kind::Stopped, "stopped"};
}

QCoro::Task<Result<HttpReply>> HttpClient::send(HttpRequest request) {
    constexpr int mostRedirects = 5;
    const QString origin = originOf(request.url);
    const QString server = serverOf(request.url);
    if (const QDeadlineTimer quiet = m_state->quietUntil.value(origin); !quiet.hasExpired())
        co_return badReply(QString("%1 asks for fewer requests; waiting %2 as told")
                               .arg(server, spelled(Duration(quiet.remainingTime()))));

    const QDeadlineTimer deadline(request.limits.deadline);
    for (int hop = 0; hop <= mostRedirects; ++hop) {
        Duration timeLeft(deadline.remainingTime());
        auto reply = co_await exchange(request, &timeLeft);
        if (reply && (reply->status == 429 || reply->status == 503)) {
            const std::chrono::seconds wait(std::clamp(reply->headers.value("retry-after").toInt(), 0, 300));
            m_state->quietUntil.insert(origin, QDeadlineTimer(wait));
        }
        if (!reply || !isRedirect(*reply))
            co_return reply;

        const QUrl next = request.url.resolved(QUrl::fromEncoded(reply->headers["location"]));
        if (originOf(next) != origin)
            co_return badReply(QString("%1 redirects to %2, where Highwater does not follow: if that is the right "
                                       "server, make it the source's address")
                                   .arg(server, originOf(next)));
        request.url = next.adjusted(QUrl::RemoveUserInfo);
    }
    co_return badReply(QString("%1 redirects in a loop").arg(server));
}

QCoro::Task<Result<HttpReply>> HttpClient::exchange(HttpRequest request, Duration* timeLeft) {
    if (m_stopped)
        co_return fail(stoppedFailure());
    const QNetworkRequest outgoing = hardened(request);
    const std::unique_ptr<QNetworkReply, QScopedPointerDeleteLater> reply(
        request.contentType.isEmpty() ? m_state->network.get(outgoing)
                                      : m_state->network.post(outgoing, request.body));

    // Qt's network thread would otherwise take in every reply whole while this one parses the first.
    reply->setReadBufferSize(largestRead);

    HttpReply answer;
    answer.server = serverOf(request.url);
    // Qt reports every abort alike, so the reason is kept here.
    std::optional<Failure> problem;
    const auto abort = [&](Failure::Kind kind, const QString& cause) {
        if (!problem && !reply->isFinished()) {
            problem = Failure{kind, cause};
            reply->abort();
        }
    };
    qint64 received = 0;
    const auto read = [&] {
        while (!problem && reply->isOpen() && received <= request.limits.replyBytes) {
            const qsizetype size = answer.body.size();
            const qint64 room = std::clamp<qint64>(reply->bytesAvailable(), largestRead / 4, largestRead);
            answer.body.resize(size + room);
            const qint64 got = std::max<qint64>(0, reply->read(answer.body.data() + size, room));
            answer.body.resize(size + got);
            if (got == 0)
                break;
            received += got;
            if (request.sift && encodingOf(*reply).isEmpty())
                request.sift(answer.body);
        }
        if (!problem && received > request.limits.replyBytes) {
            problem = tooLarge(answer.server, request.limits);
            reply->abort();
        }
    };
    // The timer is also the context of these connections, so none outlives this frame. Qt's own timeout only
    // measures silence, which a dripping reply never reaches.
    QTimer timer;
    timer.setSingleShot(true);
    timer.start(*timeLeft);
    connect(&timer, &QTimer::timeout, &timer, [&] {
        abort(Failure::Kind::Unreachable,
              QString("no complete answer from %1 within %2").arg(answer.server, spelled(request.limits.deadline)));
    });
    connect(this, &HttpClient::stopped, &timer, [&] { abort(Failure::Kind::Stopped, stoppedFailure().message); });
    connect(reply.get(), &QNetworkReply::readyRead, &timer, read);
    connect(reply.get(), &QNetworkReply::sslErrors, &timer, [&](const QList<QSslError>& errors) {
        // An authority that has expired is not trusted either, and the expiry is the cause.
        const auto expired = std::ranges::find(errors, QSslError::CertificateExpired, &QSslError::error);
        problem = Failure{Failure::Kind::Unreachable,
                          certificateProblem(answer.server, expired == errors.end() ? errors.value(0) : *expired)};
    });
    // QCoro resumes from the event loop, so this frame outlives the handlers above even when they abort.
    co_await qCoro(reply.get(), &QNetworkReply::finished);

    read();
    if (problem)
        co_return fail(*problem);
    answer.status = reply->attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
    if (answer.status == 0 || answer.status == 407 || (answer.ok() && reply->error() != QNetworkReply::NoError))
        co_return fail(Failure::Kind::Unreachable, transportProblem(answer.server, *reply));
    for (const auto& [name, value] : reply->rawHeaderPairs())
        answer.headers.insert(name.toLower(), value);
    // Qt does not always report a reply that was cut short.
    if (answer.ok() && received < answer.headers.value("content-length").toLongLong())
        co_return fail(Failure::Kind::Unreachable, closedEarly(answer.server));
    co_return decoded(std::move(answer), encodingOf(*reply), request);
}

QCoro::Task<bool> HttpClient::pause(Duration duration) {
    if (!m_stopped) {
        QTimer timer;
        timer.setSingleShot(true);
        timer.setTimerType(Qt::PreciseTimer);
        timer.start(std::max(0ms, duration));
        connect(this, &HttpClient::stopped, &timer, [&timer] { timer.start(0); });
        co_await timer;
    }
    co_return !m_stopped;
}

void HttpClient::stop() {
    m_stopped = true;
    emit stopped();
}

QCoro::Task<> forEachInLanes(qsizetype count, int lanes, std::function<QCoro::Task<>(qsizetype)> task) {
    qsizetype next = 0;
    std::vector<QCoro::Task<>> running;
    running.reserve(lanes);
    for (int lane = 0; lane < lanes; ++lane)
        running.push_back(runLane(&next, count, &task));
    for (auto& lane : running)
        co_await lane;
}

} // namespace hw
