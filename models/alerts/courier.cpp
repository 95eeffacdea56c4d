#include "models/alerts/courier.h"

#include "models/clients/http/connection.h"
#include "models/clients/http/session.h"
#include "models/text/address.h"
#include "models/text/wording.h"

#include <QRegularExpression>

namespace hw {
namespace {

bool turnsDownTheBody(const HttpReply& reply) {
    return reply.status == 400 || reply.status == 413 || reply.status == 422;
}

/// A receiver that works before it answers must not be sent the same alerts again meanwhile.
constexpr Duration receiverDeadline = 45s;

} // namespace

std::shared_ptr<Session> Courier::sessionFor(const Parcel& parcel, const Connection& connection) {
    if (parcel.isTest)
        return std::make_shared<Session>(*m_http, connection);
    Login& login = m_logins[parcel.channel];
    if (!login.session || login.keys != parcel.settings.keys || login.url != connection.url)
        login = {parcel.settings.keys, connection.url, std::make_shared<Session>(*m_http, connection)};
    return login.session;
}

QCoro::Task<Result<void>> Courier::postToWebhook(Parcel parcel) {
    const Secret secret = parcel.settings.webhookUrl(parcel.secrets);
    const auto typed = co_await reveal(secret, m_http, 10s);
    if (!typed)
        co_return invalid(parcel.settings.keys["webhook_in_keychain"].toBool()
                              ? "the keychain does not give its URL: unlock it, or type the URL again under Alerts"
                              : typed.error().message);
    const QUrl url(typed->trimmed().contains("://") ? typed->trimmed() : "https://" + typed->trimmed());
    if (!url.isValid() || url.host().isEmpty() || (url.scheme() != "https" && url.scheme() != "http"))
        co_return invalid("its URL is not an address like https://host/path");

    Connection connection{.url = url, .username = url.userName()};
    if (!connection.username.isEmpty())
        connection.secret = [password = url.password()] { return password; };
    HttpRequest request{url.adjusted(QUrl::RemoveUserInfo), "application/json", parcel.body};
    request.limits.deadline = receiverDeadline;
    request.urlIsSecret = true;
    const std::shared_ptr<Session> session = sessionFor(parcel, connection);
    const auto reply = co_await session->send(request);
    if (!reply) {
        static const QRegularExpression address(R"(\w+://[^\s)]+)");
        co_return fail(reply.error().kind, QString(reply.error().message).replace(address, "its address"));
    }
    if (reply->ok() && reply->body.left(2000).toLower().contains("<html"))
        co_return badReply(serverOf(url) + " answered with a web page, as a proxy's sign-in page would");
    if (reply->ok())
        co_return {};
    // An error page may repeat the path. Slack's own answers are one word, such as no_service.
    static const QRegularExpression oneWord("^[a-z_]{3,40}$");
    const QString word = QString::fromLatin1(reply->body.left(64)).trimmed();
    co_return fail(turnsDownTheBody(*reply) ? Failure::Kind::Rejected : Failure::Kind::BadReply,
                   QString("%1 answered HTTP %2%3")
                       .arg(serverOf(url), QString::number(reply->status),
                            oneWord.match(word).hasMatch() && !typed->contains(word) ? ": " + word : QString()));
}

QCoro::Task<Result<void>> Courier::postToAlertmanager(Parcel parcel) {
    const auto connection = parcel.settings.alertmanager(parcel.secrets);
    if (!connection)
        co_return fail(connection.error());
    const std::shared_ptr<Session> session = sessionFor(parcel, *connection);
    HttpRequest request =
        session->request(connection->url.path().endsWith("/api/v2/alerts") ? "" : "/api/v2/alerts");
    request.contentType = "application/json";
    request.body = parcel.body;
    request.tls = connection->tls;
    if (!parcel.settings.keys.contains("timeout"))
        request.limits.deadline = receiverDeadline;
    const auto reply = co_await session->send(request);
    if (!reply)
        co_return fail(reply.error());
    if (!reply->ok())
        co_return fail(turnsDownTheBody(*reply) ? Failure::Kind::Rejected : Failure::Kind::BadReply,
                       reply->failure().message);
    if (reply->body.trimmed().startsWith('<'))
        co_return badReply(reply->server + " answered with a web page, as a proxy's sign-in page would");
    if (const auto date = parseHttpDate(reply->headers.value("date")); date && !parcel.isTest)
        m_alertmanagerAhead = *date - m_clock.now();
    co_return {};
}

Courier::Courier(const Clock& clock) : m_clock(clock) {}

Courier::~Courier() {
    const Promise<void> unwound;
    m_worker.post([this, unwound] {
        if (m_underWay == 0) {
            unwound.fulfil();
            return;
        }
        m_allUnwound = unwound;
        m_http->stop();
    });
    unwound.future().waitForFinished();
}

QFuture<Result<void>> Courier::send(const Parcel& parcel) {
    const Promise<Result<void>> answer;
    m_worker.post([this, parcel, answer] {
        if (!m_http) {
            m_http = new HttpClient;
            m_http->setParent(m_worker.context());
            m_http->setClock(m_clock);
        }
        ++m_underWay;
        auto post = parcel.channel == AlertChannel::Webhook ? postToWebhook(parcel) : postToAlertmanager(parcel);
        QCoro::connect(std::move(post), m_worker.context(), [this, answer](const Result<void>& result) {
            answer.fulfil(result);
            --m_underWay;
            if (m_underWay == 0 && m_allUnwound)
                m_allUnwound->fulfil();
        });
    });
    return answer.future();
}

} // namespace hw
