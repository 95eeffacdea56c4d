#include "models/systems/kafka/cluster_survey.h"

#include "models/systems/kafka/stamp_search.h"

namespace hw::kafka {
namespace {

QStringList topicsAmong(const Commits& offsets) {
    QStringList topics;
    for (auto each = offsets.begin(); each != offsets.end(); ++each) {
        if (!topics.contains(each.key().topic))
            topics << each.key().topic;
    }
    return topics;
}

QStringList topicsOf(const GroupReading& group) {
    return group.listed.topics + topicsAmong(group.commits.value_or(Commits()));
}

/// Its commits, and zero for the other partitions of its topics.
Commits positionsOf(const GroupReading& group, const ClusterLayout& layout) {
    Commits positions = group.commits.value_or(Commits());
    QStringList topics = positions.isEmpty() ? QStringList() : topicsOf(group);
    topics.removeDuplicates();
    for (const QString& topic : std::as_const(topics)) {
        for (int number = 0; number < layout.topics.value(topic).size(); ++number) {
            if (!positions.contains({topic, number}))
                positions.insert({topic, number}, 0);
        }
    }
    return positions;
}

bool isBelowStart(const GroupReading& group, const Offsets& starts) {
    const Commits commits = group.commits.value_or(Commits());
    for (auto commit = commits.begin(); commit != commits.end(); ++commit) {
        if (*commit < starts.value(commit.key(), 0))
            return true;
    }
    return false;
}

} // namespace

Result<ClusterReading> ClusterSurvey::take(ClusterClient& client, const GroupChoice& choice, const Clock& clock) {
    const Result<ClusterLayout> layout = client.layout();
    if (!layout)
        return fail(layout.error());
    ClusterReading reading{.layout = *layout, .awaitsPipelines = !choice.knowsPipelines()};
    const Result<GroupList> list = client.groups();
    if (!list)
        reading.listProblem = list.error().message;
    else if (!list->whole)
        reading.listProblem = "a broker did not answer";
    reading.listsAll = reading.listProblem.isEmpty() && choice.knowsPipelines();

    readCommits(client, list.value_or(GroupList()).groups, choice, clock.now(), reading);
    reading.endsAt = clock.now();
    readEnds(client, choice, reading);
    readStarts(client, reading);
    readRetention(client, clock.now(), reading);
    readStamps(client, reading);
    m_replicas.take(client, clock.now(), reading);
    // Every broker is asked for its groups, so all have answered unless that went wrong.
    if (!reading.listProblem.isEmpty())
        reading.silentBrokers = findSilentBrokers(client, reading.layout);
    return reading;
}

void ClusterSurvey::readCommits(ClusterClient& client, const QList<ListedGroup>& listed, const GroupChoice& choice,
                                Instant now, ClusterReading& reading) {
    // A group that is not watched is asked about now and then, in case it has begun to read a watched topic.
    constexpr Duration unwatchedEvery = 1min;
    constexpr qsizetype mostUnwatched = 500;
    const auto isWatched = [&](const ListedGroup& group) {
        const QStringList topics = group.topics + m_interests.value(group.id).topics;
        return choice.names(group.id) ||
               std::ranges::any_of(topics, [&](const QString& topic) { return choice.isWritten(topic); });
    };
    QList<ListedGroup> asked;
    QStringList ids;
    qsizetype unwatchedAsked = 0;
    QHash<QString, Interest> interests;
    for (const ListedGroup& group : listed) {
        if (interests.contains(group.id))
            continue;
        const Interest interest = interests[group.id] = m_interests.value(group.id);
        const bool watched = isWatched(group);
        if (!watched &&
            (std::chrono::abs(now - interest.readAt) < unwatchedEvery || unwatchedAsked == mostUnwatched)) {
            reading.unwatched << group.id;
            continue;
        }
        unwatchedAsked += watched ? 0 : 1;
        asked << group;
        ids << group.id;
    }
    // While a group moves to another coordinator, no broker may list it. Only its offsets say whether it is gone.
    const qsizetype listedAsked = asked.size();
    for (auto known = m_interests.cbegin(); reading.listsAll && known != m_interests.cend(); ++known) {
        if (interests.contains(known.key()))
            continue;
        if (const ListedGroup group{.id = known.key(), .members = known->members, .topics = known->subscribed};
            isWatched(group)) {
            interests.insert(group.id, *known);
            asked << group;
            ids << group.id;
        }
    }
    m_interests = interests;

    QList<Result<Commits>> commits = client.commits(ids);
    for (qsizetype at = 0; at < asked.size(); ++at) {
        if (at >= listedAsked && commits[at].value_or(Commits()).isEmpty()) {
            m_interests.remove(ids[at]);
            continue;
        }
        Interest& interest = m_interests[ids[at]];
        interest.readAt = now;
        interest.members = asked[at].members;
        const qsizetype hadOffsets = interest.offsetCount;
        if (commits[at]) {
            commits[at]->removeIf([&](const auto& commit) { return !reading.layout.find(commit.key()); });
            interest.topics = topicsAmong(*commits[at]);
            interest.offsetCount = commits[at]->size();
        }
        // A group whose members have died still needs the topics that they had not yet committed on.
        if (!asked[at].topics.isEmpty())
            interest.subscribed = asked[at].topics;
        else if (!interest.topics.isEmpty())
            asked[at].topics = interest.subscribed;
        if (isWatched(asked[at])) {
            reading.groups << GroupReading{.listed = asked[at],
                                           .commits = commits[at],
                                           .hasNewOffsets = interest.offsetCount > hadOffsets,
                                           .isSinks = choice.isSinksGroup(ids[at])};
            continue;
        }
        reading.unwatched << ids[at];
        if (commits[at])
            reading.unwatchedCommits.insert(ids[at], *commits[at]);
    }
    std::ranges::sort(reading.groups, {},
                      [](const GroupReading& group) -> const QString& { return group.listed.id; });
}

void ClusterSurvey::readEnds(ClusterClient& client, const GroupChoice& choice, ClusterReading& reading) {
    QSet<QString> read;
    for (const GroupReading& group : std::as_const(reading.groups)) {
        for (const QString& topic : topicsOf(group))
            read << topic;
    }
    Offsets wanted;
    const auto& topics = reading.layout.topics;
    for (auto topic = topics.begin(); topic != topics.end(); ++topic) {
        if (!read.contains(topic.key()) && !choice.isWritten(topic.key()))
            continue;
        for (int number = 0; number < topic->size(); ++number)
            wanted.insert({topic.key(), number}, ClusterClient::atEnd);
    }
    reading.ends = client.offsetsAt(wanted);
}

void ClusterSurvey::readStarts(ClusterClient& client, ClusterReading& reading) {
    const bool all = std::chrono::abs(reading.endsAt - m_allStartsAt) >= 1min;
    if (all)
        m_allStartsAt = reading.endsAt;
    Offsets wanted;
    for (const GroupReading& group : std::as_const(reading.groups)) {
        const Commits commits = group.commits.value_or(Commits());
        for (const QString& topic : topicsOf(group)) {
            for (int number = 0; number < reading.layout.topics.value(topic).size(); ++number) {
                const PartitionId id{topic, number};
                if (all || group.hasNewOffsets || commits.value(id, 0) < reading.ends.value(id, 0))
                    wanted.insert(id, ClusterClient::atStart);
            }
        }
    }
    reading.starts = client.offsetsAt(wanted);

    // A group may have committed more since, and then deleted what it had read, as Kafka Streams does.
    QList<GroupReading*> suspects;
    QStringList ids;
    for (GroupReading& group : reading.groups) {
        if (isBelowStart(group, reading.starts)) {
            suspects << &group;
            ids << group.listed.id;
        }
    }
    const QList<Result<Commits>> again = ids.isEmpty() ? QList<Result<Commits>>() : client.commits(ids);
    for (qsizetype at = 0; at < again.size(); ++at) {
        Result<Commits>& commits = suspects[at]->commits;
        if (!again[at]) {
            commits = again[at];
            continue;
        }
        for (auto commit = commits->begin(); commit != commits->end(); ++commit) {
            const qint64 later = std::min(again[at]->value(commit.key(), 0), reading.ends.value(commit.key(), 0));
            *commit = std::max(*commit, later);
        }
    }
}

void ClusterSurvey::readRetention(ClusterClient& client, Instant now, ClusterReading& reading) {
    if (std::chrono::abs(now - m_retentionAt) >= 1min) {
        m_retentionAsked.clear();
        m_retentionAt = now;
    }
    QStringList topics;
    for (auto end = reading.ends.cbegin(); end != reading.ends.cend(); ++end) {
        if (!m_retentionAsked.contains(end.key().topic))
            topics << *m_retentionAsked.insert(end.key().topic);
    }
    if (!topics.isEmpty()) {
        m_retention.insert(client.retention(topics));
        m_retention.removeIf([&](const auto& each) { return !reading.layout.topics.contains(each.key()); });
    }
    reading.retention = m_retention;
}

void ClusterSurvey::readStamps(ClusterClient& client, ClusterReading& reading) {
    // The stamp of an earlier commit is a true lower bound for a later one, so a group that moves need not be
    // searched for at every poll.
    constexpr Duration stillGoodFor = 30s;
    constexpr size_t mostSearches = 4;
    const Instant now = reading.endsAt;
    struct Search {
        Offsets offsets;
        QHash<PartitionId, QStringList> groups;
    };
    // One search asks about a partition once, so groups at different offsets of it go into different searches.
    std::vector<Search> searches(mostSearches);
    const auto before = std::exchange(m_dated, {});
    for (const GroupReading& group : std::as_const(reading.groups)) {
        const Commits positions = positionsOf(group, reading.layout);
        const ByPartition<Dated> earlier = before.value(group.listed.id);
        for (auto position = positions.begin(); position != positions.end(); ++position) {
            const PartitionId& id = position.key();
            const qint64 next = std::max(*position, reading.starts.value(id, 0));
            if (next >= m_olderEnds.value(id, reading.ends.value(id, 0)))
                continue;
            if (const auto dated = earlier.constFind(id); dated != earlier.cend() && dated->offset <= next) {
                m_dated[group.listed.id].insert(id, *dated);
                if (dated->offset == next || std::chrono::abs(now - dated->searchedAt) < stillGoodFor)
                    continue;
            }
            const auto search =
                std::ranges::find(searches, next, [&](const Search& each) { return each.offsets.value(id, next); });
            if (search != searches.end()) {
                search->offsets.insert(id, next);
                search->groups[id] << group.listed.id;
            }
        }
    }
    for (const Search& search : searches) {
        const QHash<PartitionId, Stamp> stamps = searchStamps(client, search.offsets, now);
        for (auto stamp = stamps.begin(); stamp != stamps.end(); ++stamp) {
            for (const QString& group : search.groups[stamp.key()])
                m_dated[group].insert(stamp.key(), {search.offsets[stamp.key()], *stamp, now});
        }
    }

    for (GroupReading& group : reading.groups) {
        const ByPartition<Dated> dated = m_dated.value(group.listed.id);
        for (auto each = dated.begin(); each != dated.end(); ++each)
            group.stamps.insert(each.key(), each->stamp);
    }
    if (std::chrono::abs(now - m_newerEndsAt) >= 10s && !reading.ends.isEmpty()) {
        m_olderEnds = m_newerEnds.isEmpty() ? reading.ends : m_newerEnds;
        m_newerEnds = reading.ends;
        m_newerEndsAt = now;
    }
}

} // namespace hw::kafka
