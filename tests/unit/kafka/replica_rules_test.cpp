#include "tests/support/fake_server.h"
#include "tests/support/group_site.h"

namespace hw::test {

/// What a cluster's metadata shows of brokers that come and go, and of replicas that are out of sync.
class ReplicaRulesTest : public Suite {
    Q_OBJECT

    static void replicate(GroupSite& site, const QList<int>& replicas, qsizetype inSync) {
        site.kafka.everyPartition = {.leader = 1, .replicas = replicas, .inSync = inSync};
    }
    static QString evidenceOf(GroupSite& site, const QString& rule) {
        for (const Finding& finding : site.rig.board().openFindings()) {
            if (finding.rule == rule)
                return finding.evidence();
        }
        return {};
    }

private slots:
    void aBrokerThatIsDownMostOfTheTimeIsAFinding_data() {
        QTest::addColumn<int>("secondsUp");
        QTest::newRow("a crash loop") << 5;
        QTest::newRow("a restart now and then") << 60;
    }
    void aBrokerThatIsDownMostOfTheTimeIsAFinding() {
        QFETCH(int, secondsUp);
        GroupSite site;
        site.pollEvery = 5s;
        site.settle();
        bool found = false;
        for (int round = 0; round < 4; ++round) {
            site.kafka.secondBrokerUp = false;
            site.play(20s);
            found = found || site.opened.contains("broker.down");
            site.kafka.secondBrokerUp = true;
            site.play(std::chrono::seconds(secondsUp));
        }
        QCOMPARE(found, secondsUp == 5);
        site.play(2min);
        QCOMPARE(site.verdict("2"), "healthy");
    }

    void refusedWritesAreCritical_data() {
        QTest::addColumn<int>("minInSync");
        QTest::addColumn<QString>("says");
        QTest::newRow("refused") << 2
                                 << "refuses writes with acks=all to 2 partitions below min.insync.replicas, in t.";
        QTest::newRow("taken") << 1 << "";
        QTest::newRow("not known") << 0 << "cannot tell whether writes are refused";
    }
    void refusedWritesAreCritical() {
        QFETCH(int, minInSync);
        QFETCH(QString, says);
        GroupSite site;
        site.kafka.minInSync = minInSync > 0 ? std::optional<qsizetype>(minInSync) : std::nullopt;
        replicate(site, {1, 2}, 2);
        site.settle();
        replicate(site, {1, 2}, 1);
        site.play(1min);
        site.kafka.secondBrokerUp = false;
        site.play(1min);
        for (const Diagnosis& found : {site.rig.finding("1", "under_replicated"), site.rig.finding("2", "down")}) {
            QCOMPARE(found.severity, minInSync == 2 ? Health::Critical : Health::Warning);
            QCOMPARE(found.evidence.contains("min.insync.replicas"), !says.isEmpty());
            HW_CONTAINS(found.evidence, says);
        }
    }

    void aNewReplicaIsNotMissedButAnOldOneIs() {
        GroupSite site;
        replicate(site, {1, 1}, 2);
        site.settle();
        replicate(site, {2, 1, 1}, 2);
        site.play(10min);
        QCOMPARE(site.opened, QStringList());
        replicate(site, {2, 1, 1}, 1);
        site.play(1min);
        QCOMPARE(site.opened, QStringList{"broker.under_replicated"});

        replicate(site, {2, 1, 1}, 3);
        site.play(2min);
        QCOMPARE(site.verdict("1"), "healthy");
        replicate(site, {2, 1, 1}, 2);
        site.play(1min);
        QCOMPARE(site.opened, QStringList{"broker.under_replicated"});
    }

    void aNewReplicaIsMissedIfWritesNeedIt() {
        GroupSite site;
        site.kafka.minInSync = 2;
        replicate(site, {1}, 1);
        site.settle();
        QCOMPARE(site.opened, QStringList());
        replicate(site, {1, 2}, 1);
        site.play(1min);
        QCOMPARE(site.rig.finding("1", "under_replicated").severity, Health::Critical);
        HW_CONTAINS(site.rig.finding("1", "under_replicated").nextStep, "raise its throttle or cancel it");
    }

    void aReassignmentIsRememberedAcrossAShortGapOnly() {
        for (const Duration gap : {Duration(1min), Duration(1h)}) {
            GroupSite site;
            replicate(site, {1}, 1);
            site.settle();
            replicate(site, {1, 2}, 1);
            site.play(1min);
            site.watch("{'stalled_after': '121s'}");
            site.rig.round(gap);
            site.play(2min);
            QCOMPARE(site.opened.contains("broker.under_replicated"), gap == 1h);
        }
    }

    void theMetadataShowsRefusedWritesThatTheMetricsLeaveOut() {
        GroupSite site;
        FakeServer broker;
        broker.answer = [](const FakeServer::Request&) {
            return FakeServer::Reply{.body = "kafka_server_replicamanager_underreplicatedpartitions 2\n"};
        };
        QJsonObject source = site.kafkaSource();
        source["brokers"] = QJsonArray{QJsonObject{{"name", "1"}, {"metrics_url", broker.url()}}};
        site.kafka.minInSync = 2;
        replicate(site, {1, 2}, 1);
        site.rig.watch({source});
        site.play(1min);
        QCOMPARE(site.rig.finding("1", "under_replicated").severity, Health::Critical);
        HW_CONTAINS(site.rig.finding("1", "under_replicated").evidence, "below min.insync.replicas, in t.");
    }

    void aBrokerThatIsListedAndDoesNotAnswerIsNotHealthy() {
        GroupSite site;
        site.kafka.groups.clear();
        site.watch();
        site.play(1min);
        site.kafka.secondBrokerSilent = true;
        site.play(2min);
        QCOMPARE(site.verdict("1"), "healthy");
        QCOMPARE(site.verdict("2"), "unknown");
        QCOMPARE(site.opened, QStringList{"source.partly_readable"});
        HW_CONTAINS(evidenceOf(site, "source.partly_readable"), "two.invalid:9092");
    }

    void aCauseThatHasEndedIsNoLongerGivenAsTheCause() {
        GroupSite site;
        replicate(site, {1, 2}, 1);
        site.kafka.secondBrokerUp = false;
        site.watch();
        site.play(1min);
        HW_CONTAINS(evidenceOf(site, "broker.under_replicated"), "because of “broker 2: down”");
        site.kafka.secondBrokerUp = true;
        site.play(2min);
        HW_CONTAINS(evidenceOf(site, "broker.under_replicated"), "began with “broker 2: down”, which has ended");
    }

    void aBrokerThatCannotBeReadIsNotBlamedOnTheOneThatReportsIt() {
        GroupSite site;
        FakeServer brokers;
        brokers.answer = [](const FakeServer::Request& request) {
            return request.path() == "/1"
                       ? FakeServer::Reply{.body = "kafka_controller_kafkacontroller_offlinepartitionscount 2\n"}
                       : FakeServer::Reply{503, "down"};
        };
        site.rig.watch(
            {object(QString("{'name': 'k', 'type': 'kafka', 'brokers': [{'name': 1, 'metrics_url': '%1/1'},"
                            "{'name': 2, 'metrics_url': '%1/2'}]}")
                        .arg(brokers.url()))});
        site.play(1min);
        HW_CONTAINS(evidenceOf(site, "source.partly_readable"), "same cause as “broker 1: offline partitions”");
    }
};

HW_SUITE(ReplicaRulesTest)

} // namespace hw::test

#include "replica_rules_test.moc"
