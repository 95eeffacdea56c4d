#include "models/systems/cockroach/cluster_poller.h"

#include "models/systems/cockroach/prometheus_scrapes.h"

namespace hw::cockroach {

Poller::Poller(HttpClient& http, const Connection& connection, QList<QUrl> nodes,
               const std::optional<prometheus::Settings>& prometheus, const Clock& clock)
    : m_session(http, connection),
      m_jobs(m_session, clock),
      m_scraper(m_session, http, std::move(nodes), clock),
      m_clock(clock) {
    if (prometheus)
        m_prometheus.emplace(http, *prometheus, prometheusSubject(), clock);
}

QCoro::Task<Result<FeedList>> Poller::readJobs() {
    if (m_session.connection().url.isEmpty())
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
    if (!m_prometheus) {
        reading.scrapes = co_await m_scraper.read();
    } else if (const auto round = co_await m_prometheus->read()) {
        reading = readingOf(*round);
    } else {
        reading.scrapes.problems << round.error().message;
    }
    reading.feeds = co_await jobs;
    reading.hasUrl = !m_session.connection().url.isEmpty();
    if (!reading.feeds && reading.scrapes.nodes.isEmpty()) {
        QStringList causes = m_prometheus ? reading.scrapes.failures().mid(0, 3) : QStringList();
        if (reading.hasUrl)
            causes << reading.feeds.error().message;
        co_return fail(reading.feeds.error().kind, causes.join("; "));
    }
    if (reading.feeds || !m_prometheus)
        reading.skew = m_jobs.skew();
    co_return reading;
}

Reading Poller::readingOf(const prometheus::Round& round) {
    return {.scrapes = scrapesOf(round), .skew = round.skew};
}

void Poller::handle(const Request& request) {
    if (request.kind != Request::Kind::Refresh)
        return;
    m_session.retryRefusedPassword();
    m_session.v2().retryRefusedPassword();
    m_silence.reset();
    if (m_prometheus)
        m_prometheus->api().retryRefusedPassword();
}

} // namespace hw::cockroach
