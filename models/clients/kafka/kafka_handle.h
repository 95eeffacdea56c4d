#pragma once

#include "models/clients/http/oauth_client.h"

#include <QMap>

struct rd_kafka_s;

namespace hw {

/// How to reach a Kafka cluster.
struct KafkaConnection {
    QString bootstrap;
    /// librdkafka properties, other than the password.
    QMap<QString, QString> properties;
    /// For OAUTHBEARER it is the token, unless that comes from an `issuer`.
    Secret password;
    Duration deadline = 10s;
    std::optional<TokenIssuer> issuer;
    /// What is sent along with a token.
    QMap<QString, QString> extensions;
};

/// Owns one librdkafka client, which joins no group and creates no topic. Destroying it can block.
class KafkaHandle {
public:
    KafkaHandle() = default;
    ~KafkaHandle();
    Q_DISABLE_COPY_MOVE(KafkaHandle)

    /// `own` are the properties that this use of the client needs.
    Result<void> open(const KafkaConnection& connection, const QString& password,
                      const QMap<QString, QString>& own);
    rd_kafka_s* get() const { return m_kafka; }

    /// Explains one of librdkafka's error codes by what the brokers' connections last reported.
    Failure explain(int code) const;
    /// Whether every broker has been found down since `beginAttempt`.
    bool foundAllDown() const { return m_allDown; }
    void beginAttempt();

private:
    Result<void> present(const QString& token, const QMap<QString, QString>& extensions);
    static void onError(rd_kafka_s* kafka, int code, const char* reason, void* opaque);

    rd_kafka_s* m_kafka = nullptr;
    QString m_bootstrap;
    QString m_lastError;
    bool m_refused = false;
    bool m_tlsFailed = false;
    bool m_allDown = false;
};

} // namespace hw
