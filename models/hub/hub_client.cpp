#include "models/hub/hub_client.h"

#include "models/clients/http/session.h"
#include "models/text/address.h"
#include "models/text/json.h"
#include "models/text/redaction.h"

#include <QRegularExpression>
#include <QSaveFile>

namespace hw::hub {
namespace {

QString hubAt(const QUrl& url) {
    return "the hub at " + serverOf(url);
}

/// Nothing if the reply is a hub's, and says yes.
std::optional<Failure> failureIn(const HttpReply& reply, const QUrl& url) {
    using enum Failure::Kind;
    if (!reply.headers.contains(protocolHeader)) {
        if (reply.status >= 500)
            return Failure{Unreachable, QString("%1 is not answering (HTTP %2)").arg(hubAt(url)).arg(reply.status)};
        return Failure{BadReply, QString("%1 answered with HTTP %2, but is no Highwater hub: check the address")
                                     .arg(serverOf(url))
                                     .arg(reply.status)};
    }
    if (const int version = reply.headers.value(protocolHeader).toInt(); version != protocolVersion)
        return Failure{Invalid, QString("%1 speaks protocol %2 and this Highwater speaks %3: upgrade %4")
                                    .arg(hubAt(url), QString::number(version), QString::number(protocolVersion),
                                         version > protocolVersion ? "this Highwater" : "the hub")};
    if (reply.ok())
        return std::nullopt;
    const QString cause = excerpt(parseJson(reply.body.left(4096)).value_or(QJsonValue())[u"error"].toString());
    switch (reply.status) {
    case 401: return Failure{Refused, hubAt(url) + " refuses the token: it is wrong, or has been revoked"};
    case 422: return Failure{Invalid, cause};
    case notStoredStatus: return Failure{Storage, cause};
    default: return Failure{BadReply, hubAt(url) + " says that " + cause};
    }
}

} // namespace

HubClient::HubClient(HubAccess access, std::shared_ptr<Secrets> secrets, const QList<RecordReader>& systemReaders)
    : m_access(std::move(access)), m_secrets(std::move(secrets)), m_readers(systemReaders), m_news(systemReaders) {}

QFuture<Result<News>> HubClient::news(Duration deadline, bool inAHurry) {
    return m_thread.run<Result<News>>(
        [this, deadline, inAHurry](HttpClient* http) { return fetchNews(http, deadline, inAHurry); });
}

QFuture<Result<Answer>> HubClient::ask(Route route, const Question& question) {
    return m_thread.run<Result<Answer>>(
        [this, route, question](HttpClient* http) { return fetchAnswer(http, route, question); });
}

QFuture<Result<void>> HubClient::download(TimeRange range, const QString& path) {
    return m_thread.run<Result<void>>(
        [this, range, path](HttpClient* http) { return fetchExport(http, range, path); });
}

Failure HubClient::unreadable() const {
    return {Failure::Kind::BadReply, "the reply of " + hubAt(m_access.url) + " is damaged, or too large"};
}

QCoro::Task<Result<QByteArray>> HubClient::token(HttpClient* http) {
    static const QRegularExpression printable(R"(^[!-~]{1,200}\z)");
    QString text = m_access.token.isEmpty() ? qEnvironmentVariable("HIGHWATER_TOKEN") : m_access.token;
    if (text.isEmpty()) {
        const Secret saved = [secrets = m_secrets, account = m_access.keychainAccount()] {
            return secrets->find(account);
        };
        const Result<QString> found = co_await reveal(saved, http, 10s);
        if (!found)
            co_return invalid("there is no token for " + hubAt(m_access.url) +
                              ": set HIGHWATER_TOKEN, or type it under File > Connect to a hub");
        text = *found;
    }
    text = text.trimmed();
    if (!printable.match(text).hasMatch())
        co_return invalid("that is not a token: `highwater token` prints one word, which begins with hw_");
    rememberOwnSecret(text);
    co_return text.toLatin1();
}

QCoro::Task<Result<QByteArray>> HubClient::exchange(HttpClient* http, Route route, Question question,
                                                    Duration deadline) {
    constexpr qint64 largestReply = qint64{64} * 1024 * 1024;
    const Result<QByteArray> proof = co_await token(http);
    if (!proof)
        co_return fail(proof.error());
    if (!m_tls && !m_access.caFile.isEmpty()) {
        const Result<QSslConfiguration> tls = loadTls(m_access.caFile, {}, {});
        if (!tls)
            co_return fail(tls.error());
        m_tls = *tls;
    }
    HttpRequest request{.url = below(m_access.url, ruleOf(route).path),
                        .contentType = "application/cbor",
                        .body = codec::encode(question),
                        .tls = m_tls,
                        .limits = {.deadline = deadline, .replyBytes = largestReply}};
    request.headers.insert("Authorization", "Bearer " + *proof);
    request.headers.insert(protocolHeader, QByteArray::number(protocolVersion));
    const Result<HttpReply> reply = co_await http->send(request);
    if (!reply)
        co_return fail(reply.error().kind, "the hub cannot be reached: " + reply.error().message);
    if (const std::optional<Failure> failure = failureIn(*reply, m_access.url))
        co_return fail(*failure);
    co_return QByteArray(reply->body);
}

QCoro::Task<Result<News>> HubClient::fetchNews(HttpClient* http, Duration deadline, bool inAHurry) {
    const Question question{.cursor = m_news.cursor(), .inAHurry = inAHurry};
    const Result<QByteArray> bytes = co_await exchange(http, Route::News, question, deadline);
    if (!bytes)
        co_return fail(bytes.error());
    std::optional<News> news = m_news.read(*bytes);
    if (!news)
        co_return fail(unreadable());
    co_return std::move(*news);
}

QCoro::Task<Result<Answer>> HubClient::fetchAnswer(HttpClient* http, Route route, Question question) {
    constexpr qint64 largestAnswer = 500'000'000;
    const Duration deadline = route == Route::Export ? Duration(10min) : Duration(30s);
    const Result<QByteArray> bytes = co_await exchange(http, route, question, deadline);
    if (!bytes)
        co_return fail(bytes.error());
    std::optional<Answer> answer = Intake(largestAnswer, m_readers).answer(*bytes);
    if (!answer)
        co_return fail(unreadable());
    co_return std::move(*answer);
}

QCoro::Task<Result<void>> HubClient::fetchExport(HttpClient* http, TimeRange range, QString path) {
    constexpr qint64 largestExport = qint64{16} * 1024 * 1024 * 1024;
    QSaveFile file(path);
    if (!file.open(QIODevice::WriteOnly))
        co_return invalid("cannot write " + path + ": " + file.errorString());
    file.setPermissions(QFile::ReadOwner | QFile::WriteOwner);

    Question question{.range = range};
    const Result<Answer> made = co_await fetchAnswer(http, Route::Export, question);
    if (!made)
        co_return fail(made.error());
    if (made->exportBytes <= 0 || made->exportBytes > largestExport)
        co_return fail(unreadable());
    question.exportId = made->exportId;
    while (question.offset < made->exportBytes && file.error() == QFile::NoError) {
        const Result<Answer> part = co_await fetchAnswer(http, Route::ExportPart, question);
        if (!part)
            co_return fail(part.error());
        if (part->exportPart.isEmpty())
            co_return fail(unreadable());
        file.write(part->exportPart);
        question.offset += part->exportPart.size();
    }
    if (!file.commit())
        co_return fail(Failure::Kind::Storage, "cannot write " + path + ": " + file.errorString());
    co_return {};
}

} // namespace hw::hub
