#include "models/debezium/connector_tracker.h"

#include "models/core/wording.h"

namespace hw::debezium {
namespace {

QString channelRemark(const Reading& reading, const Timeline& timeline) {
    if (!reading.channels.isEmpty())
        return reading.channels.join(", ") + ", " + grouped(timeline.size()) +
               (timeline.forgotSome() ? " newest kept" : " read");
    QStringList topics;
    for (const ConnectStatus& status : reading.connect.value_or(ConnectStatuses()))
        topics << status.notificationTopic;
    topics.removeAll(QString());
    topics.removeDuplicates();
    return topics.isEmpty()
               ? "no notifications are read"
               : "no notifications are read; the connectors send them to the topic " + topics.join(" and ");
}

void addMetricSamples(const QString& name, const StreamingMetrics& metrics, Update& update) {
    if (metrics.lag)
        update.samples << Sample{name, metrics.lagFrozen() ? "frozen_lag" : "lag", toSeconds(*metrics.lag)};
    update.sample(name, "queue_used", metrics.queueUsed);
}

} // namespace

ConnectorView Tracker::viewOf(const QString& name, const Reading& reading, const QStringList& names, Instant now) {
    ConnectorView view{.name = name,
                       .connector = {.topics = reading.topics},
                       .rules = m_rules.of(name),
                       .now = now,
                       .blindness = reading.blindness,
                       .connectRead = reading.connect.has_value()};
    if (reading.connect && reading.connect->contains(name)) {
        view.connector.status = reading.connect->value(name);
        if (view.connector.topics.signalTopic.isEmpty())
            view.connector.topics.signalTopic = view.connector.status->signalTopic;
    }
    if (reading.metrics && reading.metrics->contains(name))
        view.connector.metrics = reading.metrics->value(name);
    view.snapshots = m_snapshots.viewOf(name, view.connector, reading, names, now);
    return view;
}

Update Tracker::track(const Reading& reading, Instant now) {
    m_snapshots.takeIn(reading, now);
    Update update{.time = now,
                  .health = reading.problems.isEmpty() ? Health::Ok : Health::Warning,
                  .problem = reading.problems.join("; "),
                  .remark = channelRemark(reading, m_snapshots.timeline()),
                  .listsAll = reading.problems.isEmpty()};

    QStringList names = m_snapshots.connectors();
    names << reading.connect.value_or(ConnectStatuses()).keys()
          << reading.metrics.value_or(QMap<QString, StreamingMetrics>()).keys();
    names.removeDuplicates();
    names.sort();
    QHash<QString, Connector> connectors;
    for (const QString& name : std::as_const(names)) {
        const ConnectorView view = viewOf(name, reading, names, now);
        update.pipelines << summarise(view);
        judgeConnector(view, update);
        if (view.connector.metrics)
            addMetricSamples(name, *view.connector.metrics, update);
        connectors.insert(name, view.connector);
    }

    m_snapshots.report(update);
    m_connectorSender.send(connectors, update.records);
    return update;
}

} // namespace hw::debezium
