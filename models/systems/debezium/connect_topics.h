#pragma once

#include "models/systems/debezium/connect_api.h"

namespace hw::debezium {

/// Where a Connect cluster's records go. What it does not say is left empty, and only costs a link.
struct ConnectTopics {
    QString kafkaClusterId;
    /// By Connect's name, the topics that each source connector has written to.
    QMap<QString, QStringList> byConnector;
};

/// Asks about each connector when it is new, and after that about a few at each poll, once a minute.
class TopicsReader {
public:
    QCoro::Task<> read(Session* session, ConnectStatuses connectors, Instant now);
    const ConnectTopics& last() const { return m_last; }

private:
    QCoro::Task<> askAbout(Session* session, QString name, Instant now);

    ConnectTopics m_last;
    /// By connector. The empty name is the cluster's own turn.
    QMap<QString, Instant> m_asked;
    /// The worker has failed to answer at this poll.
    bool m_silent = false;
};

} // namespace hw::debezium
