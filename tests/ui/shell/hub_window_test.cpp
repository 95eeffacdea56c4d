#include "app/wiring/window/desk.h"
#include "tests/support/fake_brokers.h"
#include "tests/support/hub_site.h"
#include "tests/support/suite.h"
#include "tests/support/window/driving.h"
#include "ui/frame/form_dialog.h"

#include <QComboBox>

namespace hw::test {

/// The window's own part in working with a hub.
class HubWindowTest : public Suite {
    Q_OBJECT

    FakeBrokers kafka{2};

    QString workspace() const {
        QJsonObject source = kafka.source();
        source["rules"] = object(
            "{'pipelines': {'1': {'labels': {'team': 'payments'}, 'runbook': 'https://wiki.example.com/1'}}}");
        return write(QString(QTest::currentTestFunction()) + ".json",
                     workspaceOf({source}, {{"name", "production"}}));
    }
    static QString textOf(const QWidget& parent) {
        QStringList texts;
        for (const ui::TextBlock* block : parent.findChildren<ui::TextBlock*>())
            texts << (block->isVisible() ? block->text() : QString());
        return texts.join(' ');
    }

private slots:
    void aHubIsConnectedToOnlyOnceItTakesTheToken() {
        HubSite site(workspace());
        app::Desk desk;
        desk.window().show();
        std::optional<HubAccess> wanted;
        connect(&desk.navigator(), &ui::Navigator::hubWanted, [&wanted](const auto& hub) { wanted = hub; });
        choose(desk.window(), "Plan a &silence…");
        HW_CONTAINS(textOf(*visible<ui::FormDialog>(desk.window())), "this machine's alone");
        click(*visible<ui::FormDialog>(desk.window()), "Cancel");

        choose(desk.window(), "Connect to a &hub…");
        ui::FormDialog& dialog = *visible<ui::FormDialog>(desk.window());
        type(dialog, "Address", site.url.authority());
        type(dialog, "Token", "hw_wrong");
        click(dialog, "Connect");
        QTRY_VERIFY_WITH_TIMEOUT(textOf(dialog).contains("refuses the token"), 20'000);
        picture(dialog, "dialog-connect");
        QVERIFY(!wanted && !HubAccess::last());
        type(dialog, "Token", site.operatorToken + ' ');
        click(dialog, "Connect");
        QTRY_VERIFY_WITH_TIMEOUT(wanted.has_value(), 20'000);
        QCOMPARE(HubAccess::last()->url, site.url);
        QCOMPARE(desk.assembly().keychain()->find(wanted->keychainAccount()).value(), site.operatorToken);
    }

    void aSilenceIsPlannedWithNoFindingAndFindingsAreFilteredByLabel() {
        HubSite site(workspace());
        site.step();
        app::Desk desk({}, site.accessFor(site.operatorToken));
        QVERIFY(desk.assembly().attach());
        ui::MainWindow& window = desk.window();
        window.show();
        choose(window, "Plan a &silence…");
        ui::FormDialog& dialog = *visible<ui::FormDialog>(window);
        visible<QComboBox>(dialog, "Pipeline")->setCurrentIndex(2);
        type(dialog, "From", "03:00");
        type(dialog, "Comment", "new disks");
        picture(dialog, "dialog-plan-silence");
        click(dialog, "Silence");
        QTRY_VERIFY(!visible<ui::FormDialog>(window));
        const Annotation planned = site.board().happenings().annotations().all().first();
        QCOMPARE(planned.subject + ' ' + typedTime(planned.begins(), Zone::Utc), "2 on kafka 2026-09-22 03:00:00");

        kafka.brokers.fill({.deadFetchers = 1});
        site.step();
        kafka.brokers.fill({});
        window.showPage("findings");
        const ui::DataTable& findings = *visible<ui::DataTable>(window, "Findings");
        QTRY_COMPARE(findings.model()->rowCount(), 2);
        QTRY_VERIFY(visible<QComboBox>(window, "Label"));
        visible<QComboBox>(window, "Label")->setCurrentIndex(1);
        QCOMPARE(columnText(findings, 1), QStringList{"Broker 1 has a dead replica fetcher"});
        QTRY_VERIFY(visible<QPushButton>(window, "Runbook"));
        picture(window, "hub-findings");
        visible<QComboBox>(window, "Label")->setCurrentIndex(0);
        type(window, "Search this page", "team=pay");
        QCOMPARE(findings.model()->rowCount(), 1);
        type(window, "Search this page", "");
        click(window, "Notes and silences");
        picture(window, "hub-silences");
        click(window, "Lift this silence");
        QTRY_VERIFY(site.board().happenings().annotations().silences(site.clock.now()).isEmpty());
    }

    void aViewerIsOfferedNothingToChange() {
        kafka.brokers[0].deadFetchers = 1;
        HubSite site(workspace());
        site.step();
        kafka.brokers[0] = {};
        app::Desk desk({}, site.accessFor(site.viewerToken));
        QVERIFY(desk.assembly().attach());
        desk.window().show();
        QTRY_VERIFY(visible<QPushButton>(desk.window(), "Open"));
        for (const char* link : {"Acknowledge", "Silence", "+ Add source"})
            QVERIFY2(!visible<QPushButton>(desk.window(), link), link);
        HW_CONTAINS(textOf(desk.window()), "as wall (viewer)");
        choose(desk.window(), "&Refresh all");
        QTRY_VERIFY(textOf(desk.window()).contains("cannot change anything"));
        picture(desk.window(), "hub-viewer");
    }

    void aHubThatHasNeverAnsweredIsNoData() {
        FakeServer closed;
        closed.setListening(false);
        app::Desk desk({}, HubAccess{.url = QUrl(closed.url()), .token = "hw_token"});
        QVERIFY(!desk.assembly().attach());
        desk.window().show();
        QVERIFY(visible<QFrame>(desk.window(), "noDataStrip"));
        picture(desk.window(), "hub-never");
        desk.wall().show();
        QVERIFY(desk.wall().scene().blind);
        QCOMPARE(desk.wall().scene().statement->headline, "NO DATA");
        HW_CONTAINS(desk.wall().scene().statement->detail, "The hub cannot be reached");
    }
};

HW_SUITE(HubWindowTest)

} // namespace hw::test

#include "hub_window_test.moc"
