#include "models/clients/kafka/cluster_client.h"
#include "tests/support/suite.h"

#include <librdkafka/rdkafka.h>
#include <librdkafka/rdkafka_mock.h>

namespace hw::test {

/// What a broker's restart does to a request for a group's offsets, at the moments that a real one rarely hits.
class ClusterClientTest : public Suite {
    Q_OBJECT

    /// librdkafka's own stand-in for two brokers, on loopback. The second is the coordinator of the group `g`.
    class MockCluster {
    public:
        MockCluster() {
            rd_kafka_conf_t* conf = rd_kafka_conf_new();
            rd_kafka_conf_set_log_cb(conf, nullptr);
            m_owner = rd_kafka_new(RD_KAFKA_PRODUCER, conf, nullptr, 0);
            mock = rd_kafka_mock_cluster_new(m_owner, 2);
            rd_kafka_mock_coordinator_set(mock, "group", "g", 2);
            const QString first = QString(rd_kafka_mock_cluster_bootstraps(mock)).section(',', 0, 0);
            client = connectToCluster({.bootstrap = first, .deadline = 2s}, {}, m_stopped).value();
        }
        ~MockCluster() {
            client.reset();
            rd_kafka_mock_cluster_destroy(mock);
            rd_kafka_destroy(m_owner);
        }
        Q_DISABLE_COPY_MOVE(MockCluster)

        Result<Commits> ask() const { return client->commits({"g"}).first(); }
        /// The coordinator's next answer is that error.
        void answerWith(rd_kafka_resp_err_t error) const {
            constexpr int16_t offsetFetch = 9;
            rd_kafka_mock_push_request_errors(mock, offsetFetch, 1, error);
        }
        /// A refusal shows that the request has reached the coordinator.
        bool isReached() const {
            answerWith(RD_KAFKA_RESP_ERR_GROUP_AUTHORIZATION_FAILED);
            for (const QDeadlineTimer deadline(60s); !deadline.hasExpired();) {
                if (const Result<Commits> answer = ask();
                    !answer && answer.error().kind == Failure::Kind::Forbidden)
                    return true;
            }
            return false;
        }

        rd_kafka_mock_cluster_t* mock = nullptr;
        std::unique_ptr<ClusterClient> client;

    private:
        rd_kafka_t* m_owner = nullptr;
        std::atomic<bool> m_stopped = false;
    };

private slots:
    void aBrokerThatIsNoLongerTheCoordinatorIsOnlyAFailure() {
        const MockCluster cluster;
        QVERIFY(cluster.isReached());
        cluster.answerWith(RD_KAFKA_RESP_ERR_NOT_COORDINATOR);
        QVERIFY(!cluster.ask());
        QVERIFY(cluster.isReached());
    }

    void aCoordinatorMayComeBackAfterARequestWasGivenUp() {
        const MockCluster cluster;
        rd_kafka_mock_broker_set_down(cluster.mock, 2);
        QVERIFY(!cluster.ask());
        rd_kafka_mock_broker_set_up(cluster.mock, 2);
        QVERIFY(cluster.isReached());
    }
};

HW_SUITE(ClusterClientTest)

} // namespace hw::test

#include "cluster_client_test.moc"
