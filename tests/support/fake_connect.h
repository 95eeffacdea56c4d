#pragma once

#include "tests/support/fake_server.h"

#include <QJsonObject>
#include <QMap>

namespace hw::test {

/// Kafka Connect, with its REST API and under any other path the Jolokia of worker `one`, or under /two that of
/// worker `two`. It begins with one connector, `shop`. Its replies have the shapes of Kafka 4.4 and Debezium 3.7.
class FakeConnect : public FakeServer {
public:
    struct Connector {
        /// Under which its beans and offsets are, whatever its configuration says.
        QString prefix = "shop";
        QJsonObject config;
        bool sink = false;
        QString state = "RUNNING";
        /// Empty if it has no task.
        QString taskState = "RUNNING";
        QString trace;
        QString worker = "one";
        /// The worker runs the task, and Debezium has registered its beans.
        bool taskBeans = true;
        bool beans = true;
        bool connected = true;
        QString domain = "postgres";

        qint64 changes = 0;
        qint64 filtered = 0;
        qint64 lagMs = -1;
        qint64 sinceEventMs = -1;
        qint64 queued = 0;
        qint64 inFlight = 0;
        qint64 written = 0;
        qint64 failures = 0;
        qint64 lastFailureMs = 0;
        /// Records that a transform discarded, and events that Debezium could not read.
        qint64 discarded = 0;
        qint64 erroneous = 0;
        qint64 responses = 0;
        qint64 sent = 0;
        qint64 throttleMs = 0;
        QJsonObject offset;
        /// Its offset moves whenever it is asked for.
        bool alwaysCommits = false;
    };

    explicit FakeConnect(const std::optional<QSslConfiguration>& tls = {});

    Reply healthy(const Request& request);

    /// By Connect's name.
    QMap<QString, Connector> connectors;
    /// More beans of worker `one`, by name.
    QJsonObject otherBeans;
    int offsetsStatus = 200;
    /// False for a Jolokia whose policy allows only Debezium's beans.
    bool connectBeans = true;

private:
    QJsonObject statuses() const;
    QJsonObject beansOf(const QString& worker) const;
    Reply jolokia(const Request& request) const;
};

} // namespace hw::test
