#include "models/systems/kafka/cluster_poller.h"

#include "models/core/blocking_call.h"
#include "models/core/logging.h"
#include "models/text/redaction.h"
#include "models/text/wording.h"

#include <QElapsedTimer>

namespace hw::kafka {

ClusterPoller::ClusterPoller(HttpClient& waits, KafkaConnection connection, GroupChoice choice,
                             ClusterConnector connector, const Clock& clock)
    : m_waits(waits),
      m_connection(std::move(connection)),
      m_choice(std::move(choice)),
      m_connector(std::move(connector)),
      m_clock(clock),
      m_gate(waits, m_connection.password, m_connection.issuer) {
    connect(&waits, &HttpClient::stopped, this, [this] { m_stopped = true; });
}

void ClusterPoller::handle(const Request& request) {
    if (request.kind == Request::Kind::Refresh)
        m_gate.allowNow();
    if (request.kind == Request::Kind::Follow)
        m_choice.follow(request.endpoints);
}

Result<ClusterReading> ClusterPoller::survey(const QString& password, const GroupChoice& choice) {
    if (!m_client || m_clientPassword != password) {
        auto client = m_connector(m_connection, password, m_stopped);
        if (!client)
            return fail(client.error());
        m_client = std::move(*client);
        m_clientPassword = password;
    }
    Result<ClusterReading> reading = m_survey.take(*m_client, choice, m_clock);
    const QList<int> before = std::exchange(m_brokers, reading ? reading->layout.brokers.keys() : QList<int>());
    // Left alive, a client keeps logging in by itself, and keeps waiting for a broker that has left.
    if (!reading || !reading->listProblem.isEmpty() || !std::ranges::includes(m_brokers, before))
        m_client.reset();
    return reading;
}

QCoro::Task<Result<ClusterReading>> ClusterPoller::read() {
    const Result<QString> password = co_await m_gate.pass(m_connection.deadline);
    if (!password)
        co_return fail(password.error());
    QElapsedTimer taken;
    taken.start();
    Result<ClusterReading> reading;
    const std::function<void()> work = [this, &reading, &password, choice = m_choice] {
        reading = survey(*password, choice);
    };
    co_await runBlocking(work);

    const QString outcome = reading ? counted(reading->groups.size(), "group") : reading.error().message;
    qCInfo(lcRequests).noquote() << redacted(
        QString("DESCRIBE %1 took %2 ms: %3")
            .arg(m_connection.bootstrap, QString::number(taken.elapsed()), outcome));
    m_waits.note({.question = "DESCRIBE the brokers, topics and groups at " + m_connection.bootstrap,
                  .failure = failureOf(reading)});
    if (!reading && reading.error().kind == Failure::Kind::Refused)
        co_return fail(m_gate.refused(reading.error()));
    if (reading) {
        m_gate.accepted();
        reading->bootstrap = m_connection.bootstrap;
    }
    co_return reading;
}

QCoro::Task<> ClusterPoller::leave() {
    const std::function<void()> disconnect = [this] { m_client.reset(); };
    co_await runBlocking(disconnect);
}

} // namespace hw::kafka
