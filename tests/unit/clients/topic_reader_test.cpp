#include "models/clients/kafka/topic_reader.h"
#include "tests/support/suite.h"

#include <librdkafka/rdkafka.h>
#include <librdkafka/rdkafka_mock.h>

namespace hw::test {

class TopicReaderTest : public Suite {
    Q_OBJECT

    /// librdkafka's own stand-in for a broker, on loopback, with a producer for one topic.
    class MockTopic {
    public:
        MockTopic() {
            rd_kafka_conf_t* conf = rd_kafka_conf_new();
            rd_kafka_conf_set_log_cb(conf, nullptr);
            rd_kafka_conf_set(conf, "test.mock.num.brokers", "1", nullptr, 0);
            m_producer = rd_kafka_new(RD_KAFKA_PRODUCER, conf, nullptr, 0);
            m_topic = rd_kafka_topic_new(m_producer, name, nullptr);
        }
        ~MockTopic() {
            rd_kafka_topic_destroy(m_topic);
            rd_kafka_destroy(m_producer);
        }
        Q_DISABLE_COPY_MOVE(MockTopic)

        QString bootstrap() const {
            return rd_kafka_mock_cluster_bootstraps(rd_kafka_handle_mock_cluster(m_producer));
        }
        bool append(QByteArray value) {
            return rd_kafka_produce(m_topic, 0, RD_KAFKA_MSG_F_COPY, value.data(),
                                    static_cast<size_t>(value.size()), nullptr, 0, nullptr) == 0 &&
                   rd_kafka_flush(m_producer, 30'000) == RD_KAFKA_RESP_ERR_NO_ERROR;
        }

        /// The broker goes on answering every other kind of request.
        void delayOffsets(int milliseconds) {
            constexpr int16_t listOffsets = 2;
            rd_kafka_mock_broker_push_request_error_rtts(rd_kafka_handle_mock_cluster(m_producer), 1, listOffsets,
                                                         1, RD_KAFKA_RESP_ERR_NO_ERROR, milliseconds);
        }

        static constexpr auto name = "notifications";

    private:
        rd_kafka_t* m_producer = nullptr;
        rd_kafka_topic_t* m_topic = nullptr;
    };

private slots:
    void aBrokerThatFreezesInTheMiddleOfAReadIsGivenUpOn() {
        MockTopic topic;
        QVERIFY(topic.append("x"));
        topic.delayOffsets(40'000);
        HttpClient waits;
        TopicReader reader(waits, {.bootstrap = topic.bootstrap(), .deadline = 3s},
                           {.topic = MockTopic::name, .partitions = {0}});
        const auto batch = QCoro::waitFor(reader.read());
        QVERIFY(!batch);
        QCOMPARE(batch.error().kind, Failure::Kind::Unreachable);
    }

    void aReadStopsAtItsSizeAndTheNextGoesOn() {
        MockTopic topic;
        for (const qsizetype size : {40'000, 40'000, 40'000, 300'000, 10, 10})
            QVERIFY(topic.append(QByteArray(size, 'x')));
        HttpClient waits;
        TopicReader reader(waits, {.bootstrap = topic.bootstrap(), .deadline = 60s},
                           {.topic = MockTopic::name, .partitions = {0}, .bytesPerRead = 100'000});

        // A record that is larger than the limit is read too.
        for (const QList<qint64>& expected : QList<QList<qint64>>{{0, 1, 2}, {3}, {4, 5}}) {
            const auto batch = QCoro::waitFor(reader.read());
            QVERIFY2(batch, batch ? "" : qPrintable(batch.error().message));
            QList<qint64> offsets;
            for (const KafkaRecord& record : batch->records)
                offsets << record.offset;
            QCOMPARE(offsets, expected);
            QCOMPARE(batch->caughtUp, expected.contains(5));
            QVERIFY(!batch->stoppedAtLimit);
        }
    }
};

HW_SUITE(TopicReaderTest)

} // namespace hw::test

#include "topic_reader_test.moc"
