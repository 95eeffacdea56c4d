#include "models/systems/couchdb/changes_feed.h"

#include "models/text/address.h"
#include "models/text/json.h"

namespace hw::couchdb {
namespace {

QString filterQuery(const JobOptions& options) {
    // These would change the feed itself, or bring documents with it.
    static const QStringList reserved{"feed",       "limit",     "since",   "style",       "filter",
                                      "descending", "heartbeat", "timeout", "include_docs"};
    QString query = "&filter=" + escaped(options.filter);
    for (auto each = options.filterParameters.constBegin(); each != options.filterParameters.constEnd(); ++each) {
        if (!reserved.contains(each.key()))
            query += '&' + escaped(each.key()) + '=' + escaped(each.value().toVariant().toString());
    }
    return query;
}

} // namespace

QCoro::Task<Result<ChangesPage>> readChanges(Database database, JobOptions options, Sequence since, int limit) {
    QString query = "/_changes?limit=" + QString::number(limit) + "&since=" + escaped(since.token) +
                    (options.winningRevisionsOnly ? "&style=main_only" : "&style=all_docs");
    QJsonValue body = QJsonValue::Undefined;
    if (!options.selector.isEmpty()) {
        query += "&filter=_selector";
        body = QJsonObject{{"selector", options.selector}};
    } else if (options.documentIds) {
        query += "&filter=_doc_ids";
        body = QJsonObject{{"doc_ids", *options.documentIds}};
    } else if (!options.filter.isEmpty()) {
        query += filterQuery(options);
    }
    const auto reply = co_await database.server->probe(database.path(query), body);
    const auto json = jsonOf(reply);
    if (!json)
        co_return fail(json.error());
    const auto last = Sequence::parse((*json)["last_seq"]);
    if (!last || !(*json)["results"].isArray())
        co_return fail(reply->unexpected("a list of changes"));
    ChangesPage page;
    page.changes = (*json)["results"].toArray();
    page.last = *last;
    page.remaining = integerOf((*json)["pending"]);
    co_return page;
}

QCoro::Task<std::optional<bool>> filterReadsUser(Database source, JobOptions options) {
    // The built-in filters have no design document's name before their own.
    if (!options.filter.contains('/'))
        co_return false;
    const QString path = source.path("/_design/" + escaped(options.filter.section('/', 0, 0)));
    const auto reply = co_await source.server->probe(path);
    const auto design = jsonOf(reply);
    if (!design)
        co_return std::nullopt;
    co_return (*design)["filters"][options.filter.section('/', 1)].toString().contains("userCtx");
}

QCoro::Task<Result<qint64>> FilteredBacklog::count(Database source, JobOptions options, Sequence position,
                                                   const Clock* clock) {
    constexpr int mostCounted = 500;
    constexpr Duration restAfterTimeout = 10min;
    const Instant asked = clock->now();
    if (position != m_position) {
        m_position = m_rejectedUpTo = position;
        m_tooSlow.reset();
    }
    if (m_tooSlow && std::chrono::abs(asked - m_tooSlowAt) < restAfterTimeout)
        co_return fail(*m_tooSlow);

    const auto page = co_await readChanges(source, options, m_rejectedUpTo, mostCounted);
    if (!page) {
        // The server has just answered a plain request, so the other jobs' probes need not be held back.
        source.server->forgetOutage();
        if (clock->now() - asked >= source.server->connection().limits.deadline * 9 / 10) {
            m_tooSlow = page.error();
            m_tooSlowAt = asked;
        }
        co_return fail(page.error());
    }
    qint64 waiting = page->changes.size();
    if (waiting == 0)
        m_rejectedUpTo = page->last;
    if (waiting >= mostCounted)
        waiting += page->remaining.value_or(0);
    co_return waiting;
}

} // namespace hw::couchdb
