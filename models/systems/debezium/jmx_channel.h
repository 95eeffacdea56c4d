#pragma once

#include "models/clients/jolokia/jolokia.h"
#include "models/systems/debezium/harvest.h"

namespace hw::debezium {

/// What one worker's JMX has.
struct JmxReading {
    Harvest harvest;
    QList<jolokia::Bean> debeziumBeans;
    QList<jolokia::Bean> connectBeans;
    bool hasNotificationBean = false;
    /// It comes from the JMX exporter, which has no notifications, and whose rules may leave any bean out.
    bool isExported = false;
};

/// The agent in one worker's JVM.
struct JmxAgent {
    Connection connection;
    bool isExporter = false;
};

/// Reads one worker's beans through Jolokia or the JMX exporter. Jolokia's list of notifications comes whole each
/// time, so only what was added to it is parsed. It is never reset, which would take it from every other reader.
class JmxChannel {
public:
    JmxChannel(HttpClient& http, const JmxAgent& agent)
        : m_session(http, agent.connection), m_isExporter(agent.isExporter) {}

    QCoro::Task<Result<JmxReading>> read();
    Session& session() { return m_session; }
    bool isExporter() const { return m_isExporter; }

private:
    struct Place {
        qsizetype count = 0;
        QJsonObject last;
    };

    QCoro::Task<Result<JmxReading>> readExporter();
    QCoro::Task<Result<JmxReading>> readJolokia();

    Session m_session;
    bool m_isExporter;
    bool m_hasShownBeans = false;
    QHash<QString, Place> m_places;
};

} // namespace hw::debezium
