#include "models/clients/pgwire/sql_client.h"

#include "models/clients/http/password_gate.h"
#include "models/clients/pgwire/sql_rows.h"
#include "models/core/blocking_call.h"
#include "models/core/logging.h"
#include "models/core/worker.h"
#include "models/text/json.h"
#include "models/text/redaction.h"

#include <QElapsedTimer>
#include <QRegularExpression>
#include <QSocketNotifier>

#include <libpq-fe.h>

namespace hw {
namespace {

using PgConnection = std::unique_ptr<PGconn, decltype(&PQfinish)>;
using PgResult = std::shared_ptr<PGresult>;

/// By SQLSTATE.
Failure::Kind kindOfSqlError(const QString& state) {
    if (state == "28P01")
        return Failure::Kind::Refused;
    if (state.startsWith("28") || state == "42501")
        return Failure::Kind::Forbidden;
    if (state == "3D000")
        return Failure::Kind::NotFound;
    const bool isGone = state.isEmpty() || state.startsWith("08") || state.startsWith("57P");
    return isGone ? Failure::Kind::Unreachable : Failure::Kind::BadReply;
}

PGconn* startConnecting(const QMap<QString, QString>& parameters) {
    QByteArrayList texts;
    std::vector<const char*> keys;
    std::vector<const char*> values;
    for (auto each = parameters.begin(); each != parameters.end(); ++each) {
        keys.push_back(texts.emplaceBack(each.key().toUtf8()).constData());
        values.push_back(texts.emplaceBack(each.value().toUtf8()).constData());
    }
    keys.push_back(nullptr);
    values.push_back(nullptr);
    return PQconnectStartParams(keys.data(), values.data(), 0);
}

class LibpqClient : public SqlClient, public SqlRowClient {
public:
    LibpqClient(HttpClient& waits, const SqlConnection& connection)
        : m_waits(waits), m_connection(connection), m_gate(waits, connection.password) {}

    QCoro::Task<Result<QJsonValue>> ask(QString select, QString database) override {
        const Result<PgResult> result = co_await query(select, database);
        Result<QJsonValue> answer = badReply(name() + " gave no result");
        if (!result)
            answer = fail(result.error());
        else if (PQntuples(result->get()) == 1 && PQnfields(result->get()) == 1)
            answer = parseJson(PQgetvalue(result->get(), 0, 0));
        note(select, answer);
        co_return answer;
    }

    QCoro::Task<Result<SqlAnswer>> rows(QString statement) override {
        const Result<PgResult> result = co_await query(statement, QString());
        const Result<QJsonValue> json =
            result.map([](const PgResult& each) { return QJsonValue(rowsOf(each.get())); });
        note(statement, json);
        if (!json && !m_statementFailed)
            co_return fail(json.error());
        SqlAnswer answer;
        if (json)
            answer.rows = json->toArray();
        else
            answer.error = json.error().message;
        co_return answer;
    }

    void retryRefusedPassword() override { m_gate.allowNow(); }

private:
    QString name() const { return m_connection.product + " at " + m_connection.server(); }

    void note(const QString& statement, const Result<QJsonValue>& answer) const {
        if (m_waits.isObserved())
            m_waits.note({.question = excerpt(statement, 70) + " at " + m_connection.server(),
                          .failure = failureOf(answer),
                          .software = m_software,
                          .reply = answer ? compactJson(*answer) : QByteArray()});
    }

    QCoro::Task<Result<PgResult>> query(QString statement, QString database) {
        QElapsedTimer taken;
        taken.start();
        PgConnection own(nullptr, &PQfinish);
        PgConnection* connection = database.isEmpty() ? &m_kept : &own;
        const bool wasOpen = *connection != nullptr;
        auto answer = co_await askOn(connection, statement, database);
        // The server may have closed an idle connection, which says nothing of how it is now.
        if (wasOpen && !answer && m_foundClosed)
            answer = co_await askOn(connection, statement, database);
        qCInfo(lcRequests).noquote() << redacted(QString("SELECT at %1 took %2 ms: %3")
                                                     .arg(m_connection.server(), QString::number(taken.elapsed()),
                                                          answer ? QString("ok") : answer.error().message));
        co_return answer;
    }

    QCoro::Task<Result<PgResult>> askOn(PgConnection* connection, QString select, QString database) {
        m_statementFailed = false;
        if (!*connection) {
            if (const auto opened = co_await open(connection, database); !opened) {
                connection->reset();
                co_return fail(opened.error());
            }
        }
        auto answer = co_await run(connection->get(), select);
        m_foundClosed = PQstatus(connection->get()) == CONNECTION_BAD;
        m_statementFailed = !answer && answer.error().kind != Failure::Kind::Unreachable && !m_waits.isStopped();
        if (!answer)
            connection->reset();
        co_return answer;
    }

    /// False if the time ran out, or the source was stopped.
    QCoro::Task<bool> awaitSocket(PGconn* connection, QSocketNotifier::Type type, QDeadlineTimer deadline) {
        const Promise<void> ready;
        QSocketNotifier notifier(PQsocket(connection), type);
        const auto noteReady = [ready, socket = &notifier] {
            socket->setEnabled(false);
            ready.fulfil();
        };
        QObject::connect(&notifier, &QSocketNotifier::activated, &notifier, noteReady);
        const QFuture<void> whenReady = ready.future();
        co_await m_waits.waitFor(whenReady, Duration(deadline.remainingTime()));
        co_return whenReady.isFinished() && !m_waits.isStopped() && !deadline.hasExpired();
    }

    Failure silence() const {
        if (m_waits.isStopped())
            return stoppedFailure();
        return {Failure::Kind::Unreachable, "no answer from " + name() + " in time"};
    }

    /// libpq gives no result for a failed login, so the SQLSTATE is taken from its verbose message.
    Failure loginFailure(PGconn* connection) const {
        static const QRegularExpression serversWords(R"(:\s+([0-9A-Z]{5}): ([^\n]*))");
        const QString message = QString::fromUtf8(PQerrorMessage(connection));
        const QRegularExpressionMatch said = serversWords.match(message);
        const QString server = name();
        if (said.hasMatch())
            return {kindOfSqlError(said.captured(1)), server + " refused the login: " + excerpt(said.captured(2))};
        if (PQconnectionNeedsPassword(connection))
            return {Failure::Kind::Forbidden, server + " asks for a password, and the source has none"};
        const QString reason = message.section('\n', 0, 0);
        const QString withoutAddress = reason.section(" failed: ", 1);
        return {Failure::Kind::Unreachable,
                "cannot connect to " + server + ": " + excerpt(withoutAddress.isEmpty() ? reason : withoutAddress)};
    }

    QCoro::Task<Result<void>> open(PgConnection* connection, QString database) {
        const Result<QString> password = co_await m_gate.pass(m_connection.deadline);
        if (!password)
            co_return fail(password.error());
        QMap<QString, QString> parameters = m_connection.parameters;
        parameters["password"] = *password;
        parameters["application_name"] = "highwater";
        parameters["client_encoding"] = "UTF8";
        parameters["gssencmode"] = "disable";
        if (!database.isEmpty())
            parameters["dbname"] = database;
        // Looking the host up blocks.
        const std::function<void()> start = [&] { connection->reset(startConnecting(parameters)); };
        co_await runBlocking(start);
        PGconn* handle = connection->get();
        PQsetErrorVerbosity(handle, PQERRORS_VERBOSE);
        PQsetNoticeProcessor(handle, [](void* /*context*/, const char* /*notice*/) {}, nullptr);

        const QDeadlineTimer deadline(m_connection.deadline);
        auto step = PQstatus(handle) == CONNECTION_BAD ? PGRES_POLLING_FAILED : PGRES_POLLING_WRITING;
        for (; step == PGRES_POLLING_READING || step == PGRES_POLLING_WRITING; step = PQconnectPoll(handle)) {
            const auto type = step == PGRES_POLLING_READING ? QSocketNotifier::Read : QSocketNotifier::Write;
            if (!co_await awaitSocket(handle, type, deadline))
                co_return fail(silence());
        }
        if (step == PGRES_POLLING_OK) {
            m_gate.accepted();
            const char* cockroach = PQparameterStatus(handle, "crdb_version");
            m_software = cockroach ? QString(cockroach)
                                   : QString("PostgreSQL ") + PQparameterStatus(handle, "server_version");
            co_return Result<void>();
        }
        const Failure failure = loginFailure(handle);
        co_return fail(failure.kind == Failure::Kind::Refused ? m_gate.refused(failure) : failure);
    }

    Failure statementFailure(const PGresult* result) const {
        const char* words = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
        const QString state = QString::fromLatin1(PQresultErrorField(result, PG_DIAG_SQLSTATE));
        if (!words || state.isEmpty())
            return {Failure::Kind::Unreachable, "the connection to " + name() + " was lost"};
        return {kindOfSqlError(state), name() + " says: " + excerpt(QString::fromUtf8(words))};
    }

    QCoro::Task<Result<PgResult>> run(PGconn* connection, QString select) {
        // The server gives up a little sooner than we do, so that it can say why.
        const QString statements = QString("BEGIN READ ONLY; SET LOCAL statement_timeout = %1; "
                                           "SET LOCAL search_path = pg_catalog; ")
                                       .arg(std::max<qint64>(1, m_connection.deadline.count() * 9 / 10)) +
                                   select + "; COMMIT";
        const QDeadlineTimer deadline(m_connection.deadline);
        if (!PQsendQuery(connection, qUtf8Printable(statements)))
            co_return fail(statementFailure(nullptr));
        Result<PgResult> answer = badReply(name() + " gave no result");
        for (;;) {
            while (PQisBusy(connection)) {
                if (!co_await awaitSocket(connection, QSocketNotifier::Read, deadline))
                    co_return fail(silence());
                if (!PQconsumeInput(connection))
                    co_return fail(statementFailure(nullptr));
            }
            const PgResult result(PQgetResult(connection), &PQclear);
            if (!result)
                co_return answer;
            const ExecStatusType status = PQresultStatus(result.get());
            if (status == PGRES_TUPLES_OK)
                answer = result;
            else if (status != PGRES_COMMAND_OK)
                co_return fail(statementFailure(result.get()));
        }
    }

    HttpClient& m_waits;
    SqlConnection m_connection;
    PasswordGate m_gate;
    PgConnection m_kept{nullptr, &PQfinish};
    /// The last statement failed because its connection was gone.
    bool m_foundClosed = false;
    /// The server ran it, and said no.
    bool m_statementFailed = false;
    QString m_software;
};

} // namespace

std::unique_ptr<SqlClient> connectWithLibpq(HttpClient& waits, const SqlConnection& connection) {
    return std::make_unique<LibpqClient>(waits, connection);
}

std::unique_ptr<SqlRowClient> connectForRows(HttpClient& waits, const SqlConnection& connection) {
    return std::make_unique<LibpqClient>(waits, connection);
}

} // namespace hw
