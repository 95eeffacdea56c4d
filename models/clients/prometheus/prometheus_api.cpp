#include "models/clients/prometheus/prometheus_api.h"

#include "models/clients/prometheus/prometheus_text.h"
#include "models/text/address.h"
#include "models/text/json.h"
#include "models/text/redaction.h"
#include "models/text/wording.h"

#include <QRegularExpression>

#include <cmath>

namespace hw::prometheus {
namespace {

QString inSeconds(Duration duration) {
    return QString::number(toSeconds(duration), 'f', 3);
}

/// A regular expression that matches only `text`, as it stands within a PromQL string.
QString literalPattern(QString text) {
    static const QRegularExpression special(R"(([\\.+*?()|\[\]{}^$]))");
    return text.replace(special, R"(\\1)").replace('\\', R"(\\)").replace('"', R"(\")").replace('\n', R"(\n)");
}

QString selectorOf(const QString& names, const QString& own, const QStringList& instances) {
    static const QRegularExpression oneName(R"(^\w+$)");
    QStringList matchers{(names.contains(oneName) ? "__name__=\"" : "__name__=~\"") + names + '"'};
    if (!own.isEmpty())
        matchers << own;
    QStringList patterns;
    for (const QString& instance : instances)
        patterns << literalPattern(instance);
    if (!patterns.isEmpty())
        matchers << "instance=~\"" + patterns.join('|') + '"';
    return '{' + matchers.join(',') + '}';
}

std::optional<Series> seriesFrom(const QJsonObject& entry) {
    constexpr double latestSecond = 1e11;
    if (!entry["metric"].isObject())
        return std::nullopt;
    Series series;
    const QJsonObject metric = entry["metric"].toObject();
    for (auto label = metric.begin(); label != metric.end(); ++label)
        series.labels.insert(label.key(), label.value().toString());
    series.name = series.labels.take("__name__");

    const QJsonArray values = entry["values"].toArray();
    series.points.reserve(values.size());
    for (const auto& each : values) {
        const QJsonArray pair = each.toArray();
        const double seconds = pair.at(0).toDouble(-1);
        const auto value = parseMetricValue(pair.at(1).toString().toStdString());
        if (seconds < 0 || seconds > latestSecond || !value)
            return std::nullopt;
        series.points.push_back({fromUnixMs(std::llround(seconds * 1000)), *value});
    }
    return std::ranges::is_sorted(series.points, {}, &Point::time) ? std::optional(std::move(series))
                                                                   : std::nullopt;
}

Result<Answer> answerIn(const HttpReply& reply) {
    const auto json = reply.json();
    if (!json)
        return fail(json.error());
    if ((*json)["status"] == "error")
        return badReply(reply.server + " could not run the query: " + excerpt((*json)["error"].toString()));
    const QJsonValue data = (*json)["data"];
    if ((*json)["status"] != "success" || data["resultType"] != "matrix")
        return fail(reply.unexpected("the result of a Prometheus query"));

    Answer answer;
    for (const auto& warning : (*json)["warnings"].toArray())
        answer.warnings << excerpt(warning.toString());
    if ((*json)["isPartial"].toBool())
        answer.warnings << "the response is partial";
    for (const auto& entry : data["result"].toArray()) {
        auto series = seriesFrom(entry.toObject());
        if (!series)
            return badReply(reply.server + " sent a series that cannot be read");
        // A native histogram has no plain values.
        if (!series->points.empty())
            answer.series.push_back(std::move(*series));
    }
    return answer;
}

} // namespace

Result<QString> parseSelector(const QString& selector) {
    static const QRegularExpression matcher(
        R"re(\G\s*([A-Za-z_]\w*)\s*(=~|!~|!=|=)\s*("(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`[^`]*`)\s*(?:,|$))re");
    QString text = selector.trimmed();
    if (text.startsWith('{') && text.endsWith('}'))
        text = text.mid(1, text.size() - 2).trimmed();
    QStringList matchers;
    for (qsizetype at = 0; at < text.size();) {
        const auto match = matcher.match(text, at);
        if (!match.hasMatch())
            return invalid(QString(R"(must be label matchers such as {cluster="prod"}, but has: %1)")
                               .arg(excerpt(text.mid(at), 60)));
        if (match.captured(1) == "__name__")
            return invalid("must not name metrics: Highwater chooses them");
        matchers << match.captured(1) + match.captured(2) + match.captured(3);
        at = match.capturedEnd();
    }
    return matchers.join(',');
}

QString Api::select(const QString& names, const QStringList& instances) const {
    if (m_selectorIsForUp && !instances.isEmpty())
        return selectByInstance(names, instances);
    return selectorOf(names, m_settings.matchers, instances);
}

QString Api::selectByInstance(const QString& names, const QStringList& instances) {
    return selectorOf(names, {}, instances);
}

QString Api::title() const {
    return "Prometheus at " + serverOf(m_settings.connection.url);
}

QCoro::Task<Result<Answer>> Api::samples(QString selector, Duration window, std::optional<Instant> end) {
    const auto seconds = std::chrono::ceil<std::chrono::seconds>(window).count();
    QString path = "/api/v1/query?query=" + escaped(selector + '[' + QString::number(seconds) + "s]");
    if (end)
        path += "&time=" + inSeconds(end->time_since_epoch());
    return ask(path);
}

QCoro::Task<Result<Answer>> Api::evaluate(QString expression, Steps steps) {
    return ask(
        "/api/v1/query_range?query=" + escaped(expression) + "&start=" + inSeconds(steps.first.time_since_epoch()) +
        "&end=" + inSeconds(steps.at(steps.count - 1).time_since_epoch()) + "&step=" + inSeconds(steps.step));
}

QCoro::Task<Result<Answer>> Api::ask(QString path) {
    HttpRequest request = m_session.request(path);
    request.headers = m_settings.headers;
    const Instant asked = m_clock.now();
    const auto reply = co_await m_session.send(request);
    if (!reply)
        co_return fail(reply.error());
    // The header has whole seconds, and was written at some time during the request.
    if (const auto date = parseHttpDate(QString::fromLatin1(reply->headers.value("date")))) {
        const auto fits = [&](Duration skew) {
            return *date + 2s >= asked + skew && *date - 2s <= m_clock.now() + skew;
        };
        if (fits(0ms))
            m_skew = 0ms;
        else if (!fits(m_skew))
            m_skew = *date + 500ms - m_clock.now();
    }
    co_return answerIn(*reply);
}

} // namespace hw::prometheus
