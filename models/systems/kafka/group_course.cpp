#include "models/systems/kafka/group_course.h"

namespace hw::kafka {
namespace {

QString storedKey(const PartitionId& id) {
    return id.topic + '/' + QString::number(id.number);
}

void setExpiry(Place& place, const Stamp* stamp, const PartitionLog& log, Instant now) {
    if (!place.retention || place.lag == 0)
        return;
    // Retention goes by the records' own stamps, which may be older than their arrival.
    if (stamp && place.retention->age)
        place.expires = std::max(now, stamp->notBefore.value_or(Instant()) + *place.retention->age);
    if (!place.retention->bySize || !log.surelyKept || log.fastest <= 0)
        return;
    constexpr double longestSeconds = 90 * 86400;
    const double seconds = static_cast<double>(std::max<qint64>(0, *log.surelyKept - place.lag)) / log.fastest;
    const Instant full =
        now + std::chrono::floor<Duration>(std::chrono::duration<double>(std::min(seconds, longestSeconds)));
    if (seconds < longestSeconds && full < place.expires.value_or(endOfTime)) {
        place.expires = full;
        place.expiresBySize = true;
    }
}

} // namespace

qint64 GroupCourse::lag() const {
    qint64 total = 0;
    for (const Place& place : places)
        total += place.lag;
    return total;
}

std::optional<Instant> GroupCourse::waitingSince() const {
    std::optional<Instant> oldest;
    for (const Place& place : places) {
        if (place.waitingSince)
            oldest = std::min(*place.waitingSince, oldest.value_or(endOfTime));
    }
    return oldest;
}

void GroupCourse::chooseTopics(const GroupReading& group, const ClusterReading& cluster) {
    QStringList all = group.listed.topics;
    for (auto commit = group.commits->begin(); commit != group.commits->end(); ++commit) {
        const QString& topic = commit.key().topic;
        if (!all.contains(topic))
            all << topic;
        const auto seat = m_seats.constFind(commit.key());
        if (seat != m_seats.cend() && seat->committed != *commit && !m_inUse.contains(topic))
            m_inUse << topic;
    }
    all.removeIf([&](const QString& topic) { return !cluster.layout.topics.contains(topic); });
    all.sort();
    // A sink's tasks all subscribe alike, so a topic that they leave has not merely lost its consumer.
    if (group.isSinks && !group.listed.topics.isEmpty())
        m_inUse.clear();
    m_inUse << group.listed.topics;
    m_inUse.removeDuplicates();
    m_inUse.removeIf([&](const QString& topic) { return !all.contains(topic); });

    // Offsets outlive a subscription by days. Without members, nothing tells which are which.
    topics.clear();
    formerTopics.clear();
    for (const QString& topic : std::as_const(all))
        (m_inUse.contains(topic) || !hadMembers || m_inUse.isEmpty() ? topics : formerTopics) << topic;
}

void GroupCourse::countLoss(const PartitionId& id, qint64 committed, qint64 start, Instant now) {
    constexpr Duration lull = 1h;
    qint64& countedUpTo = m_lostUpTo[storedKey(id)];
    const qint64 more = start - std::max(committed, countedUpTo);
    if (more <= 0)
        return;
    if (!lastLoss || now - *lastLoss > lull)
        ++lossBouts;
    lost += more;
    lastLoss = now;
    lossTopic = id.topic;
    countedUpTo = start;
}

GroupCourse::Seat GroupCourse::firstSeat(const Place& place, qint64 start, Instant now) const {
    const auto known = m_neverRead.constFind(storedKey(place.id));
    if (known != m_neverRead.cend() && !place.committed && known->from <= place.end)
        return {.firstEnd = known->from,
                .wasEmpty = true,
                .wasAdded = known->wasAdded,
                .standsSince = now,
                .waitingSince = known->since};
    const bool wasAdded = place.id.number >= m_firstPartitions.value(place.id.topic);
    const qint64 firstEnd = wasAdded ? start : place.end;
    return {.committed = place.committed,
            .firstEnd = firstEnd,
            .wasEmpty = start == firstEnd,
            .wasAdded = wasAdded,
            .standsSince = now};
}

void GroupCourse::noteNeverRead() {
    m_neverRead.removeIf([this](const auto& each) { return !topics.contains(each.key().section('/', 0, 0)); });
    for (const Place& place : std::as_const(places)) {
        if (place.committed && m_neverRead.isEmpty())
            continue;
        const auto seat = m_seats.constFind(place.id);
        if (seat == m_seats.cend())
            continue;
        if (seat->wasEmpty && !place.committed && place.waitingSince)
            m_neverRead.insert(storedKey(place.id), {seat->firstEnd, *place.waitingSince, seat->wasAdded});
        else
            m_neverRead.remove(storedKey(place.id));
    }
}

Place GroupCourse::placeOn(const PartitionId& id, const GroupReading& group, const ClusterReading& cluster,
                           PartitionLog& log, Instant now) {
    Place place{.id = id, .end = log.end};
    if (const auto commit = group.commits->constFind(id); commit != group.commits->cend())
        place.committed = *commit;
    if (const auto retention = cluster.retention.constFind(id.topic); retention != cluster.retention.cend())
        place.retention = *retention;
    const qint64 start = log.start.value_or(0);

    auto seat = m_seats.find(id);
    if (seat == m_seats.end()) {
        seat = m_seats.insert(id, firstSeat(place, start, now));
    } else if (seat->committed != place.committed) {
        if (seat->wasAdded && !seat->committed && now - seat->waitingSince.value_or(now) >= 10s)
            lateStart = {id, now};
        m_advanced += std::max<qint64>(0, place.committed.value_or(0) - seat->committed.value_or(seat->firstEnd));
        *seat = {.committed = place.committed,
                 .firstEnd = log.end,
                 .reachedEnd = seat->reachedEnd,
                 .standsSince = now,
                 .everMoved = true};
        lastMoved = now;
    }
    place.standsSince = seat->standsSince = std::min(now, seat->standsSince);
    place.everMoved = seat->everMoved;
    place.isNew = !place.committed && seat->wasAdded;
    if (place.committed > log.end) {
        if (log.current)
            pastTheEnd = id;
        else // It read on after the end was last seen, and then the partition lost its leader.
            place.passedUpTo = log.ends.passedBy(log.end);
        return place;
    }
    // A partition that it has never committed on may be one that it starts at the end of, or one that it leaves to
    // others.
    const bool placed = place.committed || seat->wasEmpty;
    place.unplaced = !placed && start < log.end;
    if (!placed && (!hadMembers || !m_inUse.contains(id.topic)))
        return place;

    const qint64 position = place.committed.value_or(seat->firstEnd);
    seat->reachedEnd = seat->reachedEnd || place.committed == log.end;
    const bool readsOn = group.listed.members != 0 || !seat->reachedEnd;
    place.atMarker = place.committed == log.end - 1 && cluster.mayHaveMarkers() && readsOn;
    const bool onlyCompacts = place.retention && !place.retention->deletes;
    if (position < start && !place.atMarker && !onlyCompacts && placed)
        countLoss(id, position, start, now);

    const qint64 next = std::max(position, start);
    log.slowest = std::min(log.slowest, next);
    place.lag = place.atMarker ? 0 : log.end - next;
    const auto found = group.stamps.constFind(id);
    const Stamp* stamp = found == group.stamps.cend() || !placed ? nullptr : &*found;
    std::optional<Instant> passed = log.ends.passedBy(next);
    std::optional<Instant> waiting = log.ends.waitingSince(next);
    if (!passed && stamp && waiting) {
        // It had arrived before Highwater began to watch.
        waiting = std::min(*waiting, stamp->before);
        passed = std::min(stamp->notBefore, waiting);
    }
    seat->passedUpTo = std::max(seat->passedUpTo > now ? std::nullopt : seat->passedUpTo, passed);
    seat->waitingSince =
        waiting ? std::optional(std::min(*waiting, seat->waitingSince.value_or(now))) : std::nullopt;
    if (placed)
        place.passedUpTo = seat->passedUpTo;
    if (place.lag > 0)
        place.waitingSince = seat->waitingSince;
    // The stamp that was searched for is then an older message's, so the time of arrival stands in.
    const Stamp arrival{.notBefore = seat->passedUpTo};
    setExpiry(place, !placed && arrival.notBefore ? &arrival : stamp, log, now);
    return place;
}

void GroupCourse::followRuns(const GroupReading& group, std::optional<Instant> wasWaitingSince, Instant now) {
    const bool moved = lastMoved == now;
    const bool empty = group.listed.members == 0;
    if (moved && m_rested && wasWaitingSince)
        m_run = Run{.began = now, .restBefore = now - *wasWaitingSince};
    if (moved)
        m_rested = false;
    else if (empty)
        m_rested = true;
    if (!m_run)
        return;
    // A service that was down and is back keeps running. A batch job soon leaves again, having read what waited.
    if (now - m_run->began > m_run->restBefore / 4 && !m_rested) {
        restsFor.reset();
        m_lastRest.reset();
        m_run.reset();
    } else if (m_rested) {
        // A consumer that stays away for longer each time must not raise its own limit each time.
        if (waitingSince().value_or(now) >= m_run->began - m_run->restBefore / 4) {
            const Duration rest = m_run->restBefore;
            const bool wasAllowedFor = m_lastRest && rest <= 2 * *m_lastRest;
            restsFor = wasAllowedFor ? std::min(rest, *m_lastRest) : rest;
            m_lastRest = rest;
        }
        m_run.reset();
    }
}

void GroupCourse::follow(const GroupReading& group, const ClusterReading& cluster, PartitionLogs& logs,
                         Instant now) {
    constexpr Duration trendWindow = 5min;
    constexpr Duration rateWindow = 1min;
    hadMembers = hadMembers || group.listed.members > 0;
    mayHaveMarkers = cluster.mayHaveMarkers();
    chooseTopics(group, cluster);
    places.clear();
    unread.reset();
    pastTheEnd.reset();
    for (const QString& topic : std::as_const(topics)) {
        const QList<ClusterLayout::Partition> partitions = cluster.layout.topics.value(topic);
        if (!m_firstPartitions.contains(topic))
            m_firstPartitions.insert(topic, partitions.size());
        for (int number = 0; number < partitions.size(); ++number) {
            const PartitionId id{topic, number};
            const auto log = logs.find(id);
            if (partitions[number].leader && (log == logs.end() || !log->current))
                unread = id;
            places << (log == logs.end() ? Place{.id = id, .standsSince = now}
                                         : placeOn(id, group, cluster, *log, now));
        }
    }
    m_firstPartitions.removeIf([this](const auto& each) { return !topics.contains(each.key()); });
    // A former topic's commits are followed too, since one that moves is in use after all.
    for (auto commit = group.commits->begin(); !formerTopics.isEmpty() && commit != group.commits->end();
         ++commit) {
        if (formerTopics.contains(commit.key().topic))
            m_seats.insert(commit.key(), {.committed = *commit, .standsSince = now});
    }
    if (m_seats.size() > places.size() + group.commits->size())
        m_seats.removeIf([this](const auto& seat) { return !topics.contains(seat.key().topic); });

    noteNeverRead();
    followRuns(group, std::exchange(m_waitingSince, waitingSince()), now);
    m_advancedTrend.add(now, static_cast<double>(m_advanced), rateWindow);
    rate = m_advancedTrend.rate();
    ageTrend.add(now, toSeconds(now - waitingSince().value_or(now)), rateWindow);
    lagTrend.add(now, static_cast<double>(lag()), trendWindow);
}

} // namespace hw::kafka
