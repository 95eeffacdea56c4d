#include "models/clients/prometheus/prometheus_roster.h"

#include "models/text/redaction.h"
#include "models/text/wording.h"

#include <QSet>

namespace hw::prometheus {
namespace {

/// Whether two targets of one name are two servers, rather than replicas or a server and its successor.
bool areRivals(const Target& a, const Target& b) {
    const auto differ = [&](const char* label) {
        return a.labels.contains(label) && b.labels.contains(label) && a.labels[label] != b.labels[label];
    };
    return a.seen.from < b.seen.to && b.seen.from < a.seen.to &&
           (differ("instance") || differ("cluster") || differ("namespace"));
}

} // namespace

QString Target::nameBy(const QString& label, const Exposition& exposition) const {
    for (const QString& candidate : {exposition.label(label), labels.value(label), instance()}) {
        if (!candidate.isEmpty())
            return excerpt(candidate);
    }
    return excerpt(keyOf(labels));
}

void Target::turnTo(Page next) {
    if (page && next.time <= page->time)
        return;
    earlier = page && next.time - page->time <= Roster::window ? std::move(page) : std::nullopt;
    page = next.seriesCount > 0 ? std::optional(std::move(next)) : std::nullopt;
}

QMap<QString, QStringList> Roster::keysByMember() const {
    const auto place = [](const Target& target) { return std::pair(target.labels["job"], target.instance()); };
    const auto isStranger = [](const Target& target) {
        return target.name.isEmpty() && target.fetched && !target.failure && target.warnings.isEmpty();
    };
    QSet<QString> ownJobs;
    QSet<QString> strangeJobs;
    QHash<std::pair<QString, QString>, QString> names;
    for (const Target& target : targets) {
        if (!target.name.isEmpty()) {
            ownJobs << target.labels["job"];
            names.insert(place(target), target.name);
        } else if (isStranger(target)) {
            strangeJobs << target.labels["job"];
        }
    }
    strangeJobs -= ownJobs;

    // A target that could never be read counts as a member, unless the others of its job are all strangers.
    QMap<QString, QStringList> keys;
    for (auto target = targets.begin(); target != targets.end(); ++target) {
        if (!target->name.isEmpty())
            keys[target->name] << target.key();
        else if (!isStranger(*target) && !strangeJobs.contains(target->labels["job"]))
            keys[names.value(place(*target), target->nameBy(m_subject.nameLabel, {}))] << target.key();
    }
    return keys;
}

Result<Page> Roster::pageOf(const Target& target, Instant now) const {
    // One scrape may be missed, and remote write takes a few seconds.
    const Duration staleAfter = std::min(window, 2 * target.interval + 15s);
    const QString instance = excerpt(target.instance());
    if (now - target.seen.to > staleAfter)
        return badReply(QString("Prometheus has no scrape of %1 from the last %2")
                            .arg(instance, roughly(now - target.seen.to)));
    if (!target.up)
        return fail(Failure::Kind::Unreachable,
                    QString("Prometheus cannot scrape %1 (up is 0)%2")
                        .arg(instance, target.name.isEmpty()
                                           ? ": if that is not a " + m_subject.noun + ", narrow the selector"
                                           : ""));
    if (target.failure)
        return fail(*target.failure);
    if (!target.page)
        return badReply(
            QString("Prometheus scrapes %1, but has none of a %2's metrics from it").arg(instance, m_subject.noun));
    return *target.page;
}

void Roster::choose(const QString& name, const QStringList& keys, Instant now, Round& round) {
    const auto merit = [&](const QString& key) {
        const Target& target = targets[key];
        const bool readable = pageOf(target, now).has_value();
        return std::tuple(readable, target.warnings.isEmpty(), readable && m_chosen.value(name) == key,
                          target.seen.to);
    };
    const QString best = *std::ranges::max_element(keys, {}, merit);
    const Target& target = targets[best];
    m_chosen.insert(name, best);
    round.members << Member{name, target.instance(), pageOf(target, now), target.earlier};
    round.problems << target.warnings;
    for (const QString& key : keys) {
        if (const Target& other = targets[key]; other.up && pageOf(other, now) && areRivals(target, other)) {
            round.problems << QString("both %1 and %2 are %3 %4 in Prometheus: narrow the selector to one cluster")
                                  .arg(excerpt(target.instance()), excerpt(other.instance()), m_subject.noun, name);
            break;
        }
    }
}

Round Roster::round(Instant now) {
    // A member that leaves service discovery may have crashed, so it is missed for a while before it is forgotten.
    constexpr Duration missedFor = 1h;
    targets.removeIf([&](const auto& entry) {
        return now - entry.value().seen.to > (entry.value().name.isEmpty() ? window : missedFor);
    });
    const QMap<QString, QStringList> keys = keysByMember();
    m_chosen.removeIf([&](const auto& entry) { return !keys.contains(entry.key()); });
    Round round;
    for (auto member = keys.begin(); member != keys.end(); ++member)
        choose(member.key(), member.value(), now, round);
    round.problems.removeDuplicates();
    return round;
}

QList<QStringList> inBatches(const QList<std::pair<QString, qsizetype>>& weights, qsizetype most) {
    // The list goes into a URL.
    constexpr qsizetype mostInstances = 50;
    QList<QStringList> batches;
    qsizetype load = 0;
    for (const auto& [instance, weight] : weights) {
        if (batches.isEmpty() || load + weight > most || batches.last().size() == mostInstances) {
            batches.emplaceBack();
            load = 0;
        }
        batches.last() << instance;
        load += weight;
    }
    return batches;
}

} // namespace hw::prometheus
