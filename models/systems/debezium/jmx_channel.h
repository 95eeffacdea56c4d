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
};

/// Reads the notification and metrics beans through Jolokia. The list of notifications comes whole each time, so
/// only what was added to it is parsed. It is never reset, which would take it from every other reader.
class JmxChannel {
public:
    JmxChannel(HttpClient& http, Connection connection) : m_session(http, std::move(connection)) {}

    QCoro::Task<Result<JmxReading>> read();
    Session& session() { return m_session; }

private:
    struct Place {
        qsizetype count = 0;
        QJsonObject last;
    };

    Session m_session;
    QHash<QString, Place> m_places;
};

} // namespace hw::debezium
