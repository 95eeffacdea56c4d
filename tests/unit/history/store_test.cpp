#include "app/wiring/waiting.h"
#include "models/text/json.h"
#include "models/text/wording.h"
#include "tests/support/fake_brokers.h"
#include "tests/support/fake_cluster.h"
#include "tests/support/station.h"
#include "tests/support/suite.h"

#include <QScopeGuard>

#ifdef Q_OS_UNIX
#include <sys/resource.h>

#include <csignal>
#endif

namespace hw::test {

/// A workspace's own store, across restarts and on bad disks.
class StoreTest : public Suite {
    Q_OBJECT

    using Topic = Notices::Topic;
    const Instant start = fromUnixMs(1'790'000'000'000);

    QString workspaceFor(const QJsonArray& sources) const {
        return write(QString(QTest::currentTestFunction()) + ".json", workspaceOf(sources));
    }
    static void overwrite(const QString& file, qint64 at, const QByteArray& bytes) {
        QFile target(file);
        QVERIFY(target.open(QIODevice::ReadWrite) && target.seek(at) && target.write(bytes) == bytes.size());
    }
    static QStringList setAsideBeside(const QString& store) {
        return QFileInfo(store).dir().entryList({QFileInfo(store).fileName() + ".damaged-*"});
    }

private slots:
    void everythingIsBackAfterARestartWithAGapAndNothingGreenUntilItIsRead() {
        FakeBrokers kafka(2);
        const QString file = workspaceFor({kafka.source()});
        Finding open;
        {
            Station first(file);
            first.step();
            kafka.brokers[0].deadFetchers = 1;
            first.step();
            open = first.board().openFindings().value(0);
            first.annotate({.type = Annotation::Type::Acknowledgement,
                            .time = first.clock.now(),
                            .text = "mine",
                            .finding = open.key()});
            first.annotate({.type = Annotation::Type::Silence,
                            .time = first.clock.now(),
                            .rule = open.rule,
                            .until = start + 2h});
            first.annotate({.time = first.clock.now(), .text = "a note"});
        }
        const QFileInfo store(HistoryPlan::pathFor(file));
        QVERIFY(store.isFile());
#ifdef Q_OS_UNIX
        QVERIFY(!(store.permissions() & (QFile::ReadGroup | QFile::ReadOther)));
#endif

        Station second(file, start + 1h);
        QCOMPARE(second.pipeline("2").health, Health::Unknown);
        QVERIFY(second.board().openFindings().value(0).outOfSight);
        second.step();
        const FindingRow carried = second.board().openFindings().value(0);
        QCOMPARE(carried.key(), open.key());
        HW_CONTAINS(carried.evidence(), "between the polls at 14:13:25 and 14:13:30");
        QCOMPARE(carried.acknowledgement.value_or(Annotation{}).text, "mine");
        QVERIFY(carried.silence);
        QCOMPARE(second.pipeline("2").health, Health::Ok);
        QStringList marked;
        for (const Marker& marker : second.board().markers("kafka", "1", {start, start + 2h}))
            marked << marker.label;
        QCOMPARE(marked, QStringList({"dead fetcher", "fetcher died", "note"}));
        const Trace trace = second.trace("1", "dead_fetchers");
        QCOMPARE(trace.size(), 3);
        QVERIFY(trace[2].afterGap && !trace[1].afterGap);

        second.goTo(start + 30min);
        QCOMPARE(second.pipeline("2").health, Health::Unknown);
        HW_CONTAINS(second.source().problem, "not watching then");
    }

    void aFailedJobOutlivesBothItsServersMemoryAndARestart() {
        Clock clock;
        clock.hold(start);
        FakeCluster cluster(clock);
        cluster.jobs << FakeCluster::Job{.id = "7", .status = "failed", .highWater = start, .error = "sink gone"};
        const QString file =
            workspaceFor({QJsonObject{{"name", "crdb"}, {"type", "cockroachdb"}, {"url", cluster.url()}}});
        Station(file).step(0s);
        cluster.jobs.clear();
        Station second(file);
        second.step(0s);
        HW_CONTAINS(second.finding("7", "failed").evidence, "no longer lists the job");
    }

    void aSourceThatWasRemovedMeanwhileHasItsFindingsEndedAndItsPastKept() {
        FakeBrokers kafka;
        kafka.brokers[0].deadFetchers = 1;
        Station(workspaceFor({kafka.source()})).step();
        Station second(workspaceFor({kafka.source("other")}), start + 1min);
        second.step();
        QCOMPARE(second.board().openFindings().size(), 1);
        QCOMPARE(std::ranges::count(second.board().findings().rows(), true, &Finding::abandoned), 1);
        second.goTo(start + 10s);
        QCOMPARE(second.source().name(), "kafka");
        QCOMPARE(second.rules("1"), "dead_fetcher");
    }

    void aSecondInstanceMonitorsButNeitherStoresNorAlerts() {
        FakeBrokers kafka;
        const QString file = workspaceFor({kafka.source()});
        {
            Station first(file);
            Station second(file);
            second.step();
            QCOMPARE(second.trace("1", "dead_fetchers").size(), 1);
            HW_CONTAINS(second.notice(Topic::Instance), "stores no history and sends no alerts");
            QVERIFY(first.alerts() && !second.alerts());
        }
        Station third(file);
        QCOMPARE(third.notice(Topic::Instance), "");
        QVERIFY(third.trace("1", "dead_fetchers").isEmpty());
    }

    void aSecondInstanceTakesOverWhenTheFirstHasGone() {
        FakeBrokers kafka;
        const QString file = workspaceFor({kafka.source()});
        std::optional<Station> first(std::in_place, file);
        first->step();
        Station second(file, start + 1min);
        first.reset();
        QTRY_VERIFY_WITH_TIMEOUT(second.alerts(), 30'000);
        second.step();
        QCOMPARE(second.notice(Topic::Instance), "");
        QCOMPARE(second.trace("1", "dead_fetchers").size(), 2);
    }

    void aSecondInstanceThatTakesOverKeepsItsNotesSilencesAndAcknowledgements() {
        using enum Annotation::Type;
        FakeBrokers kafka(2);
        kafka.brokers[0].deadFetchers = kafka.brokers[1].deadFetchers = 1;
        const QString file = workspaceFor({kafka.source()});
        const auto hasThemAll = [this](Station& station) {
            QCOMPARE(station.board().happenings().annotations().notes(start + 1h).size(), 1);
            QVERIFY(station.board().openFindings("kafka", "1").value(0).acknowledgement);
            QVERIFY(station.board().openFindings("kafka", "2").value(0).silence);
        };
        {
            std::optional<Station> first(std::in_place, file);
            first->step();
            Station second(file, start + 1min);
            second.step();
            const Instant now = second.clock.now();
            const QString key = second.board().openFindings("kafka", "1").value(0).key();
            second.annotate({.time = now, .text = "a note"});
            second.annotate({.type = Acknowledgement, .time = now, .finding = key});
            second.annotate({.type = Silence, .time = now, .source = "kafka", .pipeline = "2", .until = now + 1h});
            first.reset();
            QTRY_VERIFY_WITH_TIMEOUT(second.alerts(), 30'000);
            hasThemAll(second);
        }
        Station third(file, start + 2min);
        hasThemAll(third);
    }

    void aFileHasOneWriterByWhateverLinkItIsReached() {
#ifdef Q_OS_UNIX
        QVERIFY(QFile::link(path("real.highwater"), path("link.highwater")));
        QVERIFY(QFile::link(path({}), path("folder")));
        const auto first = FileKeeper::open({HistoryPlan::Kind::Recording, path("link.highwater")});
        QVERIFY(first && QFileInfo(path("link.highwater")).isSymbolicLink());
        for (const char* name : {"real.highwater", "link.highwater", "folder/link.highwater"}) {
            const auto second = FileKeeper::open({HistoryPlan::Kind::Recording, path(name)});
            QVERIFY2(!second, name);
            HW_CONTAINS(second.error().message, "another Highwater is writing");
        }
        QVERIFY(FileKeeper::open({HistoryPlan::Kind::Recording, path("folder/other.highwater")}));
#else
        QSKIP("making a symbolic link takes a privilege here");
#endif
    }

    void theReleasedProgramsStoreCarriesOnWithAllThatItHeld() {
        const Instant end = parseRfc3339("2026-12-26T09:40:24Z").value();
        FakeServer hook;
        hook.answer = [](const auto&) { return FakeServer::Reply{}; };
        // Its servers have gone, and are not polled here.
        QJsonObject json = readJsonFile(checkoutPath("tests/unit/app/version-1-store.json")).value();
        json["alerts"] = QJsonObject{{"webhook_url", hook.url()}};
        const QString file = write("released.json", compactJson(json));
        const QString store = HistoryPlan::pathFor(file);
        QVERIFY(QDir().mkpath(QFileInfo(store).absolutePath()));
        QVERIFY(QFile::copy(checkoutPath("tests/unit/app/version-1-store.highwater"), store));
        {
            HistoryFile history(SqliteFile::open(store, SqliteFile::Access::Read).value());
            QSet<QString> kinds;
            for (const StateLog::State& state : history.states().at(std::nullopt)) {
                for (const Record& record : state.records)
                    kinds << record.kind();
            }
            QCOMPARE(kinds.size(), 11);
        }

        for (int run = 0; run < 2; ++run) {
            Station station(file, end + run * 1min);
            QCOMPARE(station.notice(Topic::History), "");
            const QList<FindingRow> open = station.board().openFindings();
            QCOMPARE(open.size(), 11);
            QCOMPARE(std::ranges::count_if(open, &FindingRow::attended), 2);
            QCOMPARE(station.board().happenings().annotations().notes(end).value(0).text, "Restarted broker 2");
            QVERIFY(!station.board().happenings().events().isEmpty());
            // Its first samples are thinned, and its last are of a block that was never finished.
            const Trace lag = station.trace("1053639803034894337", "lag");
            QVERIFY(lag.first().time < end - 59min && lag.last().time > end - 2s);

            // The alerts that it had not delivered go out once.
            hook.requests.clear();
            station.clock.advance(10s);
            station.tick();
            station.assembly.waitFor(station.service().alertsSent(false));
            QCOMPARE(hook.requests.isEmpty(), run == 1);
            station.flush();
        }
        HistoryFile history(SqliteFile::open(store, SqliteFile::Access::Read).value());
        QVERIFY(!history.memoryOf("source crdb-prod").isEmpty());
        QVERIFY(digest::isKept(history.database()));
        QVERIFY(digest::matches(history.database(), digest::Tables::All));
    }

    void aLiftedSilenceStaysLiftedWhenItsDayHasBeenDeleted() {
        FakeBrokers kafka;
        kafka.brokers[0].deadFetchers = 1;
        const QString file =
            write("lifted.json",
                  workspaceOf({kafka.source()}, object("{'history': {'keep': '1h', 'full_resolution': '1h'}}")));
        {
            Station station(file);
            for (const Duration length : {Duration(30 * 24h), 0ms}) {
                station.step();
                station.annotate({.type = Annotation::Type::Silence,
                                  .time = station.clock.now(),
                                  .rule = "broker.dead_fetcher",
                                  .until = station.clock.now() + length});
            }
            for (int day = 0; day < 24; ++day) {
                station.step(24h);
                station.flush();
            }
        }
        Station again(file, start + 25 * 24h);
        again.step();
        QVERIFY(!again.board().openFindings().at(0).silence);
        again.goTo(start + 1min);
        QCOMPARE(again.board().sources().rowCount(), 0);
    }

    void anExcerptOfAFileThatIsStillBeingWrittenHasItsNewestSamples() {
        FakeBrokers kafka;
        const QString file = workspaceFor({kafka.source()});
        Station station(file);
        station.step();
        station.step();
        station.flush();
        FileRig whole(HistoryPlan::pathFor(file));
        QVERIFY(whole.opened);
        QVERIFY(app::resultOf(whole.feed().exportTo(path("cut.highwater"), {start, start + 1min})));
        FileRig reader(path("cut.highwater"));
        QVERIFY(reader.opened);
        QCOMPARE(reader.trace("1", "dead_fetchers").size(), 2);
    }

    void appendingToAnOldRecordingDeletesNoneOfIt() {
        FakeBrokers kafka;
        const Workspace workspace = Workspace::load(workspaceFor({kafka.source()})).value();
        for (const Instant time : {start, start + 30 * 24h}) {
            Rig rig(false, {.recording = path("old.highwater")});
            rig.clock.hold(time);
            rig.assembly.workspace().open(workspace);
            QVERIFY(rig.assembly.waitUntilOpen());
            for (int poll = 0; poll < 6; ++poll)
                rig.round(10min);
        }
        QCOMPARE(FileRig(path("old.highwater")).assembly.replay().reach().from, start);
    }

    void aDamagedStoreIsSetAsideAndAnotherBegins_data() {
        QTest::addColumn<qint64>("at");
        QTest::newRow("header") << qint64{0};
        QTest::newRow("tables") << qint64{100};
        QTest::newRow("data") << qint64{1024} * 8;
    }
    void aDamagedStoreIsSetAsideAndAnotherBegins() {
        QFETCH(qint64, at);
        FakeBrokers kafka;
        const QString file = write(QString(QTest::currentDataTag()) + ".json", workspaceOf({kafka.source()}));
        const QString store = HistoryPlan::pathFor(file);
        Station(file).step();
        overwrite(store, at, QByteArray(20'000, 'x'));
        const QByteArray damaged = contentOf(store);
        Station again(file, start + 1min);
        again.step();
        HW_CONTAINS(again.notice(Topic::History), "set aside");
        QCOMPARE(again.board().health(), Health::Ok);
        QCOMPARE(contentOf(QFileInfo(store).dir().filePath(setAsideBeside(store).value(0))), damaged);
    }

    void damageThatShowsWhileRunningIsSetAsideToo() {
        FakeBrokers kafka;
        const QString file = workspaceFor({kafka.source()});
        Station station(file);
        station.step();
        station.flush();
        const QString store = HistoryPlan::pathFor(file);
        overwrite(store, 0, QByteArray(contentOf(store).size(), 'x'));
        station.step();
        station.flush();
        QTRY_VERIFY(station.notice(Topic::History).contains("set aside"));
        station.step();
        station.goTo(station.clock.now() - 1s);
        QCOMPARE(station.pipeline("1").state, "healthy");
    }

    void aNewerStoreIsLeftAlone() {
        FakeBrokers kafka;
        const QString file = workspaceFor({kafka.source()});
        const QString store = HistoryPlan::pathFor(file);
        Station(file).step();
        overwrite(store, 63, "\2");
        const QByteArray newer = contentOf(store);
        {
            Station again(file);
            again.step();
            HW_CONTAINS(again.notice(Topic::History), "format version 2");
            QCOMPARE(again.trace("1", "dead_fetchers").size(), 1);
        }
        QCOMPARE(contentOf(store), newer);
    }

    void aFolderThatCannotBeWrittenLeavesMonitoringAndAlertsRunning() {
        FakeBrokers kafka;
        const QString file = workspaceFor({kafka.source()});
        QVERIFY(QDir().mkpath(HistoryPlan::pathFor(file)));
        Station station(file);
        station.step();
        HW_CONTAINS(station.notice(Topic::History), "in memory only");
        QCOMPARE(station.board().health(), Health::Ok);
        QVERIFY(station.alerts());
    }

    void aFullDiskLosesNothingOnceThereIsRoomAgain() {
#ifdef Q_OS_UNIX
        FakeBrokers kafka;
        const QString file = workspaceFor({kafka.source()});
        {
            Station station(file);
            station.step();
            station.flush();
            {
                // Every write to a file now fails, as on a full disk.
                rlimit limit{};
                getrlimit(RLIMIT_FSIZE, &limit);
                const rlimit none{0, limit.rlim_max};
                const auto handler = std::signal(SIGXFSZ, SIG_IGN);
                const auto restore = qScopeGuard([&] {
                    setrlimit(RLIMIT_FSIZE, &limit);
                    std::ignore = std::signal(SIGXFSZ, handler);
                });
                setrlimit(RLIMIT_FSIZE, &none);
                kafka.brokers[0].deadFetchers = 1;
                station.step();
                station.flush();
                HW_CONTAINS(station.notice(Topic::History), "History is not being saved");
                QCOMPARE(station.rules("1"), "dead_fetcher");
                QCOMPARE(station.latest("1", "dead_fetchers"), 1);
            }
            station.flush();
            QCOMPARE(station.notice(Topic::History), "");
        }
        Station again(file, start + 1min);
        QCOMPARE(again.trace("1", "dead_fetchers").size(), 2);
        QCOMPARE(again.rules("1"), "dead_fetcher");
#else
        QSKIP("a limit on file size stands in for the full disk");
#endif
    }
};

HW_SUITE(StoreTest)

} // namespace hw::test

#include "store_test.moc"
