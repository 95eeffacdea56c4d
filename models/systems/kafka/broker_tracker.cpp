#include "models/systems/kafka/broker_tracker.h"

#include "models/systems/kafka/broker_rules.h"
#include "models/systems/kafka/broker_sight.h"
#include "models/text/json.h"
#include "models/text/wording.h"

#include <array>

namespace hw::kafka {
namespace {

using Name = BrokerMetrics;

void deriveFigures(Broker& broker, const BrokerMetrics& metrics, std::optional<qint64> configured) {
    broker.figures = metrics.gauges;
    broker.derived.clear();
    const auto derive = [&](const char* name, double value) {
        if (value >= 0 && !broker.figures.contains(name)) {
            broker.figures[name] = value;
            broker.derived << name;
        }
    };
    // Fetchers start on demand, so num.replica.fetchers is no measure of how many there should be.
    const auto fetchers = static_cast<double>(metrics.fetchersEverRun);
    if (const auto dead = broker.figure(Name::deadFetchers))
        derive(Name::aliveFetchers, fetchers - *dead);
    else if (const auto alive = broker.figure(Name::aliveFetchers))
        derive(Name::deadFetchers, std::max(0.0, fetchers - *alive));

    const auto rate = broker.figure(Name::cleanerLiveRate);
    if (const auto alive = broker.figure(Name::aliveCleaners)) {
        if (configured)
            derive(Name::deadCleaners, static_cast<double>(*configured) - *alive);
        else if (rate && *rate > 0.001)
            derive(Name::deadCleaners, std::round(*alive / *rate) - *alive);
        else if (rate)
            derive(Name::deadCleaners, 1); // None lives, so at least one has died.
    }
    if (const auto dead = broker.figure(Name::deadCleaners); dead && configured)
        derive(Name::aliveCleaners, static_cast<double>(*configured) - *dead);
    if (const auto alive = broker.figure(Name::aliveCleaners); alive && configured > 0)
        derive(Name::cleanerLiveRate, *alive / static_cast<double>(*configured));
}

Glance glanceAt(const Broker& broker) {
    struct Trouble {
        const char* figure;
        const char* noun;
        const char* condition;
        const char* outlook;
    };
    static constexpr std::array worstFirst{
        Trouble{Name::deadFetchers, "fetcher", "dead", "stays dead until a restart"},
        Trouble{Name::deadCleaners, "cleaner", "dead", "compacted topics grow"},
        Trouble{Name::offlineLogDirectories, "disk", "offline", "stays offline until a restart"},
        Trouble{Name::offlinePartitions, "partition", "offline", ""},
        Trouble{Name::failedPartitions, "partition", "not fetched", ""},
        Trouble{Name::uncleanablePartitions, "partition", "uncleanable", "stays so until a restart"},
        Trouble{Name::underReplicated, "partition", "under-replicated", ""}};
    Glance glance{.series = Name::maxLag, .seriesTitle = "messages behind", .calmBelow = 1000};
    if (const auto lag = broker.count(Name::maxLag))
        glance.behind = counted(*lag, "message");
    for (const Trouble& trouble : worstFirst) {
        // A dead fetcher's lag stands still, so the trouble itself is the better measure.
        if (const qint64 count = broker.count(trouble.figure).value_or(0); count > 0) {
            const QString text = counted(count, trouble.noun) + ' ' + trouble.condition;
            return {.headline = text.size() > 20 ? grouped(count) + ' ' + trouble.condition : text,
                    .behind = text,
                    .outlook = trouble.outlook,
                    .series = trouble.figure,
                    .seriesTitle = QString("%1s %2").arg(trouble.noun, trouble.condition),
                    .calmBelow = 2};
        }
    }
    return glance;
}

} // namespace

void Tracker::followDeaths(const QString& name, Known& known, Update& update) {
    constexpr qsizetype mostDeaths = 100;
    QList<Death>& deaths = known.broker.deaths;
    for (const auto& [thread, gauge] :
         {std::pair{Death::Thread::Fetcher, Name::deadFetchers}, {Death::Thread::Cleaner, Name::deadCleaners}}) {
        const auto dead = known.broker.count(gauge);
        if (!dead)
            continue;
        if (const Sighting before = known.sightings.value(gauge); *dead > before.dead) {
            Death death{.thread = thread, .before = update.time};
            if (known.sightings.contains(gauge))
                death.after = before.time;
            deaths << death;
            const QString who = thread == Death::Thread::Fetcher ? "fetcher" : "cleaner";
            const QString what = death.after ? " died" : " found dead";
            update.events << Event{.time = update.time, .pipeline = name, .label = who + what};
        }
        for (Death& death : deaths) {
            if (death.thread == thread && *dead == 0 && !death.cleared)
                death.cleared = update.time;
        }
        known.sightings[gauge] = {*dead, update.time};
    }
    deaths.remove(0, std::max<qsizetype>(0, deaths.size() - mostDeaths));
}

PipelineSummary Tracker::trackBroker(const BrokerReading& reading, Update& update) {
    Known& known = m_memory.brokers[reading.name];
    Broker& broker = known.broker;
    deriveFigures(broker, reading.metrics.value_or(BrokerMetrics{}), reading.cleanerThreads);
    followDeaths(reading.name, known, update);
    for (auto figure = broker.figures.cbegin(); figure != broker.figures.cend(); ++figure)
        update.samples << Sample{reading.name, figure.key(), figure.value()};
    const bool degraded = judgeBroker(reading.name, broker, m_rules.of(reading.name), known.aboveSince, update);

    PipelineSummary summary{.id = reading.name, .name = reading.name, .outOfSight = !reading.metrics};
    for (const char* name : {Name::deadFetchers, Name::aliveFetchers, Name::deadCleaners, Name::aliveCleaners,
                             Name::cleanerLiveRate, Name::uncleanablePartitions})
        summary.values[name] = orNull(broker.figure(name));
    summary.glance = glanceAt(broker);
    summary.values["derived"] = QJsonArray::fromStringList(broker.derived);
    describeSight(reading, broker, known.sightings.keys(), summary);
    if (degraded) {
        summary.state = "degraded";
        summary.health = worst(summary.health, Health::Warning);
    } else if (summary.health == Health::Ok) {
        summary.state = "healthy";
        summary.note = broker.deaths.isEmpty()
                           ? "No thread has died."
                           : "No thread is dead now, but one has died while it was watched: see Deaths.";
    }
    return summary;
}

QList<BrokerReading> Tracker::missedBrokers(const Reading& reading, Instant now) const {
    QList<BrokerReading> missed;
    for (auto known = m_memory.brokers.begin(); reading.discovered && known != m_memory.brokers.end(); ++known) {
        // Forgetting a broker withdraws its findings, so one with a dead thread is missed for much longer.
        const bool recent = std::ranges::any_of(known->sightings, [now](const Sighting& sighting) {
            return now - sighting.time <= (sighting.dead > 0 ? 7 * 24h : 1h);
        });
        if (recent &&
            std::ranges::find(reading.brokers, known.key(), &BrokerReading::name) == reading.brokers.end())
            missed << BrokerReading{known.key(), {}, fail(Failure::Kind::NotFound, "Prometheus no longer has it")};
    }
    std::ranges::sort(missed, {}, &BrokerReading::name);
    return missed;
}

Update Tracker::track(const Reading& reading, Instant now) {
    Update update{now};
    QHash<QString, Broker> records;
    const QList<BrokerReading> brokers = reading.brokers + missedBrokers(reading, now);
    for (const BrokerReading& broker : brokers) {
        update.pipelines << trackBroker(broker, update);
        records.insert(broker.name, m_memory.brokers[broker.name].broker);
    }
    // A broker that has left the list gets no condition, since its findings were not seen to clear.
    m_memory.brokers.removeIf([&](const auto& known) { return !records.contains(known.key()); });
    m_sender.send(records, update.records);

    const bool hasMetrics = !reading.cluster || reading.discovered || !brokers.isEmpty();
    if (hasMetrics)
        addUnreadBrokers(brokers, reading.problems, update);
    if (reading.discovered)
        update.remark = "read through Prometheus";
    if (reading.cluster) {
        // The cluster's metadata shows offline partitions, which is all that the brokers' metrics can lack.
        update.blindSpots.clear();
        m_memory.cluster.track(*reading.cluster, hasMetrics, m_rules, update);
    }
    return update;
}

} // namespace hw::kafka
