#include "models/systems/kafka/cluster_tracker.h"

#include "models/source/connection_keys.h"
#include "models/systems/kafka/group_rules.h"
#include "models/systems/kafka/layout_rules.h"
#include "models/systems/kafka/rule_catalogue.h"
#include "models/text/wording.h"

namespace hw::kafka {
namespace {

void addUnreadCluster(const Failure& failure, bool hasMetrics, Update& update) {
    update.listsAll = false;
    if (!hasMetrics || update.health == Health::Unknown) {
        update.health = Health::Unknown;
        update.failure = failure.kind;
        update.problem = failure.message + (update.problem.isEmpty() ? "" : "; " + update.problem);
        return;
    }
    update.addUnread({.id = "groups",
                      .summary = "Kafka's topics and consumer groups cannot be read",
                      .cause = failure.message,
                      .hides = "How far the groups have read is not known.",
                      .nextStep = "Check the source's kafka block, and that this machine can reach every broker."});
}

UnreadPart unreadGroups(const QString& cause, const ClusterReading& reading) {
    UnreadPart part{.id = "offsets",
                    .summary = "Kafka does not give the offsets of every consumer group",
                    .cause = cause,
                    .hides = "How far those groups have read is not known.",
                    .nextStep =
                        "Check that every broker is up and can be reached, and that the source's user has Describe "
                        "on the groups.",
                    .server = serversIn(reading.bootstrap).value(0)};
    if (reading.silentBrokers.isEmpty())
        return part;
    QStringList addresses;
    for (const int broker : reading.silentBrokers) {
        part.pipelines << QString::number(broker);
        addresses << reading.layout.brokers[broker];
    }
    part.summary = QString(addresses.size() == 1 ? "Broker %1 does not answer" : "Brokers %1 do not answer")
                       .arg(part.pipelines.join(", "));
    part.cause = "the cluster lists " + addresses.join(", ") + " as up, but no answer comes from there";
    part.hides = "The partitions and consumer groups there cannot be checked.";
    part.nextStep = stepForSilentBroker;
    return part;
}

} // namespace

void ClusterTracker::track(const Result<ClusterReading>& reading, bool hasMetrics, const Rules& rules,
                           Update& update) {
    if (!reading) {
        addUnreadCluster(reading.error(), hasMetrics, update);
        return;
    }
    // The groups can be read even where no broker's metrics can.
    update.health = std::min(update.health, Health::Warning);
    update.identity = reading->layout.id;
    update.addresses = reading->layout.brokers.values();
    update.listsAll = update.listsAll && reading->listsAll;
    update.provisional = reading->awaitsPipelines;
    m_reassignments.follow(reading->layout, update.time);
    judgeLayout(*reading, m_reassignments, !hasMetrics, update);
    for (UnreadPart& part : update.unread) {
        const auto broker = std::ranges::find(update.pipelines, part.pipelines.value(0), &PipelineSummary::id);
        if (broker != update.pipelines.end() && broker->state == "down")
            part.server = serversIn(reading->bootstrap).value(0);
    }

    const QStringList mayLeave = std::exchange(m_mayLeave, {});
    // A broker that still has replicas stays in the list as down.
    for (const int broker : reading->layout.brokers.keys())
        m_mayLeave << QString::number(broker);
    followPartitions(*reading, m_logs);
    findDeletedOffsets(*reading, update.time);
    trackGroups(*reading, rules, update);
    noteDepartures(*reading, mayLeave, update);

    QHash<QString, TopicState> topics = topicStates(*reading, m_reassignments, m_logs);
    for (const GroupCourse& course : std::as_const(m_courses)) {
        for (const QString& topic : course.topics) {
            if (const auto state = topics.find(topic); state != topics.end())
                ++state->readers;
        }
    }
    m_topicSender.send(topics, update.records);
    m_groupSender.send(m_groups, update.records);
    const QString groups = counted(reading->groups.size() + reading->unwatched.size(), "consumer group");
    update.remark += (update.remark.isEmpty() ? "" : ", ") + groups + ", " + counted(topics.size(), "topic");
}

void ClusterTracker::trackGroups(const ClusterReading& reading, const Rules& rules, Update& update) {
    Endpoint server{.identity = reading.layout.id};
    if (server.identity.isEmpty())
        server.addresses = serversIn(reading.bootstrap);
    const qsizetype brokers = update.pipelines.size();
    QString problem = reading.listProblem;
    for (const GroupReading& group : reading.groups) {
        const QString& name = group.listed.id;
        if (!group.commits) {
            problem = name + ": " + group.commits.error().message;
            update.listsAll = false;
            continue;
        }
        if (group.commits->isEmpty() && group.listed.topics.isEmpty())
            continue;
        const bool isNew = !m_groups.contains(name);
        GroupCourse& course = m_courses[name];
        course.follow(group, reading, m_logs, update.time);
        const GroupView view(group, course, rules.of(name), update.time);
        const Group record = m_groups[name] = recordOf(view);
        PipelineSummary summary = summarise(view, record, server);
        const auto brokersEnd = update.pipelines.begin() + brokers;
        if (std::ranges::find(update.pipelines.begin(), brokersEnd, name, &PipelineSummary::id) != brokersEnd)
            summary.id = "group " + name;

        judgeGroup(view, summary.id, update);
        update.judge(rule::groupMayHaveSkipped, summary.id, m_deleted.judge(view, m_logs));
        m_deleted.remember(view);
        if (view.state != GroupView::State::NoOffsets)
            update.samples << Sample{summary.id, lagMessagesSeries, view.lag}
                           << Sample{summary.id, lagSecondsSeries, qRound64(toSeconds(view.age))};
        if (summary.health == Health::Ok)
            m_mayLeave << summary.id;
        update.provisional = update.provisional || isNew || view.state == GroupView::State::InDoubt;
        update.pipelines << summary;
        course.places = QList<Place>();
    }
    if (!problem.isEmpty())
        update.addUnread(unreadGroups(problem, reading));
}

void ClusterTracker::findDeletedOffsets(const ClusterReading& reading, Instant now) {
    m_deleted.forgetOld(now);
    QHash<QString, const GroupReading*> watched;
    for (const GroupReading& group : reading.groups)
        watched.insert(group.listed.id, &group);
    for (const QString& name : m_deleted.rememberedGroups()) {
        if (const GroupReading* group = watched.value(name)) {
            if (group->commits)
                m_deleted.compare(name, *group->commits, now);
        } else if (reading.unwatchedCommits.contains(name)) {
            m_deleted.compare(name, reading.unwatchedCommits[name], now);
        } else if (reading.listsAll && !reading.unwatched.contains(name)) {
            m_deleted.compare(name, {}, now);
        }
    }
    m_deleted.findDeletedTopics(reading);
}

void ClusterTracker::noteDepartures(const ClusterReading& reading, const QStringList& mayLeave, Update& update) {
    QSet<QString> listed;
    for (const PipelineSummary& pipeline : std::as_const(update.pipelines))
        listed << pipeline.id;
    for (const QString& id : mayLeave) {
        if (!listed.contains(id))
            (update.listsAll ? update.ended : m_mayLeave) << id;
    }
    if (!reading.awaitsPipelines)
        update.ended << reading.unwatched;
    if (!update.listsAll)
        return;
    m_courses.removeIf([&](const auto& each) { return !listed.contains(each.key()); });
    m_groups.removeIf([&](const auto& each) { return !listed.contains(each.key()); });
}

} // namespace hw::kafka
