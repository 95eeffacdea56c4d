#include "models/clients/prometheus/prometheus_past.h"

#include <cmath>

namespace hw::prometheus {
namespace {

// Prometheus refuses more than 11,000 steps. A chart has no use for that many, and memory is the tighter bound.
constexpr qsizetype mostSteps = 240;
constexpr qsizetype fewestSteps = 12;
constexpr qsizetype mostPoints = 2'400'000;
constexpr qsizetype mostPointsInAQuery = 200'000;

} // namespace

Past::Past(Reader& reader) : m_reader(reader) {
    qsizetype series = 1;
    for (const Target& target : reader.roster().targets) {
        if (!target.page)
            continue;
        series += target.page->seriesCount;
        // The interval of a target that has been scraped once is a guess.
        if (target.seen.from < target.seen.to)
            m_interval = std::max(m_interval, target.interval);
    }
    if (m_interval == 0ms)
        m_interval = Target().interval;
    const Duration span = reader.api().settings().backfill;
    const Duration finest = span / std::clamp(mostPoints / series, fewestSteps, mostSteps);
    const Duration step = std::max<Duration>(std::chrono::ceil<std::chrono::seconds>(finest),
                                             std::chrono::round<std::chrono::seconds>(m_interval));
    m_steps.step = std::max<Duration>(step, 1s);
    m_steps.count = span / m_steps.step + 1;
    // Query front ends move a range onto multiples of its step, so it starts on one. It ends where every scrape has
    // surely arrived, so that all its queries see the same ones.
    const Instant settled = reader.api().now() - std::min<Duration>(m_interval, 10s);
    m_steps.first = settled - settled.time_since_epoch() % m_steps.step - m_steps.step * (m_steps.count - 1);
}

QCoro::Task<Result<Answer>> Past::whole(QString expression) {
    auto answer = co_await m_reader.api().evaluate(expression, m_steps);
    // A chart cannot say that a total of the past lacks something.
    if (answer && !answer->warnings.isEmpty())
        co_return badReply("Prometheus warns that its answer may be partial (" + answer->warnings.first() + ')');
    co_return answer;
}

QCoro::Task<Result<void>> Past::fetchScrapes() {
    const QString selector = m_reader.api().select("up");
    const auto up = co_await whole(selector);
    if (!up)
        co_return fail(up.error());
    const QString timestamps = "timestamp(" + selector + ')';
    const auto times = co_await whole(timestamps);
    if (!times)
        co_return fail(times.error());

    for (const Series& series : up->series) {
        Scrapes& scrapes = m_scrapes[keyOf(series.labels)];
        scrapes.labels = series.labels;
        for (const Point& point : series.points)
            scrapes.up.insert(point.time, point.value);
    }
    for (const Series& series : times->series) {
        const auto scrapes = m_scrapes.find(keyOf(series.labels));
        for (const Point& point : series.points) {
            if (scrapes != m_scrapes.end() && point.value >= 0 &&
                point.value <= toSeconds(point.time.time_since_epoch()) + 1)
                scrapes->times.insert(point.time, fromUnixMs(std::llround(point.value * 1000)));
        }
    }
    plan();
    co_return Result<void>();
}

void Past::plan() {
    const QMap<QString, Target>& present = m_reader.roster().targets;
    qsizetype largest = 1;
    for (const Target& target : present)
        largest = std::max(largest, target.page ? target.page->seriesCount : 0);
    QMap<QString, qsizetype> points;
    for (auto scrapes = m_scrapes.cbegin(); scrapes != m_scrapes.cend(); ++scrapes) {
        const Target target = present.value(scrapes.key());
        if (const bool stranger = target.fetched && target.name.isEmpty(); !stranger)
            points[scrapes->labels["instance"]] +=
                (target.page ? target.page->seriesCount : largest) * scrapes->up.size();
    }
    m_batches = inBatches({points.keyValueBegin(), points.keyValueEnd()}, mostPointsInAQuery);
}

QCoro::Task<Result<bool>> Past::advance() {
    const QDeadlineTimer turn(1s);
    if (!m_batches) {
        if (const auto fetched = co_await fetchScrapes(); !fetched)
            co_return fail(fetched.error());
    }
    QList<Labels> targets;
    for (const Scrapes& scrapes : std::as_const(m_scrapes))
        targets << scrapes.labels;
    while (!m_batches->isEmpty()) {
        const QString selector = m_reader.api().select(m_reader.subject().metrics, m_batches->first());
        auto answer = co_await whole(selector);
        if (!answer)
            co_return fail(answer.error());
        m_expositions.insert(byTarget(std::move(answer->series), targets));
        m_batches->removeFirst();
        if (turn.hasExpired())
            break;
    }
    co_return m_batches->isEmpty();
}

void Past::play(const std::function<void(Instant, const Round&)>& visit) const {
    Roster roster(m_reader.subject());
    for (qsizetype index = 0; index < m_steps.count; ++index) {
        const Instant step = m_steps.at(index);
        for (auto exposition = m_expositions.begin(); exposition != m_expositions.end(); ++exposition) {
            const Scrapes scrapes = m_scrapes[exposition.key()];
            if (!scrapes.times.contains(step))
                continue;
            const Instant scraped = scrapes.times[step];
            Target& target = roster.targets[exposition.key()];
            target.labels = scrapes.labels;
            target.name = target.nameBy(m_reader.subject().nameLabel, *exposition);
            target.seen = {scrapes.times.first(), scraped};
            target.up = scrapes.up.value(step) == 1;
            target.interval = m_interval;
            if (!target.up)
                continue;
            // A range query stamps each value with its step, but rates need the time of the scrape.
            Page page = exposition->page(step - 1ms, step);
            page.time = scraped;
            target.turnTo(std::move(page));
        }
        Round round = roster.round(step);
        round.skew = m_reader.api().skew();
        visit(step - round.skew, round);
    }
}

} // namespace hw::prometheus
