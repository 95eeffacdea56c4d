#include "models/clients/prometheus/prometheus_reader.h"

#include "models/clients/http/lanes.h"
#include "models/text/redaction.h"
#include "models/text/wording.h"

namespace hw::prometheus {
namespace {

std::optional<Duration> usualGap(const std::vector<Point>& scrapes) {
    std::vector<Duration> gaps;
    for (size_t at = 1; at < scrapes.size(); ++at)
        gaps.push_back(scrapes[at].time - scrapes[at - 1].time);
    std::ranges::sort(gaps);
    return gaps.empty() ? std::nullopt : std::optional(gaps[(gaps.size() - 1) / 2]);
}

QStringList asProblems(const QStringList& warnings) {
    QStringList problems;
    for (const QString& warning : warnings)
        problems << "Prometheus warns that its answer may be partial (" + warning + ')';
    return problems;
}

} // namespace

Reader::DueTargets Reader::noteScrapes(const Answer& up) {
    DueTargets due;
    for (const Series& series : up.series) {
        const QString key = keyOf(series.labels);
        const std::vector<Point>& scrapes = series.points;
        Target& target = m_roster.targets[key];
        // Prometheus's clock has been set back, or a replica that is behind has answered.
        if (scrapes.back().time < target.fetched)
            target = {.name = target.name};
        target.labels = series.labels;
        target.seen = {scrapes.front().time, scrapes.back().time};
        target.up = scrapes.back().value == 1;
        target.interval = usualGap(scrapes).value_or(target.interval);

        const auto worked = std::ranges::find(scrapes.rbegin(), scrapes.rend(), 1.0, &Point::value);
        if (worked == scrapes.rend() ||
            (worked->time <= target.fetched && target.warnings.isEmpty() && !target.failure))
            continue;
        const auto back = [&](int count) {
            return scrapes.rend() - worked > count ? worked[count].time : worked->time - count * target.interval;
        };
        due[target.instance()] << Due{key, back(0), back(1), back(2)};
    }
    return due;
}

QList<QStringList> Reader::plan(const DueTargets& due) const {
    constexpr qsizetype mostSeries = 20'000;
    constexpr qsizetype guessedSeries = 2'000;
    // One that was last scraped long ago would widen the window of all that are asked for with it.
    QList<std::pair<QString, qsizetype>> current;
    QList<std::pair<QString, qsizetype>> old;
    for (auto instance = due.begin(); instance != due.end(); ++instance) {
        qsizetype weight = 0;
        bool isOld = false;
        for (const Due& each : *instance) {
            const Target target = m_roster.targets[each.key];
            weight += target.page ? target.page->seriesCount : target.fetched ? 1 : guessedSeries;
            isOld = isOld || m_api.now() - each.newest > 2 * target.interval + 5s;
        }
        (isOld ? old : current).emplaceBack(instance.key(), weight);
    }
    return inBatches(current, mostSeries) + inBatches(old, mostSeries);
}

void Reader::take(const Due& due, const Exposition& exposition, const QStringList& warnings) {
    Target& target = m_roster.targets[due.key];
    // A page that came with warnings gives way to the same one without.
    if (!target.warnings.isEmpty())
        target.page = std::exchange(target.earlier, std::nullopt);
    target.warnings = warnings;
    target.failure.reset();

    Page previous = exposition.page(due.before, due.previous);
    Page newest = exposition.page(due.previous, due.newest);
    if (previous.seriesCount > 0 || newest.seriesCount > 0)
        target.name = target.nameBy(m_subject.nameLabel, exposition);
    // Remote write delivers a scrape in pieces. One that lacks series is believed when the next lacks them too.
    const bool whole = newest.seriesCount >= previous.seriesCount;
    if (!whole || !target.page)
        target.turnTo(std::move(previous));
    if (whole)
        target.turnTo(std::move(newest));
    target.fetched = whole ? due.newest : due.previous;
}

QCoro::Task<> Reader::fetch(QStringList instances, const DueTargets* due, std::optional<Failure>* outage) {
    QList<Due> wanted;
    for (const QString& instance : std::as_const(instances))
        wanted << due->value(instance);
    const Instant from = std::ranges::min(wanted, {}, &Due::before).before;
    const Instant to = std::ranges::max(wanted, {}, &Due::newest).newest;

    // Once one query has gone unanswered, the others would each only wait as long.
    Result<Answer> answer = fail(outage->value_or(Failure()));
    bool withoutSelector = false;
    if (!outage->has_value()) {
        const QString selector = m_api.select(m_subject.metrics, instances);
        const Duration window = std::max<Duration>(1s, to - from);
        const std::optional<Instant> end = to;
        const bool neverRead =
            std::ranges::all_of(m_roster.targets, [](const Target& each) { return each.name.isEmpty(); });
        answer = co_await m_api.samples(selector, window, end);
        // `metric_relabel_configs` may drop one of the selector's labels from everything but `up`.
        const QString wider = Api::selectByInstance(m_subject.metrics, instances);
        withoutSelector = neverRead && answer && answer->series.empty() && wider != selector;
        if (withoutSelector)
            answer = co_await m_api.samples(wider, window, end);
    }
    if (!answer) {
        if (answer.error().kind == Failure::Kind::Unreachable)
            *outage = answer.error();
        for (const Due& each : std::as_const(wanted))
            m_roster.targets[each.key].failure = answer.error();
        co_return;
    }
    QList<Labels> labels;
    for (const Target& target : std::as_const(m_roster.targets))
        labels << target.labels;
    const auto expositions = byTarget(std::move(answer->series), labels);
    if (withoutSelector && !expositions.isEmpty())
        m_api.keepSelectorForUp();
    for (const Due& each : std::as_const(wanted))
        take(each, expositions.value(each.key), asProblems(answer->warnings));
}

QCoro::Task<Result<Round>> Reader::read() {
    constexpr int lanes = 4;
    const QString selector = m_api.select("up");
    const std::optional<Instant> present;
    const auto up = co_await m_api.samples(selector, Roster::window, present);
    if (!up)
        co_return fail(up.error().kind, "Prometheus cannot be read: " + up.error().message);

    // However long the fetches take, a target is as fresh as it was when `up` was read.
    const Instant now = m_api.now();
    const DueTargets due = noteScrapes(*up);
    const QList<QStringList> batches = plan(due);
    std::optional<Failure> outage;
    const std::function<QCoro::Task<>(qsizetype)> each = [&](qsizetype at) {
        return fetch(batches[at], &due, &outage);
    };
    co_await forEachInLanes(batches.size(), lanes, each);

    Round round = m_roster.round(now);
    round.skew = m_api.skew();
    round.problems = asProblems(up->warnings) + round.problems;
    round.problems.removeDuplicates();
    if (!round.members.isEmpty())
        co_return round;
    const QString matchers = '{' + excerpt(m_api.settings().matchers) + '}';
    const QString cause =
        up->series.empty()
            ? QString("%1 has scraped no target that matches %2 in the last %3: check the tenant, and that the "
                      "selector uses only labels that `up` has")
                  .arg(m_api.title(), matchers, roughly(Roster::window))
            : QString("%1 has %2 for %3, but no %4's metrics from any: check the selector, and the rules that drop "
                      "metrics")
                  .arg(m_api.title(), counted(std::ssize(up->series), "target"), matchers, m_subject.noun);
    co_return fail(Failure::Kind::NotFound, (round.problems << cause).join("; "));
}

} // namespace hw::prometheus
