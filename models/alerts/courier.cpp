#include "models/alerts/courier.h"

#include "models/clients/http/connection.h"
#include "models/clients/http/session.h"
#include "models/text/address.h"
#include "models/text/json.h"
#include "models/text/wording.h"

#include <QRegularExpression>

#include <mutex>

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
    Login& login = m_logins[parcel.receiver.id];
    if (!login.session || login.keys != parcel.receiver.keys || login.url != connection.url)
        login = {parcel.receiver.keys, connection.url, std::make_shared<Session>(*m_http, connection)};
    return login.session;
}

QCoro::Task<Result<QString>> Courier::revealed(Secret secret, Receiver receiver) {
    Result<QString> text = co_await reveal(secret, m_http, 10s);
    if (text || !receiver.keys[receiver.keychainKey].toBool())
        co_return text;
    const QString what = receiver.kind == Receiver::Kind::PagerDuty ? "key" : "URL";
    co_return invalid(
        QString("the keychain does not give its %1: unlock it, or type the %1 again under Alerts").arg(what));
}

QCoro::Task<Result<void>> Courier::postToWebhook(Parcel parcel) {
    if (parcel.receiver.kind == Receiver::Kind::PagerDuty) {
        const Secret secretKey = parcel.settings.secretOf(parcel.receiver, parcel.secrets);
        const auto routingKey = co_await revealed(secretKey, parcel.receiver);
        if (!routingKey)
            co_return fail(routingKey.error());
        QJsonObject event = parcel.body.toObject();
        event["routing_key"] = routingKey->trimmed();
        parcel.body = event;
    }
    const Secret secret = parcel.settings.urlOf(parcel.receiver, parcel.secrets);
    const auto typed = co_await revealed(secret, parcel.receiver);
    if (!typed)
        co_return fail(typed.error());
    const QUrl url(typed->trimmed().contains("://") ? typed->trimmed() : "https://" + typed->trimmed());
    if (!url.isValid() || url.host().isEmpty() || (url.scheme() != "https" && url.scheme() != "http"))
        co_return invalid("its URL is not an address like https://host/path");

    Connection connection{.url = url, .username = url.userName()};
    if (!connection.username.isEmpty())
        connection.secret = [password = url.password()] { return password; };
    HttpRequest request{.url = url.adjusted(QUrl::RemoveUserInfo)};
    if (parcel.receiver.kind != Receiver::Kind::Heartbeat) {
        request.contentType = "application/json";
        request.body = compactJson(parcel.body);
    }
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
    const auto connection = parcel.settings.connectionTo(parcel.receiver, parcel.secrets);
    if (!connection)
        co_return fail(connection.error());
    const std::shared_ptr<Session> session = sessionFor(parcel, *connection);
    HttpRequest request =
        session->request(connection->url.path().endsWith("/api/v2/alerts") ? "" : "/api/v2/alerts");
    request.contentType = "application/json";
    request.body = compactJson(parcel.body);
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
    if (const auto date = parseHttpDate(reply->headers.value("date")); date && !parcel.isTest) {
        const std::scoped_lock lock(m_mutex);
        m_clocksAhead.insert(parcel.receiver.id, *date - m_clock.now());
    }
    co_return {};
}

Duration Courier::clockAhead(const Receiver& alertmanager) const {
    const std::scoped_lock lock(m_mutex);
    return m_clocksAhead.value(alertmanager.id, 0ms);
}

QFuture<Result<void>> Courier::send(const Parcel& parcel) {
    return m_thread.run<Result<void>>([this, parcel](HttpClient* http) {
        m_http = http;
        return parcel.receiver.kind == Receiver::Kind::Alertmanager ? postToAlertmanager(parcel)
                                                                    : postToWebhook(parcel);
    });
}

} // namespace hw
