#include "models/systems/debezium/exported_beans.h"

#include "models/clients/prometheus/metric_sieve.h"
#include "models/clients/prometheus/prometheus_text.h"

#include <array>
#include <cmath>

namespace hw::debezium {
namespace {

constexpr std::array<std::string_view, 3> prefixes{"debezium_", "kafka_connect_", "kafka_producer_"};

const QStringList& debeziumAttributes() {
    static const QStringList names{"Connected",
                                   "SnapshotRunning",
                                   "MilliSecondsBehindSource",
                                   "MilliSecondsSinceLastEvent",
                                   "NumberOfErroneousEvents",
                                   "NumberOfEventsFiltered",
                                   "QueueRemainingCapacity",
                                   "QueueTotalCapacity",
                                   "RowsScanned",
                                   "TotalNumberOfCreateEventsSeen",
                                   "TotalNumberOfDeleteEventsSeen",
                                   "TotalNumberOfEventsSeen",
                                   "TotalNumberOfUpdateEventsSeen"};
    return names;
}

/// One attribute of one type of Connect's beans.
struct Attribute {
    QString type;
    QString name;
};

/// By the series' name in lower case, less any `_total`, which exporters add and remove as they see fit.
QHash<QString, Attribute> makeConnectAttributes() {
    QHash<QString, Attribute> known;
    const auto add = [&known](const QStringList& families, const QString& type, const QStringList& names) {
        for (const QString& family : families) {
            for (const QString& name : names)
                known.insert(family + QString(name).remove("-total").replace('-', '_'), {type, name});
        }
    };
    add({"kafka_connect_source_task_", "kafka_connect_source_task_metrics_"}, "source-task-metrics",
        {"source-record-poll-total", "source-record-write-total", "source-record-active-count"});
    add({"kafka_connect_task_error_", "kafka_connect_task_error_metrics_"}, "task-error-metrics",
        {"total-records-skipped", "total-record-failures", "total-retries", "deadletterqueue-produce-failures",
         "last-error-timestamp"});
    add({"kafka_producer_", "kafka_producer_producer_metrics_"}, "producer-metrics",
        {"response-total", "record-send-total", "record-retry-total", "record-error-total",
         "produce-throttle-time-max"});
    return known;
}

const QHash<QString, Attribute>& connectAttributes() {
    static const QHash<QString, Attribute> known = makeConnectAttributes();
    return known;
}

/// The first of these labels that the line has. JMX quotes a value with odd characters, and exporters keep that.
QString labelOf(const MetricLine& line, std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) {
        if (const QString value = line.label(name); !value.isEmpty())
            return value.startsWith('"') && value.endsWith('"') ? value.mid(1, value.size() - 2) : value;
    }
    return {};
}

/// An older exporter may give a recent maximum for the count. No more can be in flight than has not been written.
void boundRecordsInFlight(QJsonObject& task) {
    const QJsonValue polled = task.value("source-record-poll-total");
    const QJsonValue written = task.value("source-record-write-total");
    const QJsonValue inFlight = task.value("source-record-active-count");
    if (polled.isDouble() && written.isDouble() && inFlight.isDouble())
        task.insert("source-record-active-count",
                    std::min(inFlight.toDouble(), std::max(0.0, polled.toDouble() - written.toDouble())));
}

class BeanBuilder {
public:
    void take(const MetricLine& line) {
        QString name = QString::fromLatin1(line.name.data(), static_cast<qsizetype>(line.name.size())).toLower();
        if (name.endsWith("_total"))
            name.chop(6);
        m_isWorker = m_isWorker || !name.startsWith("kafka_producer_");
        if (!std::isfinite(line.value))
            return;
        if (name.startsWith("debezium_"))
            takeDebeziums(name, line);
        else if (const auto attribute = connectAttributes().constFind(name);
                 attribute != connectAttributes().cend())
            takeFigure(*attribute, line);
        else if (name.startsWith("kafka_connect_"))
            takeWords(name, line);
    }

    bool isWorker() const { return m_isWorker; }
    JmxReading reading() const {
        JmxReading reading{
            .debeziumBeans = m_debezium.values(), .connectBeans = m_connect.values(), .isExported = true};
        for (jolokia::Bean& bean : reading.connectBeans)
            boundRecordsInFlight(bean.attributes);
        return reading;
    }

private:
    using Keys = QMap<QString, QString>;
    using Beans = QMap<QString, jolokia::Bean>;

    static QJsonObject& attributesOf(Beans& beans, const QString& domain, Keys keys) {
        keys.removeIf([](Keys::iterator each) { return each->isEmpty(); });
        jolokia::Bean& bean = beans[domain + '\n' + (keys.keys() + keys.values()).join('\n')];
        bean.domain = domain;
        bean.keys = keys;
        return bean.attributes;
    }

    void takeDebeziums(const QString& name, const MetricLine& line) {
        const auto known = std::ranges::find(debeziumAttributes(), name.section('_', -1),
                                             [](const QString& each) { return each.toLower(); });
        if (known == debeziumAttributes().end())
            return;
        const QString& attribute = *known;
        const QString plugin = labelOf(line, {"plugin"});
        const Keys keys{{"server", labelOf(line, {"server", "name"})},
                        {"context", labelOf(line, {"context"})},
                        {"task", labelOf(line, {"task"})},
                        {"database", labelOf(line, {"database"})}};
        QJsonObject& attributes =
            attributesOf(m_debezium, "debezium." + (plugin.isEmpty() ? name.section('_', 1, 1) : plugin), keys);
        if (attribute == "RowsScanned") {
            QJsonObject byTable = attributes.value(attribute).toObject();
            byTable.insert(labelOf(line, {"table", "key"}), line.value);
            attributes.insert(attribute, byTable);
        } else if (attribute == "Connected" || attribute == "SnapshotRunning") {
            attributes.insert(attribute, line.value != 0);
        } else {
            attributes.insert(attribute, line.value);
        }
    }

    void takeFigure(const Attribute& attribute, const MetricLine& line) {
        // Strimzi's rules give a count, its average and its maximum one name. Newer exporters then say which is
        // which.
        if (const QString origin = line.label("_objectname"); !origin.isEmpty() && !origin.endsWith(attribute.name))
            return;
        Keys keys{{"type", attribute.type}};
        if (attribute.type == "producer-metrics")
            keys.insert("client-id", clientOf(line));
        else
            keys.insert({{"connector", labelOf(line, {"connector"})}, {"task", labelOf(line, {"task"})}});
        attributesOf(m_connect, "kafka.connect", keys).insert(attribute.name, line.value);
    }

    /// An attribute that is text is exported only by a rule that makes it a label.
    void takeWords(const QString& name, const MetricLine& line) {
        if (name.contains("app_info") || name.contains("start_time")) {
            const QString client = clientOf(line);
            const QString id = client.startsWith("connect-") ? client.mid(8) : labelOf(line, {"id"});
            // A worker's id is its host and port.
            if (id.contains(':'))
                attributesOf(m_connect, "kafka.connect", {{"type", "app-info"}, {"id", id}});
            return;
        }
        const QString connector = labelOf(line, {"connector"});
        const QString task = labelOf(line, {"task"});
        const QString status = labelOf(line, {"status"});
        if (!task.isEmpty() && !status.isEmpty() && line.value > 0)
            attributesOf(m_connect, "kafka.connect",
                         {{"type", "connector-task-metrics"}, {"connector", connector}, {"task", task}})
                .insert("status", status);
        for (const auto& [label, attribute] :
             {std::pair("connector_class", "connector-class"), std::pair("connector_type", "connector-type")}) {
            if (const QString value = line.label(label); !value.isEmpty())
                attributesOf(m_connect, "kafka.connect", {{"type", "connector-metrics"}, {"connector", connector}})
                    .insert(attribute, value);
        }
    }

    static QString clientOf(const MetricLine& line) { return labelOf(line, {"client_id", "clientid", "clientId"}); }

    Beans m_debezium;
    Beans m_connect;
    bool m_isWorker = false;
};

} // namespace

Result<JmxReading> beansInExposition(const QByteArray& text) {
    BeanBuilder builder;
    if (const auto scanned = scanMetrics(text, prefixes, [&](const MetricLine& line) { builder.take(line); });
        !scanned)
        return fail(scanned.error());
    if (!builder.isWorker())
        return fail(Failure::Kind::NotFound, "has metrics, but none of Kafka Connect's or Debezium's. Debezium "
                                             "Server has none while it cannot reach its database");
    return builder.reading();
}

Sieve expositionSieve() {
    return metricSieve(prefixes);
}

QString exportedNames() {
    QStringList figures = connectAttributes().keys();
    figures.sort();
    return QString("(?i)(debezium_.*_(%1)|%2)(_total)?|kafka_connect_(app_info.*|start_time.*|connector_metrics.*|"
                   "connector.*status.*|.*worker.*_task_count)")
        .arg(debeziumAttributes().join('|'), figures.join('|'));
}

} // namespace hw::debezium
