#include "tests/support/fake_prometheus.h"

#include "models/text/wording.h"

#include <QJsonArray>
#include <QRegularExpression>

namespace hw::test {
namespace {

bool selects(const QString& query, const FakePrometheus::Labels& labels) {
    static const QRegularExpression matcher(R"re((\w+)(=~|=)"((?:[^"\\]|\\.)*)")re");
    static QHash<QString, QRegularExpression> compiled;
    for (auto matches = matcher.globalMatch(query); matches.hasNext();) {
        const auto match = matches.next();
        const QString wanted = match.captured(3).replace(R"(\\)", R"(\)");
        const QString value = labels.value(match.captured(1));
        if (!compiled.contains(wanted))
            compiled.insert(wanted, QRegularExpression(QRegularExpression::anchoredPattern(wanted)));
        if (match.captured(2) == "=" ? value != wanted : !value.contains(compiled[wanted]))
            return false;
    }
    return true;
}

Duration durationIn(const FakeServer::Request& request, const char* key) {
    return Duration(qRound64(request.query(key).toDouble() * 1000));
}

} // namespace

FakePrometheus::FakePrometheus(const Clock& clock) : m_clock(clock) {
    answer = [this](const Request& request) { return healthy(request); };
}

QString FakePrometheus::queryOf(const Request& request) {
    return QUrl::fromPercentEncoding(request.target.split('=').value(1).split('&').first());
}

void FakePrometheus::scrape(const Labels& target, const QByteArray& lines, Duration ago) {
    static const QRegularExpression label(R"((\w+)='([^']*)')");
    const Instant time = m_clock.now() + clockAhead - ago;
    QList<Labels>& last = m_lastScrape[target.toStdMap()];
    for (const Labels& ended : std::exchange(last, {}))
        m_series[ended.toStdMap()][time] = qQNaN();
    for (const QString& line : QString(lines.isEmpty() ? "up 0" : "up 1;" + lines).split(';')) {
        Labels labels = target;
        labels["__name__"] = line.section(' ', 0, 0).section('{', 0, 0);
        for (auto matches = label.globalMatch(line); matches.hasNext();) {
            const auto match = matches.next();
            labels[(target.contains(match.captured(1)) ? "exported_" : "") + match.captured(1)] = match.captured(2);
        }
        if (labels["__name__"] != "up")
            labels.remove(droppedLabel);
        m_series[labels.toStdMap()][time] = line.section(' ', -1).toDouble();
        last << labels;
    }
}

QJsonArray FakePrometheus::valuesOf(const Samples& samples, const Request& request) const {
    const QString query = queryOf(request);
    QJsonArray values;
    const auto add = [&](Instant time, double value) {
        values << QJsonArray{toSeconds(time.time_since_epoch()), QString::number(value, 'g', 17)};
    };
    if (request.path().endsWith("/query")) {
        const Instant end =
            request.query("time").isEmpty() ? m_clock.now() + clockAhead : Instant(durationIn(request, "time"));
        const std::chrono::seconds window(query.section('[', -1).chopped(2).toInt());
        for (auto sample = samples.upperBound(end - window); sample != samples.upperBound(end); ++sample) {
            if (!qIsNaN(*sample))
                add(sample.key(), *sample);
        }
        return values;
    }
    const Instant end(durationIn(request, "end"));
    const Duration step = durationIn(request, "step");
    for (Instant time(durationIn(request, "start")); time <= end; time += step) {
        auto sample = samples.upperBound(time);
        if (sample == samples.begin())
            continue;
        --sample;
        if (qIsNaN(*sample) || time - sample.key() > 5min)
            continue;
        add(time, query.startsWith("timestamp(") ? toSeconds(sample.key().time_since_epoch()) : *sample);
    }
    return values;
}

FakeServer::Reply FakePrometheus::healthy(const Request& request) const {
    if (request.path() != "/api/v1/query" && request.path() != "/api/v1/query_range")
        return {404, "404 page not found"};
    if (request.path().endsWith("range") &&
        durationIn(request, "end") - durationIn(request, "start") > 11'000 * durationIn(request, "step"))
        return json(QJsonObject{{"status", "error"}, {"error", "too many points"}}, 400);

    const QString query = queryOf(request);
    QJsonArray result;
    for (const auto& [labels, samples] : m_series) {
        const QJsonArray values = selects(query, Labels(labels)) ? valuesOf(samples, request) : QJsonArray();
        QJsonObject metric;
        for (const auto& [key, value] : labels) {
            if (key != "__name__" || !query.startsWith("timestamp("))
                metric[key] = value;
        }
        if (!values.isEmpty())
            result << QJsonObject{{"metric", metric}, {"values", values}};
    }
    Reply reply = json(QJsonObject{{"status", "success"},
                                   {"warnings", QJsonArray::fromStringList(warnings)},
                                   {"infos", QJsonArray{"this is no warning"}},
                                   {"data", QJsonObject{{"resultType", "matrix"}, {"result", result}}}});
    reply.headers
        << "Date: " + timeText(m_clock.now() + clockAhead, Zone::Utc, "ddd, dd MMM yyyy HH:mm:ss 'GMT'").toLatin1();
    return reply;
}

} // namespace hw::test
