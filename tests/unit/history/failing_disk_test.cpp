#include "app/wiring/waiting.h"
#include "models/text/json.h"
#include "tests/support/fake_brokers.h"
#include "tests/support/station.h"
#include "tests/support/suite.h"

#include <QScopeGuard>
#include <QSemaphore>

namespace hw::test {

/// Whatever the disk does, monitoring and alerts go on, and one of the alerts says so.
class FailingDiskTest : public Suite {
    Q_OBJECT

    const Instant start = fromUnixMs(1'790'000'000'000);

    const DiskTolerance impatient{.patience = 3s};

    struct Site {
        FakeBrokers kafka{2};
        FakeServer hook;
        FakeServer manager;

        Site() {
            hook.answer = manager.answer = [](const auto&) { return FakeServer::Reply{200, "ok"}; };
        }
        /// All that the webhook has been told, as "firing broker.dead_fetcher".
        QStringList told() const {
            QStringList all;
            for (const FakeServer::Request& request : hook.requests) {
                const QJsonArray findings = parseJson(request.body).value().toObject().value("findings").toArray();
                for (const auto& each : findings)
                    all << each.toObject().value("status").toString() + ' ' +
                               each.toObject().value("rule").toString();
            }
            all.sort();
            return all;
        }
    };

    /// Holds up the History's thread, as a read or a write that does not return would.
    class Hang {
    public:
        explicit Hang(Rig& rig) {
            rig.catchUp();
            rig.service().history().disk().post([disk = m_disk] { disk->acquire(); });
        }
        ~Hang() { m_disk->release(); }
        Q_DISABLE_COPY_MOVE(Hang)

    private:
        std::shared_ptr<QSemaphore> m_disk = std::make_shared<QSemaphore>();
    };

    QString workspaceFor(const Site& site) const {
        const QJsonObject alerts{{"webhook_url", site.hook.url()}, {"alertmanager_url", site.manager.url()}};
        return write(QString(QTest::currentTestFunction()) + QTest::currentDataTag() + ".json",
                     workspaceOf({site.kafka.source()}, {{"alerts", alerts}}));
    }
    static void steps(Station& station, int count, Duration by = 5s) {
        for (int step = 0; step < count; ++step)
            station.step(by);
    }
    /// Gives the store a turn to repair itself, and the engine one to send it what it lacks.
    static bool storesAgain(Station& station) {
        station.flush();
        station.flush();
        return station.notice(Notices::Topic::History).isEmpty();
    }

private slots:
    void aSoundDiskRaisesNoAlert() {
        Site site;
        Station station(workspaceFor(site));
        steps(station, 20, 1min);
        station.flush();
        steps(station, 3);
        QCOMPARE(site.told(), QStringList());
    }

    void aDiskThatHangsIsAnAlertAndHoldsUpNoOther() {
        Site site;
        Station station(workspaceFor(site), start, impatient);
        station.step();
        station.step();
        station.goTo(start + 6s);
        {
            const Hang hang(station);
            station.assembly.replay().goTo(std::nullopt);
            QVERIFY(!station.board().showsPast());
            QTRY_VERIFY_WITH_TIMEOUT(station.service().history().disk().busyFor() > impatient.patience, 30'000);
            site.kafka.brokers[0].deadFetchers = 1;
            steps(station, 10);
            QCOMPARE(site.told(), QStringList({"firing broker.dead_fetcher", "firing history.not_stored"}));
            HW_CONTAINS(site.manager.requests.last().body, "history.not_stored");
            HW_CONTAINS(station.notice(Notices::Topic::History), "is not answering");
            QCOMPARE(station.pipeline("2").health, Health::Ok);
            QCOMPARE(station.board().sources().rowCount(), 1);
            QCOMPARE(station.board().openFindings().size(), 1);
        }
        QCOMPARE(station.trace("1", "dead_fetchers").size(), 12);
        steps(station, 10);
        QCOMPARE(site.told().filter("resolved"), QStringList{"resolved history.not_stored"});
        QCOMPARE(station.notice(Notices::Topic::History), "");
    }

    void aLongHangLosesSamplesButNoFinding() {
        Site site;
        const QString file = workspaceFor(site);
        {
            Station station(file, start, {.backlogBytes = 0});
            station.step();
            station.flush();
            {
                const Hang hang(station);
                steps(station, 6);
                HW_CONTAINS(station.notice(Notices::Topic::History), "too slow for the polls");
                site.kafka.brokers[0].deadFetchers = 1;
                steps(station, 2);
                site.kafka.brokers[0].deadFetchers = 0;
                site.kafka.brokers[1].deadFetchers = 1;
                steps(station, 12);
            }
            station.assembly.settle();
            station.step();
            QCOMPARE(station.notice(Notices::Topic::History), "");
            const Trace trace = station.trace("1", "dead_fetchers");
            QVERIFY(trace.size() < 8 && trace.last().afterGap);
        }
        Station again(file, start + 5min);
        QCOMPARE(again.rules("2"), "dead_fetcher");
        QStringList ended;
        for (const Finding& finding : again.board().happenings().findings()) {
            if (finding.outcome() == Finding::Outcome::Resolved && finding.source == "kafka")
                ended << finding.label();
        }
        QCOMPARE(ended, QStringList{"broker 1: dead fetcher"});
    }

    void sourcesStartAndAlertThoughTheStoreNeverOpens() {
        Site site;
        const QString file = workspaceFor(site);
        site.kafka.brokers[1].deadFetchers = 1;
        {
            Station earlier(file);
            earlier.step();
            earlier.annotate({.time = start, .text = "from before"});
        }
        site.kafka.brokers[1].deadFetchers = 0;
        site.kafka.brokers[0].deadFetchers = 1;
        {
            std::optional<Hang> hang;
            Station station(file, start + 1min, impatient, [&hang](Rig& rig) { hang.emplace(rig); });
            // It must end before the Station does.
            const auto release = qScopeGuard([&hang] { hang.reset(); });
            QTRY_VERIFY_WITH_TIMEOUT(station.service().history().disk().busyFor() > impatient.patience, 30'000);
            steps(station, 5);
            QCOMPARE(site.told(), QStringList({"firing broker.dead_fetcher", "firing history.not_stored"}));
            hang.reset();
            station.assembly.settle();
            QCOMPARE(station.board().happenings().annotations().notes(start + 1h).size(), 1);
        }
        Station later(file, start + 5min);
        QCOMPARE(later.rules("1"), "dead_fetcher");
        QCOMPARE(later.rules("2"), "");
        const Finding first = later.board().happenings().findings().first();
        QCOMPARE(first.pipeline, "2");
        QVERIFY(first.outcome() == Finding::Outcome::Withdrawn);
    }

    void aStoreThatCannotBeMadeIsAnAlertUntilItCanAndThenHasWhatHappened() {
        Site site;
        const QString file = workspaceFor(site);
        QVERIFY(QDir().mkpath(HistoryPlan::pathFor(file)));
        {
            Station station(file);
            site.kafka.brokers[0].deadFetchers = 1;
            steps(station, 4);
            station.annotate({.time = station.clock.now(), .text = "meanwhile"});
            QCOMPARE(site.told(), QStringList({"firing broker.dead_fetcher", "firing history.not_stored"}));
            QVERIFY(QDir().rmdir(HistoryPlan::pathFor(file)));
            QTRY_VERIFY_WITH_TIMEOUT(storesAgain(station), 60'000);
            steps(station, 10);
            QCOMPARE(site.told().filter("resolved"), QStringList{"resolved history.not_stored"});
        }
        site.hook.requests.clear();
        Station again(file, start + 5min);
        steps(again, 4);
        QCOMPARE(again.board().openFindings().value(0).since, start + 5s);
        QCOMPARE(again.board().happenings().annotations().notes(start + 1h).size(), 1);
        QCOMPARE(again.board().happenings().findings().size(), 2);
        QCOMPARE(site.told(), QStringList());
    }

    void aStoreThatIsDeletedOrEmptiedIsMadeAgain_data() {
        QTest::addColumn<bool>("deleted");
#ifndef Q_OS_WIN // There an open file cannot be deleted.
        QTest::newRow("deleted") << true;
#endif
        QTest::newRow("emptied") << false;
    }
    void aStoreThatIsDeletedOrEmptiedIsMadeAgain() {
        QFETCH(bool, deleted);
        Site site;
        const QString file = workspaceFor(site);
        site.kafka.brokers[0].deadFetchers = 1;
        {
            Station station(file);
            station.step();
            station.flush();
            QVERIFY(deleted ? QFile::remove(HistoryPlan::pathFor(file))
                            : QFile::resize(HistoryPlan::pathFor(file), 0));
            station.step();
            QTRY_VERIFY_WITH_TIMEOUT(storesAgain(station), 60'000);
        }
        QCOMPARE(Station(file, start + 1min).board().openFindings().value(0).since, start + 5s);
    }

    void aRunThatEndsUnableToSaveIsNotTrustedToHaveNotedItsAlerts() {
        Site site;
        const QString file = workspaceFor(site);
        site.kafka.brokers[0].deadFetchers = 1;
        auto station = std::make_unique<Station>(file);
        steps(*station, 3);
        station->flush();
        const auto reader = SqliteFile::open(HistoryPlan::pathFor(file), SqliteFile::Access::Read).value();
        reader->readTogether([&] {
            reader->value("SELECT count(*) FROM frames");
            site.kafka.brokers[0].deadFetchers = 0;
            steps(*station, 3);
            station->flush();
            station.reset();
        });
        QCOMPARE(site.told(), QStringList({"firing broker.dead_fetcher", "resolved broker.dead_fetcher"}));

        site.hook.requests.clear();
        site.kafka.brokers[0].deadFetchers = 1;
        Station again(file, start + 35s);
        steps(again, 3);
        QCOMPARE(site.told(), QStringList{"firing broker.dead_fetcher"});
        QCOMPARE(again.board().happenings().findings().last().rule, "history.not_stored");
        QVERIFY(!QFile::exists(HistoryPlan::pathFor(file) + ".unsaved"));
    }

    void aDamagedStoreIsOneAlertThatEndsByItself() {
        Site site;
        const QString file = workspaceFor(site);
        Station(file).step();
        const QString store = HistoryPlan::pathFor(file);
        QVERIFY(QFile::resize(store, QFileInfo(store).size() / 2));
        Station station(file, start + 1min);
        steps(station, 40, 1min);
        QCOMPARE(site.told(), QStringList({"firing history.set_aside", "resolved history.set_aside"}));
    }

    void aReaderThatHoldsTheFileForAWhileIsNoAlert() {
        Site site;
        const QString file = workspaceFor(site);
        Station station(file);
        station.step();
        station.flush();
        const auto reader = SqliteFile::open(HistoryPlan::pathFor(file), SqliteFile::Access::Read).value();
        reader->readTogether([&] {
            reader->value("SELECT count(*) FROM frames");
            station.step();
            station.flush();
            HW_CONTAINS(station.notice(Notices::Topic::History), "locked");
            steps(station, 4);
        });
        QVERIFY(storesAgain(station));
        steps(station, 4);
        QCOMPARE(site.told(), QStringList());
    }
};

HW_SUITE(FailingDiskTest)

} // namespace hw::test

#include "failing_disk_test.moc"
