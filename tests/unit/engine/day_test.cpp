#include "models/text/wording.h"
#include "tests/support/fake_brokers.h"
#include "tests/support/fake_cluster.h"
#include "tests/support/fake_couch.h"
#include "tests/support/rig.h"
#include "tests/support/suite.h"

#include <random>

namespace hw::test {

/// Whole days on a held clock, through the real pollers, trackers and ledger.
///
/// A server that is down resets connections. Wine now and then fails to report a refused one, and Qt then holds
/// that server's requests for 30 real seconds, which is an hour on this clock.
class DayTest : public Suite {
    Q_OBJECT

    struct Site {
        Rig rig;
        FakeCluster cluster{rig.clock};
        FakeBrokers kafka{2};
        FakeCouch couch;
        Instant midnight = std::chrono::ceil<std::chrono::days>(rig.clock.now());
        bool feedMoves = true;
        QStringList log;
        QString lastEvidence;

        explicit Site(const QJsonObject& feedRules = {}) {
            rig.clock.hold(midnight);
            couch.jobs = {{"alpha", 10}};
            cluster.jobs << FakeCluster::Job{"7"};
            QJsonObject brokers = kafka.source();
            brokers["bootstrap"] = "Broker:9092";
            rig.watch({QJsonObject{
                           {"name", "crdb"}, {"type", "cockroachdb"}, {"url", cluster.url()}, {"rules", feedRules}},
                       brokers,
                       QJsonObject{{"name", "couch"},
                                   {"type", "couchdb"},
                                   {"url", couch.url()},
                                   {"requests_per_second", 10'000}}});
            connect(&rig.feed(), &Feed::judged, [this](const Verdict& verdict) {
                for (const Finding& finding : verdict.findings) {
                    if (finding.closed || finding.opened == verdict.update.time)
                        log << timeText(verdict.update.time, Zone::Utc) +
                                   (finding.closed ? " closes " : " opens ") + finding.label();
                    lastEvidence = finding.evidence();
                }
            });
        }
        void poll(Duration step, Duration feedLag = 10s) {
            if (feedMoves)
                cluster.jobs[0].highWater =
                    std::max(cluster.jobs[0].highWater.value_or(Instant()), rig.clock.now() + step - feedLag);
            rig.round(step);
        }
        /// Quiet hours go by in long steps, and the two minutes after each change in short ones.
        void until(Duration timeOfDay) {
            for (const Instant from = rig.clock.now(); rig.clock.now() < midnight + timeOfDay;)
                poll(std::min<Duration>(midnight + timeOfDay - rig.clock.now(),
                                        rig.clock.now() - from < 5min ? 10s : 10min));
        }
    };

private slots:
    void aScriptedDayOpensAndClosesExactlyTheseFindings() {
        Site site;
        site.until(2h);
        site.kafka.brokers[1].deadFetchers = 1;
        site.until(2h + 2min);
        site.feedMoves = false;
        site.until(3h);
        HW_CONTAINS(site.rig.board().openFindings("crdb", "7").value(0).evidence(),
                    "1 min after “Broker 2 has a dead replica fetcher” on kafka");
        site.kafka.brokers[1].deadFetchers = 0;
        site.feedMoves = true;
        site.until(8h);
        site.couch.resetsConnections = true;
        site.until(8h + 20s);
        site.couch.resetsConnections = false;
        site.until(9h);
        site.kafka.brokers[0].underReplicated = 3;
        site.until(12h);
        site.kafka.resetsConnections = true;
        site.until(13h);
        site.kafka.brokers[0].underReplicated = 0;
        site.until(14h);
        site.kafka.resetsConnections = false;
        site.until(24h);
        site.log.sort();
        QCOMPARE(site.log.join('\n'),
                 QStringList({"02:00:10 opens broker 2: dead fetcher", "02:03:30 opens orders: falling behind",
                              "02:05:00 opens orders: stalled", "02:05:30 closes orders: falling behind",
                              "03:00:10 closes broker 2: dead fetcher", "03:00:40 closes orders: stalled",
                              "09:00:40 opens broker 1: under replicated", "12:00:40 opens kafka: unreachable",
                              "14:00:40 closes broker 1: under replicated", "14:00:40 closes kafka: unreachable"})
                     .join('\n'));
        QCOMPARE(site.rig.board().health(), Health::Ok);
    }

    void aHealthyNoisyDayOpensNothing() {
        Site site;
        std::mt19937 random(7);
        int blips = 0;
        while (site.rig.clock.now() < site.midnight + 24h) {
            const auto noisyPoll = [&](Duration step) {
                site.couch.jobs["alpha"] += static_cast<int>(random() % 500);
                site.kafka.brokers[0].maxLag = static_cast<int>(random() % 5000);
                site.poll(step, 2s + Duration(random() % 33'000));
            };
            noisyPoll(Duration(60'000 + random() % 900'000));
            // Up to 25 s of a leader election, or of a server that does not answer.
            FakeServer* down = QList<FakeServer*>{&site.cluster, &site.kafka, &site.couch}.value(
                static_cast<qsizetype>(random() % 5));
            site.kafka.brokers[1].underReplicated = down ? 0 : 12;
            if (down)
                down->resetsConnections = true;
            for (auto polls = 1 + random() % 5; polls > 0; --polls)
                noisyPoll(5s);
            blips += down && site.rig.board().health() == Health::Unknown ? 1 : 0;
            site.kafka.brokers[1].underReplicated = 0;
            if (down)
                down->resetsConnections = false;
        }
        QVERIFY2(site.log.isEmpty(), qPrintable(site.log.join(", ") + ": " + site.lastEvidence));
        QVERIFY(blips > 50);
    }

    void aPipelinesThresholdsWinOverItsSources() {
        Site site(object("{'stalled_after': '1h', 'open_after': '2h', 'pipelines': {'orders': {'stalled_after': "
                         "'4m', 'clear_after': '1m'}}}"));
        site.until(1h);
        site.feedMoves = false;
        site.until(1h + 5min);
        site.feedMoves = true;
        site.until(2h);
        QCOMPARE(site.log, QStringList({"01:04:00 opens orders: stalled", "01:06:10 closes orders: stalled"}));
        QVERIFY(!site.rig.board().findings().rows().value(0).coincidence);
    }
};

HW_SUITE(DayTest)

} // namespace hw::test

#include "day_test.moc"
