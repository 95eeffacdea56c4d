#include "models/systems/cockroach/job_reader.h"

#include "models/text/json.h"
#include "models/text/wording.h"

#include <QRegularExpression>
#include <QSet>

namespace hw::cockroach {
namespace {

// Ids and timestamps are cast, since the API would send them as bare numbers.
constexpr auto listStatement =
    "SELECT job_id::STRING AS id, status, running_status, error, description, user_name, created, modified, "
    "finished, "
    "full_table_names, topics, high_water_timestamp::STRING AS hw FROM [SHOW CHANGEFEED JOBS]";

void addJobs(const QJsonArray& entries, StatementCache& statements, FeedList& list) {
    statements.beginList();
    for (const auto& entry : entries) {
        // A proxy or a server that ignores the filter would list every kind of job.
        if (const QString type = entry.toObject()["type"].toString(); !type.isEmpty() && type != "CHANGEFEED")
            continue;
        if (const auto job = FeedJob::parse(entry.toObject(), &statements))
            list.jobs << *job;
        else
            list.problem = "some jobs in the list have no id or status";
    }
}

std::optional<Duration> ttlIn(const SqlAnswer& zone) {
    static const QRegularExpression ttl(R"(gc\.ttlseconds = (\d{1,10}))");
    const auto match = ttl.match(zone.rows.at(0)["raw_config_sql"].toString());
    if (!match.hasMatch())
        return std::nullopt;
    return std::chrono::seconds(match.captured(1).toLongLong());
}

/// Empty if the SQL API may well answer the next time.
QString blindSpotWithoutSql(const Failure& failure, bool usesToken) {
    const QString hides =
        "Table names and the limits on garbage collection cannot be read, so deadlines are assumed. ";
    if (failure.kind == Failure::Kind::Refused && usesToken)
        return hides + "Log in with a password: /api/v2/ takes no token.";
    if (failure.kind == Failure::Kind::Forbidden || failure.kind == Failure::Kind::NotFound)
        return hides + "Let the user reach /api/v2/sql/.";
    return {};
}

} // namespace

void JobReader::noteServerTime(Instant time) {
    // A header has whole seconds, so less than two seconds of difference proves nothing.
    const Duration measured = time - m_clock.now();
    if (std::chrono::abs(measured - m_skew) > 2s)
        m_skew = std::chrono::abs(measured) > 2s ? measured : 0ms;
}

QCoro::Task<Result<SqlAnswer>> JobReader::query(const QString& sql) {
    return m_sqlPort ? m_sqlPort->rows(sql) : m_session.query(sql);
}

QCoro::Task<Result<FeedList>> JobReader::fromAdminEndpoint() {
    const auto reply = co_await m_session.getSlow("/_admin/v1/jobs?type=5");
    if (const auto date = reply ? parseHttpDate(QString::fromLatin1(reply->headers.value("date"))) : std::nullopt)
        noteServerTime(*date + 500ms);
    const auto json = jsonOf(reply);
    if (!json)
        co_return fail(json.error());
    if (!(*json)["jobs"].isArray() && member(json->toObject(), "earliest_retained_time").isUndefined())
        co_return fail(reply->unexpected("CockroachDB's list of jobs"));
    FeedList list;
    list.readAt = m_clock.now();
    addJobs((*json)["jobs"].toArray(), m_statements, list);
    if (list.jobs.isEmpty() && !list.problem.isEmpty())
        co_return fail(reply->unexpected("CockroachDB's list of jobs"));
    co_return list;
}

QCoro::Task<Result<FeedList>> JobReader::fromSql() {
    const Instant asked = m_clock.now();
    if (m_lastSqlList && asked < m_nextSqlList && asked >= m_lastSqlList->readAt)
        co_return FeedList(*m_lastSqlList);
    m_lastSqlList.reset();
    m_statementFailed = false;
    if (m_sqlPort) {
        const Result<SqlAnswer> clock = co_await query("SELECT now() AS now");
        if (!clock)
            co_return fail(clock.error());
        if (const auto time = parseRfc3339(clock->rows.at(0)["now"].toString()))
            noteServerTime(*time);
    }
    // The port sends every value as text, so it needs no SELECT, which the newest servers may refuse.
    const QString statement = m_sqlPort ? "SHOW CHANGEFEED JOBS" : listStatement;
    const auto answer = co_await query(statement);
    if (!answer)
        co_return fail(answer.error());
    m_statementFailed = !answer->error.isEmpty() && answer->rows.isEmpty();
    if (m_statementFailed)
        co_return badReply("SHOW CHANGEFEED JOBS failed: " + answer->error);

    FeedList list;
    list.readAt = m_clock.now();
    list.throughSql = true;
    addJobs(answer->rows, m_statements, list);
    if (!answer->error.isEmpty())
        list.problem = "the list of jobs is incomplete: " + answer->error;
    // With many feeds the statement takes many seconds; it gets at most a fifth of the time.
    m_nextSqlList = list.readAt + 4 * (list.readAt - asked);
    m_lastSqlList = list;
    co_return list;
}

QCoro::Task<> JobReader::readDetails(FeedList list) {
    const bool unseenJob =
        std::ranges::any_of(list.jobs, [this](const FeedJob& job) { return !m_details.contains(job.id); });
    if (list.jobs.isEmpty() ||
        (m_detailsRead && std::chrono::abs(m_clock.now() - *m_detailsRead) < (unseenJob ? 1min : 10min)))
        co_return;
    m_detailsRead = m_clock.now();

    Result<FeedList> detailed = list;
    if (!list.throughSql)
        detailed = co_await fromSql();
    QHash<QString, FeedJob> details;
    for (const FeedJob& job : std::as_const(list.jobs))
        details.insert(job.id, m_details.value(job.id));
    m_details = details;
    m_blindSpot = detailed || m_sqlPort ? QString() : blindSpotWithoutSql(detailed.error(), m_session.usesToken());
    if (!detailed)
        co_return;
    for (const FeedJob& job : std::as_const(detailed->jobs)) {
        m_details.insert(job.id, job);
        m_ttlsToRead << job.fullTableNames;
    }
    m_ttlsToRead.removeDuplicates();

    QSet<QString> watched;
    for (const FeedJob& job : std::as_const(m_details))
        watched.unite({job.fullTableNames.begin(), job.fullTableNames.end()});
    m_ttls.removeIf([&](const auto& table) { return !watched.contains(table.key()); });
    m_ttlsToRead.removeIf([&](const QString& table) { return !watched.contains(table); });
    co_await readClusterLimits();
}

QCoro::Task<> JobReader::readClusterLimits() {
    if (const auto zone = co_await query("SHOW ZONE CONFIGURATION FROM RANGE default"))
        m_defaultTtl = ttlIn(*zone);

    const auto setting = co_await query("SHOW CLUSTER SETTING changefeed.protect_timestamp.max_age");
    if (!setting)
        co_return;
    static const QRegularExpression unknown("unknown (cluster )?setting");
    m_pauseEndsProtection = setting->error.contains(unknown);
    if (const QJsonObject row = setting->rows.at(0).toObject(); !row.isEmpty())
        m_protectionLimit = parseInterval(row.begin()->toString());
    else if (m_pauseEndsProtection)
        m_protectionLimit = 0ms;
    else if (!m_protectionLimit)
        m_blindSpot = "The setting changefeed.protect_timestamp.max_age cannot be read, so Highwater assumes that "
                      "CockroachDB cancels a feed that is 4 days behind. Grant the user VIEWCLUSTERSETTING.";
}

QCoro::Task<> JobReader::readTtls() {
    constexpr int tablesPerPoll = 20;
    for (int count = 0; count < tablesPerPoll && !m_ttlsToRead.isEmpty(); ++count) {
        const QString table = m_ttlsToRead.takeFirst();
        const auto zone = co_await query("SHOW ZONE CONFIGURATION FROM TABLE " + sqlTableName(table));
        if (!zone)
            break;
        if (const auto ttl = ttlIn(*zone))
            m_ttls.insert(table, *ttl);
    }
}

QCoro::Task<Result<FeedList>> JobReader::readList() {
    using enum Failure::Kind;
    if (m_session.connection().url.isEmpty())
        co_return co_await fromSql();
    Result<FeedList> list = co_await fromAdminEndpoint();
    if (list)
        co_return list;
    const Failure admin = list.error();
    const bool sqlMayWork = admin.kind == Forbidden || admin.kind == NotFound || admin.kind == BadReply ||
                            (m_sqlPort && admin.kind == Unreachable);
    if (!sqlMayWork)
        co_return list;
    list = co_await fromSql();
    if (!list && !m_statementFailed)
        co_return fail(admin);
    co_return list;
}

QCoro::Task<Result<FeedList>> JobReader::read() {
    Result<FeedList> list = co_await readList();
    if (!list)
        co_return list;

    co_await readDetails(*list);
    co_await readTtls();
    for (FeedJob& job : list->jobs) {
        if (const auto detail = m_details.constFind(job.id); detail != m_details.cend() && !list->throughSql) {
            job.fullTableNames = detail->fullTableNames;
            job.topics = detail->topics;
            job.tablesHidden = detail->tablesHidden;
        }
    }
    list->ttls = m_ttls;
    list->protectionLimit = m_protectionLimit;
    list->defaultTtl = m_defaultTtl;
    list->pauseEndsProtection = m_pauseEndsProtection;
    list->blindSpot = m_blindSpot;
    co_return list;
}

} // namespace hw::cockroach
