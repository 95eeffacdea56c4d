#include "models/systems/debezium/prometheus_workers.h"

#include "models/systems/debezium/exported_beans.h"

namespace hw::debezium {

PrometheusWorkers::PrometheusWorkers(HttpClient& http, const prometheus::Settings& settings, const Clock& clock)
    : m_reader(http, settings, {.metrics = exportedNames(), .nameLabel = "instance", .noun = "worker"}, clock) {}

QCoro::Task<Result<ScrapedWorkers>> PrometheusWorkers::read() {
    const Result<prometheus::Round> round = co_await m_reader.read();
    if (!round)
        co_return fail(round.error());
    QMap<QString, Instant> times;
    bool anyIsOld = false;
    for (const prometheus::Member& member : round->members) {
        if (!member.page)
            continue;
        times.insert(member.name, member.page->time);
        anyIsOld = anyIsOld || m_times.value(member.name) == member.page->time;
    }
    m_last.problems = round->problems;
    m_last.isRepeat = anyIsOld && times.keys() == m_times.keys();
    if (m_last.isRepeat)
        co_return ScrapedWorkers(m_last);

    m_times = times;
    m_last.workers.clear();
    for (const prometheus::Member& member : round->members)
        m_last.workers.insert(member.name, member.page.and_then([](const prometheus::Page& page) {
            return beansInExposition(page.text);
        }));
    m_last.asOf = times.isEmpty() ? std::nullopt : std::optional(std::ranges::min(times) - round->skew);
    co_return ScrapedWorkers(m_last);
}

} // namespace hw::debezium
