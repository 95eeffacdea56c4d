#include "models/systems/cockroach/cluster_poller.h"

#include "models/systems/cockroach/prometheus_scrapes.h"

namespace hw::cockroach {

Poller::Poller(HttpClient& http, const Settings& settings, std::unique_ptr<SqlRowClient> sqlPort,
               const Clock& clock)
    : m_session(http, settings.console),
      m_sqlPort(std::move(sqlPort)),
      m_cluster(settings.cluster),
      m_jobs(m_session, m_sqlPort.get(), clock),
      m_scraper(m_session, http, settings.nodes, settings.cluster, clock),
      m_export(http, settings.exports, clock),
      m_clock(clock) {
    m_session.setTimeoutIsExplicit(settings.timeoutIsExplicit);
    if (settings.prometheus)
        m_prometheus.emplace(http, *settings.prometheus, prometheusSubject(), clock);
}

QCoro::Task<Result<FeedList>> Poller::readJobs() {
    if (!hasConsole() && !m_sqlPort)
        co_return invalid("the source has no url");
    const Instant asked = m_clock.now();
    if (m_silence && m_silence->during.contains(asked))
        co_return fail(Failure(m_silence->cause));
    auto feeds = co_await m_jobs.read();
    // A cluster that only Prometheus can reach would hold up every poll until the deadline.
    const Duration waited = m_clock.now() - asked;
    if (m_prometheus && !feeds && feeds.error().kind == Failure::Kind::Unreachable && waited > 5s)
        m_silence = Silence{{asked, asked + 5 * waited}, feeds.error()};
    co_return feeds;
}

QCoro::Task<Result<Reading>> Poller::read() {
    // A cluster that does not answer costs one timeout this way, not one after another.
    auto jobs = readJobs();
    Reading reading;
    if (!m_export.isEmpty()) {
        reading.scrapes = co_await m_export.read();
    } else if (!m_prometheus && !hasConsole()) {
        reading.scrapes.blindSpot =
            "No metrics are read, so lagging ranges, rates and slow commits cannot be seen. "
            "Give the source its url, its metrics_export or a prometheus.";
    } else if (!m_prometheus) {
        reading.scrapes = co_await m_scraper.read();
    } else if (const auto round = co_await m_prometheus->read()) {
        reading = readingOf(*round);
    } else {
        reading.scrapes.problems << round.error().message;
    }
    reading.feeds = co_await jobs;
    reading.hasUrl = hasConsole() || m_sqlPort;
    if (!reading.feeds && reading.scrapes.nodes.isEmpty()) {
        QStringList causes =
            m_prometheus || !m_export.isEmpty() ? reading.scrapes.failures().mid(0, 3) : QStringList();
        if (reading.hasUrl)
            causes << reading.feeds.error().message;
        co_return fail(reading.feeds.error().kind, causes.join("; "));
    }
    if (reading.feeds || !m_prometheus)
        reading.skew = m_jobs.skew();
    co_return reading;
}

Reading Poller::readingOf(const prometheus::Round& round) const {
    return {.scrapes = scrapesOf(round, m_cluster), .skew = round.skew};
}

void Poller::handle(const Request& request) {
    if (request.kind != Request::Kind::Refresh)
        return;
    m_session.retryRefusedPassword();
    m_session.v2().retryRefusedPassword();
    m_silence.reset();
    m_export.retryRefusedPassword();
    if (m_sqlPort)
        m_sqlPort->retryRefusedPassword();
    if (m_prometheus)
        m_prometheus->api().retryRefusedPassword();
}

} // namespace hw::cockroach
