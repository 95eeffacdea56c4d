#include "app/wiring/waiting.h"
#include "app/wiring/window/desk.h"
#include "models/report/board_report.h"
#include "tests/support/fake_connect.h"
#include "tests/support/fake_couch.h"
#include "tests/support/station.h"
#include "tests/support/suite.h"
#include "tests/support/window/driving.h"
#include "ui/frame/form_dialog.h"

#include <QPushButton>

namespace hw::test {

/// What the window says of things that are not there to be seen.
class BlindAndGoneTest : public Suite {
    Q_OBJECT

    std::unique_ptr<app::Desk> desk;

    void open(const QJsonObject& source) {
        desk = std::make_unique<app::Desk>();
        desk->assembly().clock().hold(fromUnixMs(1'790'000'000'000));
        const QString file = write(QString(QTest::currentTestFunction()) + ".json", workspaceOf({source}));
        desk->assembly().workspace().open(Workspace::load(file).value());
        desk->window().resize(1366, 768);
        desk->window().show();
        desk->window().showPage("overview");
        poll(3);
    }
    void poll(int times) {
        for (int time = 0; time < times; ++time) {
            desk->assembly().clock().advance(10s);
            desk->assembly().waitFor(desk->assembly().service().pollRound());
            desk->assembly().waitFor(desk->assembly().service().tick());
        }
        desk->settledPicture();
    }
    Board& board() { return desk->board(); }

private slots:
    void cleanup() { desk.reset(); }

    void greenComesWithItsBlindSpots() {
        FakeConnect jmx;
        jmx.connectBeans = false;
        open({{"name", "cdc"}, {"type", "debezium"}, {"jolokia_url", jmx.url()}});
        QCOMPARE(board().health(), Health::Ok);
        const QString spot = board().blindSpots().value(0).text;
        QVERIFY(!spot.isEmpty());
        HW_CONTAINS(reportAsText(board(), false), spot);
        const QJsonValue json = reportAsJson(board(), false);
        QVERIFY(json["pipelines"][0]["blind_spots"].toArray().contains(spot));

        const QWidget* line = visible<QWidget>(desk->window(), "blindSpots");
        QVERIFY(line);
        HW_CONTAINS(line->accessibleName(), spot);
        picture(desk->window(), "blind-spots-overview");
        click(desk->window(), "Show blind spots");
        auto* list = visible<QDialog>(desk->window());
        QVERIFY(list && visible<QWidget>(*list, spot));
        picture(*list, "blind-spots-list");
        list->reject();

        desk->wall().resize(1920, 1080);
        desk->wall().show();
        poll(1);
        QCOMPARE(desk->wall().scene().statement->headline, "All that can be checked is well");
        HW_CONTAINS(desk->wall().scene().statement->blindSpots.value(0), spot);
        picture(desk->wall(), "blind-spots-wall");
    }

    void aReplicationThatVanishesStaysOnScreenUntilItIsDismissed() {
        FakeCouch couch;
        open({{"name", "couch"}, {"type", "couchdb"}, {"url", couch.url()}, {"requests_per_second", 1000}});
        QCOMPARE(board().health(), Health::Ok);
        couch.jobs.remove("alpha");
        poll(6);
        QCOMPARE(board().health(), Health::Warning);
        QCOMPARE(board().openFindings().value(0).rule, "pipeline.gone");
        picture(desk->window(), "gone-overview");
        desk->window().showPage("replications");
        poll(1);
        picture(desk->window(), "gone-replications");
        desk->window().showPage("overview");
        poll(1);

        click(desk->window(), "Dismiss");
        auto* dialog = visible<ui::FormDialog>(desk->window());
        QVERIFY(dialog);
        type(*dialog, "Comment", "retired last week");
        picture(*dialog, "dialog-dismiss");
        QTest::mouseClick(visible<QPushButton>(*dialog, "Dismiss"), Qt::LeftButton);
        poll(6);
        QCOMPARE(board().health(), Health::Ok);
        QCOMPARE(board().findings().rows().value(0).outcome(), Finding::Outcome::Dismissed);
    }
};

HW_SUITE(BlindAndGoneTest)

} // namespace hw::test

#include "blind_and_gone_test.moc"
