#include "models/clients/http/http_client.h"

#include "models/clients/http/connection_pool.h"
#include "models/clients/http/download.h"
#include "models/clients/http/gzip.h"
#include "models/core/logging.h"
#include "models/core/worker.h"
#include "models/text/address.h"
#include "models/text/redaction.h"
#include "models/text/wording.h"

#include <QCoroSignal>
#include <QCoroTimer>
#include <QDeadlineTimer>
#include <QNetworkReply>
#include <QRegularExpression>
#include <QScopeGuard>
#include <QTimer>

#include <vector>

namespace hw {
namespace {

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
    // Qt would give the proxy this login only if it were allowed to keep every login. It does so itself for TLS.
    if (const QUrl proxy = request.route.proxy.value_or(QUrl());
        proxy.scheme() == "http" && request.url.scheme() == "http" && !proxy.userName().isEmpty())
        out.setRawHeader("Proxy-Authorization",
                         "Basic " + (proxy.userName() + ':' + proxy.password()).toUtf8().toBase64());
    if (request.tls)
        out.setSslConfiguration(*request.tls);
    return out;
}

QCoro::Task<Result<HttpReply>> decoded(HttpClient* client, HttpReply reply, QByteArray encoding,
                                       HttpRequest request, ReplyBudget::Claim* claim) {
    // A thread unpacks one reply at a time, so this much needs no claim.
    constexpr qint64 unclaimed = 8 * ReplyBudget::megabyte;
    const QByteArray packed = std::exchange(reply.body, {});
    const qint64 limit = request.limits.replyBytes;
    tl::expected<QByteArray, GzipFault> text;
    for (qint64 room = std::clamp(statedSize(packed), std::min(unclaimed, limit), limit);; room = limit) {
        while (room > unclaimed && !claim->growTo(packed.size() + room)) {
            if (!co_await client->pause(retryWaitAfter))
                co_return fail(stoppedFailure());
        }
        // A sieve remembers where it is, so each try gets a copy.
        const auto sift = request.sift;
        text = gunzip(packed, room, sift);
        if (text || text.error() != GzipFault::TooLarge || room == limit)
            break;
    }
    if (text)
        reply.body = std::move(*text);
    // An error's status says more than what is wrong with its body.
    if (text || !reply.ok())
        co_return reply;
    if (text.error() == GzipFault::TooLarge)
        co_return fail(replyTooLarge(reply.server, request.limits));
    if (encoding.endsWith("gzip"))
        co_return badReply("the compressed reply from " + reply.server + " is cut short or damaged");
    co_return badReply(QString("%1 answered in the encoding %2, though it was asked for gzip: check any proxy")
                           .arg(reply.server, excerpt(QString::fromLatin1(encoding))));
}

bool isRedirect(const HttpReply& reply) {
    return reply.status >= 301 && reply.status <= 308 && reply.headers.contains("location");
}

QString questionOf(const HttpRequest& request) {
    return (request.contentType.isEmpty() ? "GET " : "POST ") +
           (request.urlIsSecret ? originOf(request.url) + "/…" : request.url.toString(QUrl::RemoveUserInfo));
}

Exchange exchangeOf(const HttpRequest& request, const Result<HttpReply>& reply) {
    if (!reply)
        return {.question = questionOf(request), .failure = reply.error()};
    const bool isLogin = request.contentType == "application/x-www-form-urlencoded";
    return {.question = questionOf(request),
            .failure = reply->ok() ? std::nullopt : std::optional(reply->failure()),
            .software = QString::fromLatin1(reply->headers.value("server")),
            .reply = isLogin ? QByteArray() : reply->body};
}

Failure redirectedAway(const QUrl& from, const QUrl& to) {
    static const QRegularExpression signIn("log_?[io]n|sign_?-?in|auth|sso|saml|oidc",
                                           QRegularExpression::CaseInsensitiveOption);
    const QString redirects = QString("%1 redirects to %2, ").arg(serverOf(from), originOf(to));
    if (to.path() != from.path() && (to.host() != from.host() || to.toString().contains(signIn)))
        return {Failure::Kind::BadReply,
                redirects + "which looks like a sign-in page. Highwater cannot sign in there: give the source the "
                            "header that the sign-in proxy accepts, under headers_env"};
    return {Failure::Kind::BadReply, redirects + "and Highwater does not follow that redirect: if that is the "
                                                 "right server, make it the source's address"};
}

/// A header that the request has already is left as it is.
QCoro::Task<Result<void>> addHeadersOfRoute(HttpRequest* request, HttpClient* waits) {
    static const QRegularExpression printable(R"(\A[ -~]*\z)");
    for (qsizetype at = 0; at < request->route.headers.size(); ++at) {
        const QByteArray name = request->route.headers.at(at).first;
        const Secret secret = request->route.headers.at(at).second;
        const Result<QString> value = co_await reveal(secret, waits, request->limits.deadline);
        if (!value)
            co_return fail(value.error());
        if (!value->contains(printable))
            co_return invalid(QString("the value of the header %1 must be one line of plain ASCII").arg(name));
        const auto isSame = [&name](const QByteArray& other) { return other.toLower() == name.toLower(); };
        if (std::ranges::none_of(request->headers.keys(), isSame))
            request->headers.insert(name, value->toLatin1());
    }
    co_return Result<void>();
}

QString logLine(const HttpRequest& request, const Result<HttpReply>& reply, Duration taken) {
    QString outcome = reply ? "HTTP " + QString::number(reply->status) : "no answer";
    if (!reply && !request.urlIsSecret)
        outcome = reply.error().message;
    return redacted(QString("%1 took %2 ms: %3").arg(questionOf(request), QString::number(taken.count()), outcome));
}

} // namespace

struct HttpClient::State {
    std::shared_ptr<ConnectionPool> connections;
    /// By address without its query: the most that the last reply held, if that was not small.
    QHash<QUrl, qint64> replySizes;
    /// By origin: servers that sent Retry-After.
    QHash<QString, QDeadlineTimer> quietUntil;
    int requestsUnderWay = 0;
    /// Those of replies that the poll may still hold, whole or parsed, while it makes further requests.
    std::vector<std::shared_ptr<ReplyBudget::Claim>> heldClaims;

    /// The time limit keeps one long poll from holding up every other large reply.
    void holdUntilIdle(const std::shared_ptr<ReplyBudget::Claim>& claim, const HttpClient* client) {
        constexpr Duration longestHold = 30s;
        heldClaims.push_back(claim);
        QTimer::singleShot(longestHold, client,
                           [this, held = std::weak_ptr(claim)] { std::erase(heldClaims, held.lock()); });
    }

    void endRequest(HttpClient* client) {
        --requestsUnderWay;
        if (heldClaims.empty())
            return;
        // A poll that goes on makes its next request before this thread next handles an event.
        const auto releaseIfIdle = [this] {
            if (requestsUnderWay == 0)
                heldClaims.clear();
        };
        QMetaObject::invokeMethod(client, releaseIfIdle, Qt::QueuedConnection);
    }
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
        co_return badReply(QString("%1 asks for fewer requests; Highwater waits %2 as asked")
                               .arg(server, spelled(Duration(quiet.remainingTime()))));

    if (const Result<void> added = co_await addHeadersOfRoute(&request, this); !added)
        co_return fail(added.error());

    Duration timeLeft = request.limits.deadline;
    for (int hop = 0; hop <= mostRedirects; ++hop) {
        QElapsedTimer taken;
        taken.start();
        auto reply = co_await exchange(request, &timeLeft);
        qCInfo(lcRequests).noquote() << logLine(request, reply, Duration(taken.elapsed()));
        if (m_observer)
            note(exchangeOf(request, reply));
        if (reply && (reply->status == 429 || reply->status == 503)) {
            const std::chrono::seconds wait(std::clamp(reply->headers.value("retry-after").toInt(), 0, 300));
            m_state->quietUntil.insert(origin, QDeadlineTimer(wait));
        }
        if (!reply || !isRedirect(*reply))
            co_return reply;

        const QUrl next = request.url.resolved(QUrl::fromEncoded(reply->headers["location"]));
        if (originOf(next) != origin)
            co_return fail(redirectedAway(request.url, next));
        request.url = next.adjusted(QUrl::RemoveUserInfo);
    }
    co_return badReply(QString("%1 redirects in a loop").arg(server));
}

QCoro::Task<Result<HttpReply>> HttpClient::exchange(HttpRequest request, Duration* timeLeft) {
    if (m_stopped)
        co_return fail(stoppedFailure());
    ++m_state->requestsUnderWay;
    const auto ending = qScopeGuard([this] { m_state->endRequest(this); });
    if (!m_state->connections)
        m_state->connections = ConnectionPool::ofThisThread();
    auto turn = m_state->connections->takeTurn(request);
    while (!turn) {
        if (!co_await pause(retryWaitAfter))
            co_return fail(stoppedFailure());
        turn = m_state->connections->takeTurn(request);
    }

    const QUrl page = request.url.adjusted(QUrl::RemoveQuery);
    const auto claim = std::make_shared<ReplyBudget::Claim>(ReplyBudget::ofProcess(), this);
    if (const qint64 last = m_state->replySizes.value(page); last > 0)
        claim->expect(2 * last);
    std::unique_ptr<Download> download;
    // Growth that comes from elsewhere is unlikely to fall on the same request twice.
    for (int tries = 0; tries < 2 && !m_stopped && (!download || download->isSuspected()); ++tries) {
        download = std::make_unique<Download>(turn->send(hardened(request), request), request, *claim, *timeLeft);
        connect(this, &HttpClient::stopped, download.get(), [&download] { download->abort(stoppedFailure()); });
        // QCoro resumes from the event loop, so this frame outlives the download's handlers even when they abort.
        co_await qCoro(download->reply(), &QNetworkReply::finished);
        // Qt's thread has yet to free what it took in, and the next try would come on top of that.
        if (download->isSuspected())
            co_await pause(250ms);
    }
    if (!download)
        co_return fail(stoppedFailure());

    auto reply = download->result();
    if (const QByteArray encoding = download->encoding(); reply && !encoding.isEmpty()) {
        auto decoding = decoded(this, std::move(*reply), encoding, request, claim.get());
        reply = co_await std::move(decoding);
    }
    claim->finish();
    if (reply)
        reply->largestParsed = std::max(reply->largestParsed, request.limits.replyBytes);
    if (!claim->isSmall()) {
        constexpr qsizetype mostSizesKept = 4096;
        if (m_state->replySizes.size() >= mostSizesKept)
            m_state->replySizes.clear();
        m_state->replySizes.insert(page, claim->largest());
        // The caller parses the reply before this thread next handles an event, and the claim lasts until then.
        QMetaObject::invokeMethod(this, [claim] {}, Qt::QueuedConnection);
        // Metrics are reduced to a few figures at once. JSON is kept.
        if (reply && !request.sift)
            m_state->holdUntilIdle(claim, this);
    }
    co_return reply;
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

QCoro::Task<> HttpClient::waitFor(QFuture<void> work, Duration patience) {
    if (m_stopped)
        co_return;
    QTimer timer;
    timer.setSingleShot(true);
    timer.start(patience);
    const auto endWait = [&timer] { timer.start(0); };
    connect(this, &HttpClient::stopped, &timer, endWait);
    whenFinished(work, &timer, endWait);
    co_await timer;
}

void HttpClient::note(const Exchange& exchange) const {
    if (m_observer)
        m_observer(exchange);
}

QCoro::Task<Result<QString>> reveal(Secret secret, HttpClient* waits, Duration patience) {
    const QDeadlineTimer deadline(patience);
    auto found = secret();
    while (!found && found.error().kind == Failure::Kind::Waiting && !deadline.hasExpired()) {
        if (!co_await waits->pause(20ms))
            co_return fail(stoppedFailure());
        found = secret();
    }
    co_return found;
}

void HttpClient::stop() {
    m_stopped = true;
    emit stopped();
}

} // namespace hw
