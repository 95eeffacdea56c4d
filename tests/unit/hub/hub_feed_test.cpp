#include "app/wiring/systems.h"
#include "models/history/packing.h"
#include "models/hub/hub_feed.h"
#include "models/hub/news_reader.h"
#include "models/report/board_report.h"
#include "models/report/report.h"
#include "models/text/json.h"
#include "models/text/wording.h"
#include "tests/support/fake_brokers.h"
#include "tests/support/fake_couch.h"
#include "tests/support/hub_site.h"
#include "tests/support/suite.h"

#include <QRandomGenerator>
#include <QSemaphore>
#include <QSignalSpy>

namespace hw::test {

/// A client of a hub knows what the hub knows, or knows that it does not.
class HubFeedTest : public Suite {
    Q_OBJECT

    using enum Annotation::Type;

    struct Estate {
        FakeBrokers kafka{2};
        FakeCouch couch;
        FakeServer pager;

        Estate() {
            pager.answer = [](const auto&) { return FakeServer::Reply{}; };
        }
        QByteArray workspace() const {
            const QJsonObject replications{
                {"name", "couch"}, {"type", "couchdb"}, {"url", couch.url()}, {"requests_per_second", 500}};
            return workspaceOf(
                {kafka.source(), replications},
                {{"labels", object("{'team': 'data'}")}, {"alerts", QJsonObject{{"webhook_url", pager.url()}}}});
        }
    };

    QString fileFor(const Estate& estate) const {
        return write(QString(QTest::currentTestFunction()) + ".json", estate.workspace());
    }
    static void steps(Station& station, int count) {
        for (int step = 0; step < count; ++step)
            station.step();
    }
    /// What `check --json` would print, without the time, which runs on at a client.
    static QByteArray stateOf(Rig& rig) {
        QJsonObject json = reportAsJson(rig.board(), false);
        json.remove("time");
        return compactJson(json);
    }
    static QByteArray reportOf(Rig& rig, Instant from) {
        return app::resultOf(
            writeReport(Story::of(rig.board(), from, "prod", false), ReportFormat::Html, rig.feed()));
    }

private slots:
    void thePresentThePastChartsReportsAndExportsAreTheHubs() {
        Estate estate;
        HubSite site(fileFor(estate));
        const Instant start = site.clock.now();
        HubRig early(site.accessFor(site.viewerToken));
        QVERIFY(early.attached);
        steps(site, 3);
        estate.kafka.brokers[0].deadFetchers = 1;
        estate.couch.crashing << "alpha";
        steps(site, 10);
        const Instant during = site.clock.now();
        HubRig late(site.accessFor(site.viewerToken));
        estate.kafka.brokers[0].deadFetchers = 0;
        estate.couch.jobs.remove("beta");
        steps(site, 10);
        QVERIFY(site.board().openFindings().size() >= 2);

        for (HubRig* client : {&early, &late}) {
            QTRY_COMPARE_WITH_TIMEOUT(stateOf(*client), stateOf(site), 20'000);
            const auto recordsOf = [](Rig& rig) {
                QMap<std::pair<QString, QString>, QByteArray> records;
                for (const Record& record : rig.board().situation().sources().value("couch").records)
                    records.insert(record.identity(), record.bytes());
                return records;
            };
            QVERIFY(!recordsOf(site).isEmpty() && recordsOf(*client) == recordsOf(site));
            QVERIFY(client->board().happenings().findings() == site.board().happenings().findings());
            QVERIFY(client->board().happenings().events() == site.board().happenings().events());
            // The hub's clock is held months from this machine's.
            QVERIFY(std::chrono::abs(client->board().time() - site.clock.now()) < 1min);
        }
        QCOMPARE(site.send("/api/v1/state", site.viewerToken).body.trimmed(),
                 compactJson(reportAsJson(site.board(), false)));
        QVERIFY(!site.trace("1", "dead_fetchers").isEmpty());
        const QList<SeriesKey> keys{{"kafka", "1", "dead_fetchers"}, {"kafka", "9", "none"}};
        QVERIFY(app::resultOf(late.feed().trace(keys, {start, during}, 50)) ==
                app::resultOf(site.feed().trace(keys, {start, during}, 50)));

        QVERIFY(app::resultOf(late.feed().exportTo(path("night.highwater"), {start, during})));
        FileRig exported(path("night.highwater"), during);
        QVERIFY(exported.opened);
        late.goTo(during);
        site.goTo(during);
        HW_CONTAINS(stateOf(late), "broker.dead_fetcher");
        QCOMPARE(stateOf(late), stateOf(site));
        QCOMPARE(stateOf(exported), stateOf(site));
        QCOMPARE(reportOf(late, start), reportOf(site, start));
    }

    void anEditOfTheWorkspaceReachesAClientWithoutStartingItOver() {
        Estate estate;
        HubSite site(fileFor(estate));
        steps(site, 2);
        HubRig client(site.accessFor(site.viewerToken));
        const QSignalSpy startedOver(&client.feed(), &Feed::startedOver);
        QVERIFY(site.workspace.remove("couch"));
        steps(site, 2);
        QTRY_COMPARE_WITH_TIMEOUT(stateOf(client), stateOf(site), 20'000);
        QCOMPARE(client.board().sources().rows().size(), 1);
        QCOMPARE(startedOver.size(), 0);
    }

    void whatOneSaysAllSeeAndASilenceSetAheadHoldsOnlyForItsTime() {
        Estate estate;
        HubSite site(fileFor(estate));
        steps(site, 2);
        HubRig wall(site.accessFor(site.viewerToken));
        const Instant begins = site.clock.now() + 10min;
        const QHash<QString, QString> asAna{{"HIGHWATER_TOKEN", site.operatorToken}};
        const QString hub = "--hub=" + site.url.toString();
        const Run planned =
            highwater({"silence", hub, "--source", "kafka", "--from", rfc3339(begins), "--for", "10m"}, asAna);
        QCOMPARE(planned.code, 0);
        HW_CONTAINS(planned.out, "Everything on kafka");

        estate.kafka.brokers[0].deadFetchers = 1;
        steps(site, 3);
        QCOMPARE(estate.pager.requests.size(), 1);
        QCOMPARE(highwater({"ack", hub, "--source", "kafka", "--pipeline", "1", "--comment", "mine"}, asAna).code,
                 0);
        QCOMPARE(highwater({"note", hub, "restarting", "broker 1"}, asAna).code, 0);
        QTRY_COMPARE(wall.board().happenings().annotations().notes(endOfTime).value(0).text, "restarting broker 1");
        QCOMPARE(wall.board().openFindings().first().acknowledgement->author, "ana");
        QVERIFY(!wall.board().openFindings().first().silence);
        QCOMPARE(highwater({"check", hub}, asAna).code, 2);
        HW_CONTAINS(highwater({"note", hub, "me too"}, {{"HIGHWATER_TOKEN", site.viewerToken}}).err,
                    "cannot change anything");
        HW_CONTAINS(highwater({"ack", hub, "--source", "kafka", "--pipeline", "2"}, asAna).err,
                    "2 has no open finding");

        while (site.clock.now() < begins)
            site.step(30s);
        estate.kafka.brokers[1].deadFetchers = 1;
        while (site.clock.now() < begins + 9min)
            site.step(30s);
        QCOMPARE(estate.pager.requests.size(), 1);
        QTRY_VERIFY(wall.board().openFindings("kafka", "2").value(0).silence.has_value());
        for (int step = 0; step < 4; ++step)
            site.step(30s);
        QCOMPARE(estate.pager.requests.size(), 2);
        HW_CONTAINS(estate.pager.requests.last().body, "Broker 2 has a dead");
    }

    void aSilenceOfEverythingShowsWhileAllIsWell() {
        Estate estate;
        HubSite site(fileFor(estate));
        steps(site, 3);
        HubRig client(site.accessFor(site.operatorToken));
        const Instant now = client.feed().now();
        QVERIFY(app::resultOf(
            client.feed().annotate({{.type = Silence, .time = now, .until = now + 1h, .broad = true}})));
        site.step();
        HW_CONTAINS(reportAsText(site.board(), false), "\nSilenced: ");
        QCOMPARE(reportAsJson(site.board(), false).value("wide_silences").toArray().size(), 1);
        site.step(2h);
        QVERIFY(!reportAsText(site.board(), false).contains("Silenced"));
    }

    void aPlannedSilenceAndOneInForceAreLiftedApart() {
        Estate estate;
        HubSite site(fileFor(estate));
        steps(site, 2);
        HubRig ana(site.accessFor(site.operatorToken));
        const Instant now = site.clock.now();
        const Annotation atOnce{
            .type = Silence, .time = now, .source = "kafka", .pipeline = "1", .until = now + 1h};
        Annotation tonight = atOnce;
        tonight.from = now + 8h;
        tonight.until = now + 9h;
        QVERIFY(ana.add(atOnce) && ana.add(tonight));
        const Annotations& all = site.board().happenings().annotations();
        const Finding finding{.source = "kafka", .pipeline = "1"};
        QVERIFY(all.silenceOf(finding, now) && !all.silenceOf(finding, now + 2h) &&
                all.silenceOf(finding, now + 8h));
        site.step();
        tonight.time = tonight.until = site.clock.now();
        QVERIFY(ana.add(tonight));
        QVERIFY(all.silenceOf(finding, site.clock.now()) && !all.silenceOf(finding, now + 8h));
    }

    void whatTheDiskHasNotTakenIsInForceButNotConfirmed() {
        Estate estate;
        HubSite site(fileFor(estate));
        steps(site, 2);
        HubRig ana(site.accessFor(site.operatorToken));
        const auto gate = std::make_shared<QSemaphore>();
        site.service().history().disk().post([gate] { gate->acquire(); });
        const Result<void> result = ana.add({.time = site.clock.now(), .text = "unsaved"});
        const bool wasLost = ana.assembly.hubLost().has_value();
        gate->release();
        QVERIFY(!result && result.error().kind == Failure::Kind::Storage);
        QCOMPARE(ana.board().happenings().annotations().all().size(), 1);
        QVERIFY(!wasLost);
    }

    void anEngineThatStopsJudgingIsNoDataThoughTheHubStillAnswers() {
        Estate estate;
        HubSite site(fileFor(estate));
        steps(site, 3);
        HubRig client(site.accessFor(site.viewerToken));
        QCOMPARE(client.board().health(), Health::Ok);
        site.ticker.stop();
        QTRY_COMPARE_WITH_TIMEOUT(client.board().health(), Health::Unknown, 30'000);
        QCOMPARE(client.board().tally()[Health::Ok], 0);
        for (const char* route : {"/healthz", "/api/v1/state", "/metrics"})
            QTRY_COMPARE_WITH_TIMEOUT(site.send(route, site.viewerToken).status, 503, 10'000);
        const Run check =
            highwater({"check", "--hub", site.url.toString()}, {{"HIGHWATER_TOKEN", site.viewerToken}});
        QCOMPARE(check.code, 3);
        HW_CONTAINS(check.err, "its engine is not judging");
        site.ticker.start();
        QTRY_COMPARE_WITH_TIMEOUT(client.board().health(), Health::Ok, 30'000);
        QCOMPARE(client.notice(Notices::Topic::NoData), "");
    }

    void aHubThatFallsSilentIsNoData() {
        Estate estate;
        HubSite site(fileFor(estate));
        steps(site, 3);
        const QByteArray picture = site.send("/feed/news", site.viewerToken, codec::encode(hub::Question())).body;
        FakeServer blackHole;
        blackHole.answer = [&](const auto&) {
            const auto manner =
                blackHole.requests.size() == 1 ? FakeServer::Reply::Manner::Whole : FakeServer::Reply::Manner::Hang;
            return FakeServer::Reply{200, picture, {"Highwater-Protocol: 1"}, manner};
        };
        HubRig client({.url = QUrl(blackHole.url()), .token = "hw_token"});
        QCOMPARE(client.board().health(), Health::Ok);
        QTRY_COMPARE_WITH_TIMEOUT(client.board().health(), Health::Unknown, 30'000);
        // No request has failed yet.
        HW_CONTAINS(client.notice(Notices::Topic::NoData), "has stopped answering");
    }

    void aClientThatWasAwayMissesNothing() {
        Estate estate;
        const QString file = fileFor(estate);
        auto site = std::make_unique<HubSite>(file);
        steps(*site, 3);
        const auto port = static_cast<quint16>(site->url.port());
        HubRig client(site->accessFor(site->viewerToken));
        const Instant stopped = site->clock.now();
        site.reset();
        QTRY_COMPARE_WITH_TIMEOUT(client.board().health(), Health::Unknown, 30'000);
        {
            Station unheard(file, stopped);
            estate.kafka.brokers.fill({.deadFetchers = 1});
            steps(unheard, 4);
            unheard.annotate({.time = unheard.clock.now(), .author = "bo", .text = "meanwhile"});
            estate.kafka.brokers[0] = {};
            steps(unheard, 2);
        }
        site = std::make_unique<HubSite>(file, port);
        site->clock.hold(stopped + 1min);
        steps(*site, 2);
        QTRY_COMPARE_WITH_TIMEOUT(stateOf(client), stateOf(*site), 30'000);
        QCOMPARE(client.board().happenings().findings().size(), 2);
        QCOMPARE(client.board().happenings().annotations().notes(endOfTime).value(0).text, "meanwhile");
    }

    void aClientWhosePlaceHasLeftTheLogStartsAfresh() {
        Estate estate;
        Station station(fileFor(estate));
        steps(station, 2);
        hub::NewsLog log(station.feed(), station.board());
        const hub::Cursor slow = log.after({}).cursor;
        QVERIFY(!log.after(slow).afresh);
        // Random bytes do not pack.
        QByteArray noise(qsizetype{4} * 1024 * 1024, Qt::Uninitialized);
        for (qint64 sent = 0; sent <= hub::NewsLog::mostBytes; sent += noise.size()) {
            QRandomGenerator::global()->fillRange(reinterpret_cast<quint32*>(noise.data()), noise.size() / 4);
            emit station.feed().judged(
                {.source = "other", .update = {.records = {Record::stored("noise", "", noise)}}});
        }
        const hub::Bulletin bulletin = log.after(slow);
        QVERIFY(bulletin.afresh);
        QCOMPARE(bulletin.sources, QStringList({"kafka", "couch"}));
    }

    void aLargeEstatesVerdictComesBeforeItsDetail() {
        Estate estate;
        HubSite site(fileFor(estate));
        steps(site, 2);
        Verdict large = site.board().situation().sources().value("couch").whole();
        const QByteArray detail =
            std::ranges::find(large.update.records, "couchdb.replication", &Record::kind)->bytes();
        for (qsizetype copy = 0; copy <= hub::NewsLog::mostRecordsAtFirst; ++copy)
            large.update.records << Record::stored("couchdb.replication", QString::number(copy), detail);
        emit site.feed().judged(large);

        hub::HubFeed feed(site.accessFor(site.viewerToken), {}, app::recordReadersOf(app::allSystems()));
        QList<std::tuple<qsizetype, qsizetype, bool>> told;
        connect(&feed, &Feed::judged, &feed, [&](const Verdict& verdict) {
            if (verdict.source == "couch" && !verdict.update.pipelines.isEmpty())
                told.emplaceBack(verdict.update.pipelines.size(), verdict.update.records.size(),
                                 feed.notices().standing().contains(Notices::Topic::Loading));
        });
        QVERIFY(app::resultOf(feed.firstTry()));
        QVERIFY(told.first() == std::tuple(large.update.pipelines.size(), 0, true));
        QVERIFY(told.last() == std::tuple(large.update.pipelines.size(), large.update.records.size(), false));
    }

    void aReplyThatWouldFillTheMemoryIsRefused() {
        const QByteArray manyPipelines = QByteArray::fromHex("8201a169") + "pipelines" +
                                         QByteArray::fromHex("9a00400000") + QByteArray(0x400000, '\xa0');
        QVERIFY(hub::Intake(qint64{1} << 40).verdict(manyPipelines.left(13) + '\x80'));
        const hub::Bulletin bomb{.cursor = {.run = "r"},
                                 .afresh = true,
                                 .sources = {"s"},
                                 .items = {{.source = "s", .packed = {pack(manyPipelines)}}}};
        hub::NewsReader reader({});
        QVERIFY(!reader.read(codec::encode(bomb)));
        QCOMPARE(reader.cursor().run, "");
    }
};

HW_SUITE(HubFeedTest)

} // namespace hw::test

#include "hub_feed_test.moc"
