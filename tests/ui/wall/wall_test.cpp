#include "app/wiring/waiting.h"
#include "app/wiring/window/desk.h"
#include "tests/support/fake_brokers.h"
#include "tests/support/fake_couch.h"
#include "tests/support/station.h"
#include "tests/support/suite.h"
#include "tests/support/window/driving.h"

#include <QApplication>

namespace hw::test {

class WallTest : public Suite {
    Q_OBJECT

    std::unique_ptr<app::Desk> desk;
    QString file;

    /// Polled by hand, on a held clock.
    void open(const QJsonArray& sources) {
        file = write(QString(QTest::currentTestFunction()) + ".json", workspaceOf(sources));
        desk = std::make_unique<app::Desk>();
        desk->assembly().clock().hold(fromUnixMs(1'790'000'000'000));
        desk->assembly().workspace().open(Workspace::load(file).value());
        desk->wall().resize(1920, 1080);
        desk->wall().show();
    }
    const ui::WallScene& after(int polls, Duration step = 30s) {
        for (int poll = 0; poll < polls; ++poll) {
            desk->assembly().clock().advance(step);
            desk->assembly().waitFor(desk->assembly().service().pollRound());
            desk->assembly().waitFor(desk->assembly().service().tick());
        }
        desk->settledPicture();
        return desk->wall().scene();
    }
    QStringList titles() const {
        QStringList shown;
        for (const auto& card : desk->wall().scene().cards)
            shown << card.title;
        return shown;
    }
    /// What the wall says once it has no card left, or else its cards' titles. A busy machine may need a few
    /// more polls.
    QString statementOnceRecovered(int polls) {
        constexpr int mostExtraPolls = 6;
        after(polls);
        for (int extra = 0; extra < mostExtraPolls && !titles().isEmpty(); ++extra)
            after(1);
        const auto& statement = desk->wall().scene().statement;
        return statement ? statement->headline : titles().join(", ");
    }
    /// The share of the screen that has this colour.
    double shareOf(const QColor& colour) {
        const QImage image = desk->settledPicture();
        int count = 0;
        for (int y = 0; y < image.height(); y += 10) {
            for (int x = 0; x < image.width(); x += 10)
                count += image.pixelColor(x, y) == colour ? 100 : 0;
        }
        return static_cast<double>(count) / image.width() / image.height();
    }

private slots:
    void cleanup() { desk.reset(); }

    /// This comes first, since an application keeps its style sheet.
    void theWindowIsStyledWhenItTakesOverFromTheWall() {
        desk = std::make_unique<app::Desk>(QString(), std::nullopt, app::Desk::First::Wall);
        desk->theme().apply(false);
        desk->showWall();
        QCOMPARE(qApp->styleSheet(), "");
        QTest::keyClick(&desk->wall(), Qt::Key_Escape);
        QVERIFY(desk->window().isVisible());
        const QImage sidebar = desk->window().findChild<QWidget*>("sidebar")->grab().toImage();
        QVERIFY(!desk->theme().dark());
        QCOMPARE(sidebar.pixelColor(1, 1), desk->theme().colours().sidebar);
    }

    void withNoBlindSpotAllIsWell() {
        FakeCouch couch;
        open(QJsonArray() << QJsonObject{{"name", "couch"}, {"type", "couchdb"}, {"url", couch.url()}});
        QCOMPARE(after(3).statement->headline, "All is well");
    }

    void aNoteFromBeforeAnIncidentIsNotPutOnItsCard() {
        FakeCouch couch;
        open(QJsonArray() << QJsonObject{{"name", "couch"}, {"type", "couchdb"}, {"url", couch.url()}});
        after(3);
        Feed& feed = desk->assembly().feed();
        std::ignore = feed.annotate({{.time = feed.now(), .author = "ana", .text = "All done"}});
        HW_CONTAINS(after(3).note, "All done");
        couch.crashing = {"beta"};
        QCOMPARE(after(6).cards.size(), 1);
        QCOMPARE(desk->wall().scene().note, "");
    }

    void itIsCalmThenShowsThreeProblemsThenGoesBlindAndRecovers() {
        // These brokers' exporters leave some figures out.
        const QString calm = "All that can be checked is well";
        FakeBrokers kafka(12);
        FakeCouch couch;
        open({kafka.source(), QJsonObject{{"name", "couch"}, {"type", "couchdb"}, {"url", couch.url()}}});
        QCOMPARE(after(0).statement->headline, "Reading the sources…");
        QCOMPARE(after(20, 1min).statement->headline, calm);
        picture(desk->wall(), "wall-0");

        kafka.brokers[4].underReplicated = 14;
        after(10, 1min);
        kafka.brokers[1].deadFetchers = 1;
        couch.crashing << "beta";
        QVERIFY(!after(10, 1min).statement);
        QCOMPARE(titles().size(), 3);
        HW_CONTAINS(titles().last(), "Broker 5 leads 14");
        QCOMPARE(desk->wall().scene().tiles.size(), 14);
        QCOMPARE(desk->wall().scene().tiles.last().health, Health::Ok);
        picture(desk->wall(), "wall-3");
        QVERIFY(shareOf(desk->theme().colours().text) < 0.02);

        couch.setListening(false);
        QCOMPARE(after(8).staleBand->headline, "NO DATA from couch for 4 min");
        picture(desk->wall(), "wall-one-down");
        kafka.setListening(false);
        QCOMPARE(after(4).statement->headline, "NO DATA for 2 min");
        QCOMPARE(desk->wall().scene().tally[Health::Ok], 0);
        QVERIFY(shareOf(desk->theme().colours().text) > 0.3);
        picture(desk->wall(), "wall-all-down");

        kafka.brokers.fill({});
        couch.crashing.clear();
        kafka.setListening(true);
        couch.setListening(true);
        QCOMPARE(statementOnceRecovered(6), calm);
        picture(desk->wall(), "wall-recovered");

        // Waking from a suspend, it does not go on showing what it last saw.
        desk->assembly().clock().advance(8h);
        desk->assembly().waitFor(desk->assembly().service().tick());
        QCOMPARE(after(0).statement->headline, "NO DATA for 8 h");
        QCOMPARE(statementOnceRecovered(2), calm);
    }

    void withThreeHundredProblemsTheWorstStaysAndTheOthersTakeTurns() {
        FakeBrokers kafka(400);
        QJsonArray sources;
        // Few enough to each that the stand-in keeps up.
        for (qsizetype first = 0; first < kafka.brokers.size(); first += 100) {
            QJsonObject source = kafka.source("kafka-" + QString::number(first / 100));
            source["brokers"] =
                QJsonArray::fromVariantList(source["brokers"].toArray().toVariantList().mid(first, 100));
            sources << source;
        }
        open(sources);
        after(1, 10min);
        for (int broker = 0; broker < 300; ++broker)
            kafka.brokers[broker] = {broker % 10 == 0 ? 1 : 0, broker % 10 == 0 ? 0 : 3};
        const ui::WallScene scene = after(2, 10min);
        QCOMPARE(scene.tally[Health::Critical] + scene.tally[Health::Warning], 300);
        // Those that have no tile are counted, so that nothing bad is left off.
        QStringList tiles;
        for (const auto& tile : scene.tiles)
            tiles << tile.name;
        QCOMPARE(tiles.size(), ui::WallScene::mostTiles);
        QCOMPARE(tiles.last(3), QStringList({"+ 9 critical", "+ 270 warning", "+ 100 healthy"}));
        picture(desk->wall(), "wall-300");
        QSet<QString> seen;
        // The wall also turns by itself, which on a slow machine can skip a page in one round.
        for (int turn = 0; turn < 2 * scene.pages; ++turn) {
            if (turn >= scene.pages && seen.size() >= ui::WallScene::mostCardsInTurn)
                break;
            QCOMPARE(titles().first(), scene.cards.first().title);
            for (const QString& title : titles())
                seen << title;
            desk->wall().turn();
            after(0);
        }
        QCOMPARE(seen.size(), ui::WallScene::mostCardsInTurn);
    }

    void itNamesTheWorkspaceTheFlowsThatAreHitAndWhoHasTheIncident() {
        desk = std::make_unique<app::Desk>();
        QVERIFY(desk->openDemo(path("own.json")));
        desk->wall().resize(1920, 1080);
        desk->wall().show();
        const FindingRow cause = desk->board().openIncidents().first().head;
        const Instant now = desk->assembly().feed().now();
        std::ignore = desk->assembly().feed().annotate(
            {{.type = Annotation::Type::Acknowledgement, .time = now, .author = "ana", .finding = cause.key()},
             {.time = now, .author = "ana", .text = "Disk replaced"}});
        const ui::WallScene& scene = desk->wall().scene();
        QTRY_VERIFY_WITH_TIMEOUT(
            scene.note.contains("ana: Disk replaced") && !scene.cards.first().attendance.isEmpty(), 30'000);
        picture(desk->wall(), "wall-demo");
        const ui::WallScene::Card card = scene.cards.first();
        QCOMPARE(scene.name, "demo");
        QCOMPARE(card.title, "Broker 2 is down");
        HW_CONTAINS(card.attendance, "Acknowledged by ana");
        QCOMPARE(card.rows.size(), 2);
        QCOMPARE(card.rows.at(0).name + ' ' + card.rows.at(1).name, "shop orders");
        HW_CONTAINS(card.rows.at(0).detail, "complete up to");
        HW_CONTAINS(scene.nextLoss.value().detail, "the slot shop");
        const auto figureOf = [&scene](const QString& name) {
            return std::ranges::find(scene.tiles, name, &ui::WallScene::Tile::name)->figure;
        };
        // On a slow machine the demo's past takes so long to play that only a later poll is current.
        QTRY_COMPARE_WITH_TIMEOUT(figureOf("rides"), "on time", 60'000);
        QCOMPARE(figureOf("broker 2"), "down");
        // It is re-scanning, so nothing proves how far it has got.
        QVERIFY(figureOf("sensor-sync") != "on time");
    }

    void itPicksUpEditsAndABadOneLeavesTheLastGoodRunningWithNoDialog() {
        FakeBrokers kafka;
        open({kafka.source()});
        after(1);
        write(QFileInfo(file).fileName(), "{\"sources\": [\n,]}");
        QTRY_VERIFY_WITH_TIMEOUT(!desk->wall().scene().notices.isEmpty(), 20'000);
        HW_CONTAINS(after(1).notices.first().detail, "line 2");
        QCOMPARE(desk->wall().scene().tally[Health::Ok], 1);
        picture(desk->wall(), "wall-bad-edit");
        write(QFileInfo(file).fileName(), workspaceOf({kafka.source(), kafka.source("second")}));
        QTRY_VERIFY_WITH_TIMEOUT(desk->wall().scene().notices.isEmpty(), 20'000);
        QCOMPARE(after(1).tally[Health::Ok], 2);
        QCOMPARE(std::ranges::count_if(QApplication::topLevelWidgets(), &QWidget::isVisible), 1);
    }

    void f11GoesToTheWallAndBack() {
        open({});
        desk->wall().hide();
        desk->window().show();
        QVERIFY(QTest::qWaitForWindowActive(&desk->window()));
        QTest::keyClick(&desk->window(), Qt::Key_F11);
        QVERIFY(desk->wall().isFullScreen() && !desk->window().isVisible());
        QCOMPARE(after(0).statement->headline, "Nothing is being watched");
        QTest::keyClick(&desk->wall(), Qt::Key_F11);
        QVERIFY(!desk->wall().isVisible() && desk->window().isVisible());
    }
};

HW_SUITE(WallTest)

} // namespace hw::test

#include "wall_test.moc"
