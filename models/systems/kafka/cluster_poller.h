#pragma once

#include "models/clients/http/password_gate.h"
#include "models/core/update.h"
#include "models/systems/kafka/cluster_survey.h"

namespace hw::kafka {

/// Reads a cluster's brokers, topics and consumer groups over Kafka's own protocol, on a thread of its own.
class ClusterPoller : public QObject {
public:
    ClusterPoller(HttpClient& waits, KafkaConnection connection, GroupChoice choice, ClusterConnector connector,
                  const Clock& clock);

    QCoro::Task<Result<ClusterReading>> read();
    void handle(const Request& request);
    /// Closes the connections, which can take a moment.
    QCoro::Task<> leave();

private:
    Result<ClusterReading> survey(const QString& password, const GroupChoice& choice);

    const HttpClient& m_waits;
    KafkaConnection m_connection;
    GroupChoice m_choice;
    ClusterConnector m_connector;
    const Clock& m_clock;
    PasswordGate m_gate;
    std::atomic<bool> m_stopped = false;
    /// During a read, only its thread touches these.
    std::unique_ptr<ClusterClient> m_client;
    QString m_clientPassword;
    QList<int> m_brokers;
    ClusterSurvey m_survey;
};

} // namespace hw::kafka
