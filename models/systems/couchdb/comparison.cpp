#include "models/systems/couchdb/comparison.h"

#include "models/clients/http/http_client.h"
#include "models/systems/couchdb/database.h"
#include "models/text/address.h"

#include <QTimer>

namespace hw::couchdb {
namespace {

Result<Connection> typedConnection(const QString& url, const QString& side, const QString& caFile) {
    const auto address = parseAddress(url);
    if (!address)
        return invalid(QString("the %1: %2").arg(side, address.error().message));
    const auto fromEnvironment = [&](const QString& typed, const char* what) {
        const QString specific = QString("COUCHDB_%1_%2").arg(side.toUpper(), what);
        const QString general = QString("COUCHDB_") + what;
        return typed.isEmpty()
                   ? qEnvironmentVariable(qPrintable(specific), qEnvironmentVariable(qPrintable(general)))
                   : typed;
    };
    Connection connection{.url = address->url, .username = fromEnvironment(address->username, "USER")};
    const QString password = fromEnvironment(address->password, "PASSWORD");
    if (!connection.username.isEmpty() && password.isEmpty())
        return invalid(
            QString("the %1 has a user but no password: put it in the URL or in COUCHDB_PASSWORD").arg(side));
    if (!connection.username.isEmpty())
        connection.secret = [secret = Result<QString>(password)] { return secret; };
    if (!caFile.isEmpty()) {
        const auto tls = loadTls(caFile, {}, {});
        if (!tls)
            return fail(tls.error());
        connection.tls = *tls;
    }
    return connection;
}

Result<CheckpointPair> compareFiles(const Comparison& comparison) {
    if (comparison.sourceFile.isEmpty() || comparison.targetFile.isEmpty())
        return invalid("give both files: the source's checkpoint and the target's");
    const auto source = CheckpointEnd::fromFile(comparison.sourceFile);
    const auto target = CheckpointEnd::fromFile(comparison.targetFile);
    if (!source || !target)
        return fail(source ? target.error() : source.error());
    return CheckpointPair{.source = *source, .target = *target};
}

QCoro::Task<bool> treatsSinceSeqAsFallback(Server* server) {
    const auto reply = co_await server->probe("/");
    const QJsonValue welcome = jsonOf(reply).value_or(QJsonValue());
    co_return sinceSeqIsFallbackIn(welcome["version"].toString());
}

QCoro::Task<Result<CheckpointPair>> compareServers(Comparison comparison, HttpClient* http, const Clock* clock) {
    const QString id = checkpointIdOf(comparison.replicationId);
    if (comparison.sourceUrl.isEmpty() || comparison.targetUrl.isEmpty() || comparison.database.isEmpty() ||
        id.isEmpty())
        co_return invalid("give the source, the target, the database and the replication id, or else two files");
    const auto atSource = typedConnection(comparison.sourceUrl, "source", comparison.caFile);
    const auto atTarget = typedConnection(comparison.targetUrl, "target", comparison.caFile);
    if (!atSource || !atTarget)
        co_return fail(atSource ? atTarget.error() : atSource.error());

    Server::Pace pace;
    pace.shared = std::make_shared<Server::Shared>();
    pace.clock = clock;
    Server sourceServer(*http, *atSource, serverOf(atSource->url), pace);
    Server targetServer(*http, *atTarget, serverOf(atTarget->url), pace);
    const auto on = [](Server& server, const QString& name) {
        return Database{&server, name, server.name() + '/' + name};
    };
    const Database source = on(sourceServer, comparison.database);
    const Database target =
        on(targetServer, comparison.targetDatabase.isEmpty() ? comparison.database : comparison.targetDatabase);
    const CheckpointPair nothingBefore;
    CheckpointPair pair = co_await readPair(source, target, id, nothingBefore, http);

    // Which of the two runs the job is not known, so the newer meaning of since_seq needs both to have it.
    if (!comparison.sinceSeq.isEmpty() && pair.restart()) {
        const bool onSource = co_await treatsSinceSeqAsFallback(&sourceServer);
        const bool onTarget = co_await treatsSinceSeqAsFallback(&targetServer);
        pair.since.emplace().onlyAsFallback = onSource && onTarget;
    }
    co_return pair;
}

} // namespace

QCoro::Task<Result<CheckpointPair>> compare(Comparison comparison, HttpClient* http, const Clock* clock) {
    const bool files = !comparison.sourceFile.isEmpty() || !comparison.targetFile.isEmpty();
    if (files && (!comparison.sourceUrl.isEmpty() || !comparison.targetUrl.isEmpty()))
        co_return invalid("give two servers or two files, not both");
    const auto since = Sequence::parse(comparison.sinceSeq.trimmed());
    if (since && !since->number)
        co_return invalid("since_seq must be a sequence, such as 120 or 120-g1AAAA…");

    Result<CheckpointPair> pair;
    if (files)
        pair = compareFiles(comparison);
    else
        pair = co_await compareServers(comparison, http, clock);
    if (pair) {
        pair->readAt = clock->now();
        if (since)
            pair->since = SinceSeq{*since, pair->since && pair->since->onlyAsFallback};
    }
    co_return pair;
}

Result<CheckpointPair> compareAndWait(const Comparison& comparison, const std::function<bool()>& cancelled) {
    const Clock clock;
    HttpClient http;
    QTimer watch;
    QObject::connect(&watch, &QTimer::timeout, &http, [&] {
        if (cancelled())
            http.stop();
    });
    watch.start(20ms);
    return QCoro::waitFor(compare(comparison, &http, &clock));
}

} // namespace hw::couchdb
