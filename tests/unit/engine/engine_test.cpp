#include "models/report/report.h"
#include "models/source/poll_loop.h"
#include "tests/support/fake_brokers.h"
#include "tests/support/fake_couch.h"
#include "tests/support/station.h"
#include "tests/support/suite.h"

namespace hw::test {

class EngineTest : public Suite {
    Q_OBJECT

    static QJsonObject couchAt(const FakeServer& server, const QString& name = "couch") {
        return {{"name", name}, {"type", "couchdb"}, {"url", server.url()}};
    }

private slots:
    void aRenamedSourceKeepsItsFindingsAndAMovedOneDoesNot() {
        Rig rig;
        FakeCouch couch;
        FakeCouch elsewhere;
        couch.crashing << "beta";
        rig.watch({couchAt(couch)});
        rig.round();
        const Instant since = rig.board().openFindings().value(0).since;

        QJsonObject renamed = couchAt(couch, "renamed");
        renamed["id"] = "couch";
        rig.watch({renamed});
        rig.round();
        QCOMPARE(rig.source().name(), "renamed");
        QCOMPARE(rig.board().openFindings().value(0).since, since);
        QCOMPARE(rig.trace("_replicator/alpha", "through").first().time, since);

        renamed["url"] = elsewhere.url();
        rig.watch({renamed});
        rig.round();
        QVERIFY(rig.board().openFindings().isEmpty());
        QVERIFY(rig.board().findings().rows().value(0).abandoned);
        QVERIFY(rig.trace("_replicator/alpha", "through").last().afterGap);
    }

    void aSourceIsTheSameOneWhileItSharesAServer_data() {
        QTest::addColumn<bool>("restart");
        QTest::newRow("live") << false;
        QTest::newRow("across a restart") << true;
    }
    void aSourceIsTheSameOneWhileItSharesAServer() {
        QFETCH(bool, restart);
        FakeBrokers kafka(3);
        FakeBrokers elsewhere(3);
        const auto workspaceWith = [this](const FakeBrokers& cluster, int brokers) {
            QJsonObject source = cluster.source();
            QJsonArray list = source["brokers"].toArray();
            while (list.size() > brokers)
                list.removeLast();
            source["brokers"] = list;
            return write(QString(QTest::currentDataTag()) + ".json", workspaceOf({source}));
        };
        std::optional<Station> station(std::in_place, workspaceWith(kafka, 2));
        const auto changeTo = [&](const QString& file) {
            if (restart)
                station.emplace(file, station->clock.now());
            else
                station->workspace.open(Workspace::load(file).value());
            station->step();
        };
        station->step();
        kafka.brokers[0].deadFetchers = elsewhere.brokers[0].deadFetchers = 1;
        station->step();
        const Finding before = station->board().openFindings().value(0);
        HW_CONTAINS(before.evidence(), "between the polls at");

        for (const int brokers : {3, 1}) {
            changeTo(workspaceWith(kafka, brokers));
            QCOMPARE(station->board().pipelines().rowCount(), brokers);
            QCOMPARE(station->board().findings().rowCount(), 1);
            QCOMPARE(station->board().openFindings().value(0).key(), before.key());
            // Only the tracker's memory says when the fetcher was last seen alive.
            QCOMPARE(station->board().openFindings().value(0).evidence(), before.evidence());
            QCOMPARE(station->trace("1", "dead_fetchers").last().afterGap, restart);
        }

        changeTo(workspaceWith(elsewhere, 1));
        QVERIFY(station->board().happenings().findings()[before.key()].outcome() == Finding::Outcome::Withdrawn);
        QCOMPARE(station->board().openFindings().value(0).since, station->clock.now());
        QVERIFY(!station->board().openFindings().value(0).evidence().contains("between the polls at"));
        QVERIFY(station->trace("1", "dead_fetchers").last().afterGap);
    }

    void anEditIsNotUndoneByAnEarlierReadingOfTheFile() {
        const FakeCouch couch;
        Station station(write("overtaken.json", workspaceOf({couchAt(couch)}, {{"name", "before"}})));
        // Meanwhile the file is read, and the result waits for this thread.
        QTest::qSleep(1500);
        QVERIFY(station.workspace.edit([](QJsonObject& json) { json["name"] = "after"; }));
        QCoreApplication::sendPostedEvents();
        QCOMPARE(station.workspace.workspace().name(), "after");
    }

    void aDismissalEndsAFindingForGoodAndTheReportSaysWhoseItWas() {
        FakeCouch couch;
        couch.crashing << "beta";
        const QString file = write("dismissal.json", workspaceOf({couchAt(couch)}));
        const auto dismiss = [](Station& station, const Finding& finding) {
            station.annotate({.type = Annotation::Type::Dismissal,
                              .time = station.clock.now(),
                              .author = "ana",
                              .text = "we removed it",
                              .subject = finding.label(),
                              .finding = finding.key()});
        };
        Instant start;
        {
            Station station(file);
            start = station.clock.now();
            station.step();
            dismiss(station, station.board().openFindings().value(0));
            QCOMPARE(station.rules("_replicator/beta"), "crashing");
            QVERIFY(station.board().happenings().annotations().all().isEmpty());

            couch.jobs.remove("beta");
            for (int poll = 0; poll < 20; ++poll)
                station.step();
            QCOMPARE(station.rules("_replicator/beta"), "gone");
            dismiss(station, station.board().openFindings().value(0));
            QVERIFY(station.board().openFindings().isEmpty());
            QVERIFY(station.trace("_replicator/alpha", "through").last().open);
        }
        Station again(file, start + 5min);
        again.step();
        QVERIFY(again.board().openFindings().isEmpty());
        const Story story = Story::of(again.board(), start, "prod", false);
        QCOMPARE(std::ranges::count(story.entries, "dismissal", &Story::Entry::kind), 1);
        const QString report = asMarkdown(story);
        HW_CONTAINS(report, "“beta: gone” dismissed by ana: we removed it");
        HW_CONTAINS(report, "**Outcome:** Dismissed by ana: we removed it");
        HW_CONTAINS(report, "Withdrawn: beta: crashing");
    }

    void aSourceThatFallsSilentTurnsUnknownAndCanBeQuitMidPoll() {
        FakeCouch couch;
        Rig rig;
        rig.watch({couchAt(couch)});
        rig.round();
        couch.answer = [](const auto&) { return FakeServer::Reply{.manner = FakeServer::Reply::Manner::Hang}; };
        couch.requests.clear();
        rig.service().pollRound();
        QTRY_COMPARE(couch.requests.size(), 1);
        rig.clock.advance(10min);
        rig.tick();
        QTRY_COMPARE(rig.board().health(), Health::Unknown);
        HW_CONTAINS(rig.source().problem, "no poll has finished for 10 min");
        QCOMPARE(rig.rules({}), "");
        for (int second = 0; second < 35; ++second) {
            rig.clock.advance(1s);
            rig.tick();
        }
        QTRY_COMPARE(rig.rules({}), "unreachable");
    }

    void backsOffWhileFailingButNotWithoutLimit() {
        QCOMPARE(PollLoop::period(5s, 1), 5s);
        QCOMPARE(PollLoop::period(5s, 3), 20s);
        QCOMPARE(PollLoop::period(5s, 1000), 30s);
        QCOMPARE(PollLoop::period(2min, 1000), 2min);
    }
};

HW_SUITE(EngineTest)

} // namespace hw::test

#include "engine_test.moc"
