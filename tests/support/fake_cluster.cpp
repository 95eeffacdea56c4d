#include "tests/support/fake_cluster.h"

#include "models/text/json.h"
#include "models/text/wording.h"

namespace hw::test {
namespace {

QJsonObject zoneWithTtl(int seconds) {
    return {{"raw_config_sql", QString("CONFIGURE ZONE USING\n\tgc.ttlseconds = %1,").arg(seconds)}};
}

} // namespace

FakeCluster::FakeCluster(const Clock& clock) : m_clock(clock) {
    answer = [this](const Request& request) { return healthy(request); };
}

QJsonObject FakeCluster::describe(const Job& job, bool asSqlRow) const {
    const QString highWater = job.highWater
                                  ? QString::number(unixMs(*job.highWater + clockAhead)) + "323123.0000000007"
                              : oldDialect ? "0E-10"
                                           : "";
    QJsonObject entry{{"id", oldDialect && !asSqlRow ? QJsonValue(job.id.toLongLong()) : QJsonValue(job.id)},
                      {"description", job.description},
                      {"status", job.status},
                      {"error", job.error},
                      {"created", rfc3339(job.created)},
                      {"modified", rfc3339(job.highWater.value_or(job.created))},
                      {"finished", job.finished ? QJsonValue(rfc3339(*job.finished)) : QJsonValue()},
                      {"someFutureField", QJsonObject{{"x", 1}}}};
    entry[oldDialect || asSqlRow ? "running_status" : "runningStatus"] = job.runningStatus;
    entry[asSqlRow ? "hw" : oldDialect ? "highwater_decimal" : "highwaterDecimal"] = highWater;
    if (asSqlRow)
        entry["full_table_names"] = QJsonArray::fromStringList(job.tables);
    return entry;
}

FakeServer::Reply FakeCluster::sql(const Request& request) const {
    const QJsonValue body = parseJson(request.body).value_or(QJsonValue());
    if (request.method != "POST" || request.headers["content-type"] != "application/json")
        return {400};
    if (!body["execute"].toBool())
        return json(QJsonObject{{"request", body}});

    const QString statement = body["statements"][0]["sql"].toString();
    QJsonArray rows;
    std::optional<QString> error;
    if (statement.contains("SHOW CHANGEFEED JOBS") && statement.contains("job_id::STRING") &&
        statement.contains("timestamp::STRING")) {
        for (const Job& job : jobs.mid(0, sqlError ? sqlError->second : -1))
            rows << describe(job, true);
        if (sqlError)
            error = sqlError->first;
    } else if (ttlSeconds && statement == R"(SHOW ZONE CONFIGURATION FROM TABLE "shop"."public"."orders")") {
        rows << zoneWithTtl(*ttlSeconds);
    } else if (defaultTtlSeconds && statement == "SHOW ZONE CONFIGURATION FROM RANGE default") {
        rows << zoneWithTtl(*defaultTtlSeconds);
    } else if (lacksMaxAge && statement.startsWith("SHOW CLUSTER SETTING")) {
        error = R"(unknown setting: "changefeed.protect_timestamp.max_age")";
    } else if (!maxAge.isEmpty() && statement.startsWith("SHOW CLUSTER SETTING")) {
        rows << QJsonObject{{"changefeed.protect_timestamp.max_age", maxAge}};
    } else {
        error = "user has no privilege";
    }
    QJsonObject result{{"statement", 1}};
    QJsonObject reply{{"num_statements", 1}};
    if (!rows.isEmpty())
        result["rows"] = rows;
    if (error)
        result["error"] = reply["error"] = QJsonObject{{"code", "XXUUU"}, {"message", *error}};
    reply["execution"] = QJsonObject{{"txn_results", QJsonArray{result}}};
    return json(reply);
}

FakeServer::Reply FakeCluster::route(const Request& request) {
    const QByteArray path = request.path();
    const QByteArray token = "dG9rZW4+" + QByteArray::number(session);
    if (forbidden.contains(path))
        return {403, "the role is too low"};
    if (path == "/_status/vars") {
        const int node = std::max(1, request.query("remote_node_id").toInt());
        QByteArray text = metrics.value(node);
        text.replace('@', oldDialect ? "" : "node_id=\"" + QByteArray::number(node) + "\",")
            .replace(",}", "}")
            .replace("{}", "");
        return text.isEmpty() ? Reply{503, "node unavailable"} : Reply{200, text};
    }
    if (path == "/api/v2/login/") {
        const QByteArray given = QByteArray::fromPercentEncoding(request.body.split('=').last().replace('+', ' '));
        return given == password.toUtf8() ? json(QJsonObject{{"session", QString(token)}})
                                          : Reply{401, "the provided credentials did not match"};
    }
    const bool proven = path.startsWith("/api/") ? request.headers["x-cockroach-api-session"] == token
                                                 : request.headers["cookie"] == "session=" + token;
    const bool bearerTaken = !path.startsWith("/api/") && request.headers["authorization"] == "Bearer " + bearer;
    if ((!password.isEmpty() || !bearer.isEmpty()) && !proven && !bearerTaken)
        return {401, "a valid authentication cookie is required"};

    QJsonArray list;
    if (path == "/_admin/v1/jobs" && request.query("type") == "5") {
        for (const Job& job : std::as_const(jobs))
            list << describe(job, false);
        return json(QJsonObject{{"jobs", list}});
    }
    if (path == "/api/v2/nodes/") {
        // Two to a page, and one that has left the cluster.
        const int offset = request.query("offset").toInt();
        for (const int node : metrics.keys().mid(offset, 2))
            list << QJsonObject{{"node_id", node}, {"liveness_status", 3}};
        list << QJsonObject{{"node_id", 99}, {"liveness_status", 5}};
        return json(QJsonObject{{"nodes", list}, {"next", offset + 2 < metrics.size() ? offset + 2 : 0}});
    }
    return path == "/api/v2/sql/" ? sql(request) : path == "/api/v2/logout/" ? json(QJsonObject()) : Reply{404};
}

FakeServer::Reply FakeCluster::healthy(const Request& request) {
    Reply reply = route(request);
    reply.headers
        << "Date: " + timeText(m_clock.now() + clockAhead, Zone::Utc, "ddd, dd MMM yyyy HH:mm:ss 'GMT'").toLatin1();
    return reply;
}

} // namespace hw::test
