#include "models/systems/debezium/connector_roster.h"

namespace hw::debezium {
namespace {

QStringList prefixesWithBeans(const Reading& reading) {
    return reading.metrics ? reading.metrics->keys() : QStringList();
}

QStringList unclaimed(QStringList prefixes, const QMap<QString, Sighting>& sightings) {
    prefixes.removeIf([&](const QString& prefix) { return sightings.contains(prefix); });
    return prefixes;
}

/// The prefix of the only connector that lacks one: the only prefix that lacks a connector. Otherwise empty.
QString lastPrefixLeft(const Reading& reading, const QStringList& notified,
                       const QMap<QString, Sighting>& sightings) {
    QStringList left = unclaimed(prefixesWithBeans(reading), sightings);
    if (left.isEmpty())
        left = unclaimed(notified, sightings);
    return left.size() == 1 ? left.first() : QString();
}

QList<ConnectUnit> unitsFromJmx(const Tasks& tasks) {
    QList<ConnectUnit> units;
    for (auto task = tasks.begin(); task != tasks.end(); ++task) {
        if (!task->state.isEmpty())
            units << ConnectUnit{"task " + task.key(), task->state};
    }
    if (!units.isEmpty())
        units.prepend({"connector"});
    return units;
}

void addFigures(const Reading& reading, Sighting& sighting) {
    const QString& name = sighting.connector.name;
    sighting.tasks = reading.workers.tasks.value(name);
    if (!sighting.listed)
        sighting.connector.units = unitsFromJmx(sighting.tasks);
    if (sighting.connector.isSink())
        return;
    if (reading.metrics && reading.metrics->contains(sighting.id))
        sighting.metrics = reading.metrics->value(sighting.id);
    sighting.beansMayBeHidden = reading.beansMayBeHidden && !sighting.metrics;
    if (reading.offsets.offsets.contains(name))
        sighting.offsets = reading.offsets.offsets.value(name);
    sighting.offsetsFailed = reading.offsets.failures.contains(name);
    if (!reading.log)
        return;
    for (const LogClue& clue : reading.log->clues) {
        const bool isNamed =
            clue.connector == (name.isEmpty() ? sighting.id : name) || clue.connector == sighting.id;
        if (clue.connector.isEmpty() ? sighting.connector.inEngine : isNamed)
            sighting.clues << clue;
    }
}

/// Lists the connector of a Debezium Server whose log is read, which has no beans while it cannot start.
void addFromEngineLog(const Reading& reading, QMap<QString, Sighting>& sightings) {
    if (!reading.log || !reading.log->engineConnector || !reading.connectUrl.isEmpty())
        return;
    const EngineConnector& logged = *reading.log->engineConnector;
    QString id = logged.prefix;
    if (id.isEmpty() && sightings.size() == 1)
        id = sightings.firstKey();
    if (id.isEmpty())
        return;
    sightings[id].id = id;
    ConnectStatus& connector = sightings[id].connector;
    connector.inEngine = true;
    if (!logged.host.isEmpty()) {
        connector.slot = logged.slot;
        connector.database = logged.port.isEmpty() ? logged.host : logged.host + ':' + logged.port;
    }
}

QString workerOf(const Sighting& sighting) {
    return sighting.connector.units.value(1).worker;
}

} // namespace

QString Roster::prefixOf(const QString& connectName, const Reading& reading) const {
    const QStringList withBeans = prefixesWithBeans(reading);
    // Offsets from under an earlier prefix stay beside the present one's.
    QStringList committed = reading.offsets.offsets.value(connectName).prefixes;
    if (committed.size() > 1)
        committed.removeIf([&](const QString& prefix) { return !withBeans.contains(prefix); });
    if (committed.size() == 1)
        return committed.first();
    if (m_loggedPrefixes.contains(connectName))
        return m_loggedPrefixes.value(connectName);
    for (auto known = m_known.begin(); known != m_known.end(); ++known) {
        if (known->present && known->settings.name == connectName && !known->prefixUnknown)
            return known.key();
    }
    return withBeans.contains(connectName) ? connectName : QString();
}

void Roster::addFromConnect(const Reading& reading, const QStringList& notified, Sightings& sightings) {
    const auto add = [&](const QString& id, const ConnectStatus& connector) -> Sighting& {
        return *sightings.insert(id, {.id = id, .connector = connector, .listed = true, .settingsKnown = true});
    };
    QList<ConnectStatus> withoutPrefix;
    for (auto entry = reading.connect->begin(); entry != reading.connect->end(); ++entry) {
        if (entry.key() == keyWithoutPrefix(entry->name))
            withoutPrefix << *entry;
        else
            add(entry.key(), *entry);
    }
    QList<ConnectStatus> byNameAlone;
    QList<ConnectStatus> unpaired;
    for (const ConnectStatus& connector : std::as_const(withoutPrefix)) {
        if (connector.isSink() || !connector.twins.isEmpty())
            byNameAlone << connector;
        else if (const QString prefix = prefixOf(connector.name, reading);
                 !prefix.isEmpty() && !sightings.contains(prefix))
            add(prefix, connector);
        else
            unpaired << connector;
    }
    if (const QString prefix = lastPrefixLeft(reading, notified, sightings);
        unpaired.size() == 1 && !prefix.isEmpty())
        add(prefix, unpaired.takeFirst());
    for (const ConnectStatus& connector : unpaired + byNameAlone) {
        // Connect's names and topic prefixes are chosen apart, so they can clash.
        const QString suffix = connector.isSink() ? " (sink)" : " (connector)";
        add(sightings.contains(connector.name) ? connector.name + suffix : connector.name, connector)
            .prefixUnknown = !connector.isSink();
    }
    m_connectWasRead = true;
    for (auto known = m_known.begin(); known != m_known.end(); ++known)
        known->present = sightings.contains(known.key());
}

void Roster::addFromJmx(const Reading& reading, const QStringList& notified, Sightings& sightings) const {
    const auto add = [&](const QString& id, const QString& connectName) -> Sighting& {
        const Known known = m_known.value(id);
        Sighting sighting{.id = id, .connector = known.settings, .settingsKnown = known.fromConnect};
        sighting.connector.name = connectName;
        return *sightings.insert(id, sighting);
    };
    QStringList unpaired;
    for (auto tasks = reading.workers.tasks.begin(); !reading.connect && tasks != reading.workers.tasks.end();
         ++tasks) {
        // A sink has no source task's counts, and may be named like a topic prefix.
        const bool isSource = tasks->first().polled.has_value();
        const QString prefix = prefixOf(tasks.key(), reading);
        if (!prefix.isEmpty() && (isSource || m_known.value(prefix).settings.name == tasks.key()))
            add(prefix, tasks.key());
        else if (isSource)
            unpaired << tasks.key();
    }
    const QStringList withBeans = unclaimed(prefixesWithBeans(reading), sightings);
    if (withBeans.isEmpty())
        unpaired.removeIf([&](const QString& name) { return !reading.workers.debeziumConnectors.contains(name); });
    if (const QString prefix = lastPrefixLeft(reading, notified, sightings);
        unpaired.size() == 1 && !prefix.isEmpty())
        add(prefix, unpaired.takeFirst());
    // Debezium's beans are gone, so only Connect's name is left to list it by.
    for (const QString& name : withBeans.isEmpty() ? unpaired : QStringList())
        add(name, name).prefixUnknown = true;

    // These beans may be those of a connector that is listed under Connect's name.
    if (reading.connect && std::ranges::any_of(std::as_const(sightings), &Sighting::prefixUnknown))
        return;
    for (const QString& prefix : unclaimed(withBeans, sightings))
        add(prefix, m_known.value(prefix).settings.name);
}

void Roster::addRemembered(const Reading& reading, const QMap<QString, Instant>& notified, Instant now,
                           Sightings& sightings) {
    const bool hasConnect = reading.connect || !reading.connectUrl.isEmpty();
    if (!hasConnect && reading.workerCount == 0 && !reading.metrics)
        m_known.clear();
    m_known.removeIf([&](QMap<QString, Known>::iterator known) {
        const bool renamed = known->prefixUnknown && !sightings.contains(known.key()) &&
                             std::ranges::any_of(std::as_const(sightings), [&](const Sighting& other) {
                                 return other.connector.name == known->settings.name;
                             });
        if (!hasConnect && now - known->lastSeen > 24h)
            known->present = false;
        return renamed || (!hasConnect && known->settings.isSink()) ||
               (!known->present && now - known->lastSeen > 24h && !notified.contains(known.key()));
    });
    for (const QString& id : unclaimed(m_known.keys(), sightings)) {
        if (const Known known = m_known.value(id); known.present)
            sightings.insert(id, {.id = id,
                                  .connector = known.settings,
                                  .settingsKnown = known.fromConnect,
                                  .prefixUnknown = known.prefixUnknown});
    }

    const bool ambiguous = std::ranges::any_of(std::as_const(sightings), &Sighting::prefixUnknown);
    for (const QString& id : ambiguous ? QStringList() : unclaimed(notified.keys(), sightings)) {
        // A connector's last notifications come as it is deleted.
        const Instant leftAt = m_known.contains(id) ? m_known.value(id).lastSeen + 1min : *m_watchingSince;
        const bool stillSends = notified[id] > leftAt && now - notified[id] < 24h;
        if (stillSends || (!m_known.contains(id) && !(hasConnect && m_connectWasRead)))
            sightings.insert(id, {.id = id, .connector = {.name = m_loggedPrefixes.key(id)}});
    }
}

Sighting::Jmx Roster::coverageOf(const Sighting& sighting, const Reading& reading, const Sightings& all) const {
    using enum Sighting::Jmx;
    if (!reading.metrics && reading.workerCount == 0)
        return NotConfigured;
    const qsizetype tasks = std::max<qsizetype>(1, sighting.connector.units.size() - 1);
    if (sighting.tasks.size() >= tasks || (sighting.metrics && sighting.metrics->streamingTasks >= tasks))
        return Covered;
    const QString worker = workerOf(sighting);
    if (tasks == 1 && reading.workers.workerIds.contains(worker))
        return NoTask;
    if (!reading.unreadWorkers.isEmpty())
        return Unread;
    if (sighting.metrics)
        return Elsewhere;
    if (!sighting.listed)
        return m_known.value(sighting.id, {.present = false}).present ? Vanished : Elsewhere;
    if (!reading.workers.tasks.isEmpty() || !reading.workers.workerIds.isEmpty() || worker.isEmpty())
        return Elsewhere;
    // Connect's beans cannot be read, so only Debezium's tell which worker this is.
    const auto isNeighbour = [&](const Sighting& other) { return other.metrics && workerOf(other) == worker; };
    return m_known.value(sighting.id).beansWorker == worker || std::ranges::any_of(all, isNeighbour) ? Covered
                                                                                                     : Elsewhere;
}

void Roster::remember(const Sighting& sighting, Instant now) {
    if (!sighting.listed && !sighting.metrics && sighting.tasks.isEmpty())
        return;
    Known& known = m_known[sighting.id];
    known.settings = sighting.connector;
    known.settings.units.clear();
    known.settings.inEngine = false;
    known.fromConnect = sighting.settingsKnown;
    known.prefixUnknown = sighting.prefixUnknown;
    known.present = true;
    known.lastSeen = now;
    if (sighting.metrics)
        known.beansWorker = workerOf(sighting);
}

QList<Sighting> Roster::sight(const Reading& reading, const QMap<QString, Instant>& notified, Instant now) {
    m_watchingSince = m_watchingSince.value_or(now);
    if (reading.log)
        m_loggedPrefixes.insert(reading.log->prefixes);
    Sightings sightings;
    if (reading.connect)
        addFromConnect(reading, notified.keys(), sightings);
    addFromJmx(reading, notified.keys(), sightings);
    addRemembered(reading, notified, now, sightings);
    addFromEngineLog(reading, sightings);
    for (Sighting& sighting : sightings)
        addFigures(reading, sighting);
    for (Sighting& sighting : sightings) {
        sighting.jmx = coverageOf(sighting, reading, sightings);
        remember(sighting, now);
    }

    // Only Connect can say that a connector has been deleted.
    m_ended = unclaimed(m_lastIds, sightings);
    m_ended.removeIf([&](const QString& id) {
        return reading.connect && m_known.contains(id) && now - m_known.value(id).lastSeen < 24h;
    });
    m_lastIds = sightings.keys();
    return sightings.values();
}

} // namespace hw::debezium
