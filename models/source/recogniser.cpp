#include "models/source/recogniser.h"

#include "models/clients/http/session.h"
#include "models/clients/kafka/listener_probe.h"
#include "models/core/blocking_call.h"
#include "models/source/connection_keys.h"
#include "models/text/address.h"

#include <QRegularExpression>

namespace hw {
namespace {

std::optional<Recognition> recognitionOf(const Systems& systems, const Glimpse& seen) {
    for (const System& system : systems) {
        if (std::optional<Recognition> found = system.recognise(seen)) {
            found->keys[key::type] = system.type;
            return found;
        }
    }
    return std::nullopt;
}

/// The page's own folder may be the server's, behind a reverse proxy; or any above it may be.
QList<QUrl> frontPagesFor(const QUrl& pasted) {
    constexpr qsizetype mostFolders = 3;
    QStringList folders;
    for (const QString& folder : pasted.path().split('/', Qt::SkipEmptyParts)) {
        if (folder.startsWith('_') || folder == "connectors" || folders.size() == mostFolders)
            break;
        folders << folder;
    }
    QList<QUrl> pages;
    for (qsizetype kept = folders.size(); kept >= 0; --kept)
        pages.emplaceBack(pasted).setPath(kept == 0 ? QString() : '/' + folders.first(kept).join('/'));
    return pages;
}

Failure strangerAt(const HttpReply& reply) {
    // Such as a port for TLS that was spoken to in the clear, or a proxy whose server is down.
    if (reply.status == 400 || reply.status >= 500)
        return reply.failure();
    const QString instead =
        " Paste the address of the database, of Kafka Connect or of Kafka, and give this one after.";
    QString cause = reply.server + " answers, but is not a server that Highwater knows. Check the port.";
    if (reply.body.contains("jolokia") || reply.body.contains(R"("agent")"))
        cause = reply.server + " is a Jolokia agent, which is only a part of a source." + instead;
    else if (reply.body.contains("# TYPE ") || reply.body.contains("Prometheus"))
        cause = reply.server + " has metrics, which are only a part of a source." + instead;
    return {Failure::Kind::NotFound, cause};
}

QCoro::Task<Result<Recognition>> recogniseOverHttp(Systems systems, Connection connection, HttpClient* http) {
    std::optional<Failure> stranger;
    bool wantsLogin = false;
    const QList<QUrl> pages = frontPagesFor(connection.url);
    for (const QUrl& page : pages) {
        connection.url = page;
        Session session(*http, connection);
        const Result<HttpReply> reply = co_await session.get("/");
        if (!reply)
            co_return fail(reply.error());
        Glimpse seen;
        seen.url = page;
        seen.status = reply->status;
        seen.software = QString::fromLatin1(reply->headers.value("server"));
        seen.page = reply->body.trimmed();
        if (const std::optional<Recognition> found = recognitionOf(systems, seen))
            co_return *found;
        wantsLogin = wantsLogin || reply->status == 401;
        stranger = stranger.value_or(strangerAt(*reply));
    }
    if (!wantsLogin)
        co_return fail(stranger.value_or(Failure()));
    Recognition locked;
    locked.what = "a server that says nothing before a login";
    locked.needsLogin = true;
    co_return locked;
}

QCoro::Task<std::optional<KafkaListener>> listenerAt(QUrl first, QString bootstrap) {
    std::optional<KafkaListener> listener;
    const std::function<void()> probe = [&] {
        for (const bool overTls : {false, true}) {
            if (const auto mechanisms =
                    askForMechanisms(first.host(), static_cast<quint16>(first.port()), overTls)) {
                listener = KafkaListener{.bootstrap = bootstrap, .usesTls = overTls, .mechanisms = *mechanisms};
                return;
            }
        }
    };
    co_await runBlocking(probe);
    co_return listener;
}

Result<Connection> connectionFor(const Lookup& lookup, const QUrl& url) {
    SourceConfig source{.keys = {{key::url, url.toString()}, {key::caFile, lookup.caFile}, {key::maxReplyMb, 4}}};
    if (!lookup.proxy.isEmpty())
        source.keys[key::proxy] = lookup.proxy;
    Result<Connection> connection = readConnection(source.keys, key::url, source, nullptr);
    if (connection && !lookup.password.isEmpty()) {
        connection->username = lookup.username;
        connection->secret = [password = lookup.password] { return Result<QString>(password); };
    }
    return connection;
}

bool answered(const Result<Recognition>& found) {
    return found || found.error().kind == Failure::Kind::Refused || found.error().kind == Failure::Kind::NotFound;
}

/// Without what Kafka's own settings put before a listener.
QString withoutListenerName(QString typed) {
    static const QRegularExpression name("(kafka|plaintext|ssl|sasl_ssl|sasl_plaintext)://",
                                         QRegularExpression::CaseInsensitiveOption);
    return typed.remove(name).trimmed();
}

} // namespace

QCoro::Task<Result<Recognition>> recogniseAddress(Systems systems, Lookup lookup, HttpClient* http) {
    constexpr int postgresPort = 5432;
    constexpr int cockroachPort = 26257;
    const QString typed = withoutListenerName(lookup.address);
    const bool hasScheme = typed.contains("://");
    const Result<Address> address = parseAnyAddress(hasScheme ? typed : typed.section(',', 0, 0));
    if (!address)
        co_return invalid(hasScheme ? "the address must be like http://host:port, postgres://host:port/database or "
                                      "host:port"
                                    : address.error().message);
    Glimpse seen;
    seen.url = address->url;
    if (!hasScheme && (seen.url.port() == postgresPort || seen.url.port() == cockroachPort))
        seen.url.setScheme("postgres");
    else if (!hasScheme && !typed.contains('/') && seen.url.port() > 0)
        seen.kafka = co_await listenerAt(seen.url, serversIn(typed).join(','));
    if (const auto found = isPostgres(seen.url) || seen.kafka ? recognitionOf(systems, seen) : std::nullopt)
        co_return *found;

    Result<Connection> connection = connectionFor(lookup, address->url);
    if (!connection)
        co_return fail(connection.error());
    const Result<Recognition> asTyped = co_await recogniseOverHttp(systems, *connection, http);
    if (answered(asTyped) || (hasScheme && asTyped.error().kind != Failure::Kind::Unreachable))
        co_return asTyped;
    if (connection->url.scheme() == "https")
        co_return fail(asTyped.error().kind,
                       asTyped.error().message + ". If it has no TLS, begin the address with http://");
    // The port may want TLS. The other way round is never tried, since a password would travel in the clear.
    connection->url.setScheme("https");
    const Result<Recognition> overTls = co_await recogniseOverHttp(systems, *connection, http);
    if (answered(overTls))
        co_return overTls;
    const Failure& plain = asTyped.error();
    const Failure& secure = overTls.error();
    if (plain == secure)
        co_return asTyped;
    co_return fail(plain.kind, plain.message + ". Over https: " + secure.message +
                                   (hasScheme ? "" : ". If it is a database, begin the address with postgres://"));
}

} // namespace hw
