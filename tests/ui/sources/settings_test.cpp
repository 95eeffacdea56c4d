#include "app/wiring/window/desk.h"
#include "models/text/json.h"
#include "tests/support/fake_brokers.h"
#include "tests/support/station.h"
#include "tests/support/suite.h"
#include "tests/support/window/driving.h"
#include "ui/frame/form_dialog.h"

#include <QComboBox>
#include <QSignalSpy>

namespace hw::test {

/// The dialogs for thresholds and alerts, and the desktop's share of the alerts.
class SettingsTest : public Suite {
    Q_OBJECT

    FakeBrokers kafka{2};
    app::Desk desk;

    ui::FormDialog* opened(const QString& entry) {
        choose(desk.window(), entry);
        return visible<ui::FormDialog>(desk.window());
    }
    static QString outcome(const QWidget& dialog) {
        const auto* banner = visible<ui::Banner>(dialog);
        return banner ? banner->headline() + ' ' + banner->detail() : QString();
    }

private slots:
    void initTestCase() {
        desk.open(Workspace::load(write("prod.json", workspaceOf({kafka.source()}, {{"poll_interval", "200ms"}})))
                      .value());
        desk.window().show();
        QTRY_COMPARE_WITH_TIMEOUT(desk.board().health(), Health::Ok, 30'000);
    }

    void thresholdsAreSetAtEachLevelAndABadOneIsNotSaved() {
        ui::FormDialog* dialog = opened("&Thresholds and labels…");
        type(*dialog, "Resolve a finding after", "1m");
        visible<QComboBox>(*dialog, "Source")->setCurrentIndex(1);
        type(*dialog, "Stalled after", "20m");
        visible<QComboBox>(*dialog, "Pipeline")->setCurrentIndex(2);
        type(*dialog, "Open a finding after", "5");
        click(*dialog, "Save");
        HW_CONTAINS(outcome(*dialog), "rules.pipelines.2.open_after must be a duration with its unit");
        picture(*dialog, "dialog-thresholds");
        type(*dialog, "Open a finding after", "0s");
        click(*dialog, "Save");
        const QJsonObject saved = readJsonFile(path("prod.json")).value();
        QCOMPARE(saved["rules"], object("{'clear_after': '1m'}"));
        QCOMPARE(saved["sources"][0]["rules"],
                 object("{'stalled_after': '20m', 'pipelines': {'2': {'open_after': '0s'}}}"));

        kafka.brokers.fill({0, 4});
        QTRY_COMPARE_WITH_TIMEOUT(desk.board().openFindings().size(), 1, 20'000);
        QCOMPARE(desk.board().openFindings().first().pipeline, "2");
        kafka.brokers[0] = {};
    }

    void aWebhookIsTestedThenKeptOutOfTheFileAndTheDesktopIsTold() {
        FakeServer hook;
        hook.answer = [](const auto&) { return FakeServer::Reply{404, "no_service"}; };
        ui::FormDialog* dialog = opened("&Alerts…");
        type(*dialog, "Webhook", hook.url() + "/SeCrEt");
        click(*dialog, "Send a test to the webhook");
        QTRY_VERIFY_WITH_TIMEOUT(outcome(*dialog).contains("HTTP 404: no_service"), 20'000);
        picture(*dialog, "dialog-alerts");
        hook.answer = [](const auto&) { return FakeServer::Reply{}; };
        click(*dialog, "Send a test to the webhook");
        QTRY_VERIFY_WITH_TIMEOUT(outcome(*dialog).contains("was delivered"), 20'000);
        visible<QAbstractButton>(*dialog, "Beep for a new critical finding")->click();
        click(*dialog, "Save");
        QVERIFY(!contentOf(path("prod.json")).contains("SeCrEt"));

        QSignalSpy notified(&desk.tray(), &ui::Tray::notified);
        QSignalSpy beeped(&desk.tray(), &ui::Tray::beeped);
        kafka.brokers[0].deadFetchers = 1;
        QTRY_COMPARE_WITH_TIMEOUT(beeped.size(), 1, 30'000);
        HW_CONTAINS(notified.last().at(1).toString(), "Critical: Broker 1 has a dead replica fetcher");
        QCOMPARE(desk.tray().toolTip(), "Highwater: critical");
        QTRY_VERIFY_WITH_TIMEOUT(hook.requests.last().body.contains("dead replica fetcher"), 20'000);
    }

    void aTeamsPagingIsSetUpAndExportedWithoutEditingJson() {
        ui::FormDialog* dialog = opened("&Thresholds and labels…");
        type(*dialog, "Labels", "team=payments, tier=1");
        type(*dialog, "Severity of rules", "pipeline.gone=off");
        type(*dialog, "Runbook", "https://wiki.example.com/kafka");
        click(*dialog, "Save");
        QTRY_COMPARE(desk.board().openFindings().first().labels.value("team"), "payments");

        FakeServer teams;
        teams.answer = [](const auto&) { return FakeServer::Reply{202}; };
        dialog = opened("&Alerts…");
        type(*dialog, "Teams", teams.url() + "/SeCrEt");
        type(*dialog, "Teams only for", "severity=crit");
        click(*dialog, "Save");
        HW_CONTAINS(outcome(*dialog), "use critical, warning or unknown");
        type(*dialog, "Teams only for", "severity=critical|unknown, team=payments");
        click(*dialog, "Send a test to Teams");
        QTRY_VERIFY_WITH_TIMEOUT(outcome(*dialog).contains("was delivered"), 20'000);
        picture(*dialog, "dialog-channels");
        click(*dialog, "Save");
        QTRY_VERIFY_WITH_TIMEOUT(teams.requests.last().body.contains("dead replica fetcher"), 30'000);
        QVERIFY(!teams.requests.last().body.contains("Warning:"));

        dialog = opened("Export &for a hub…");
        type(*dialog, "Folder", path("hub"));
        picture(*dialog, "dialog-service-export");
        click(*dialog, "Export");
        const QJsonObject exported = readJsonFile(path("hub/workspace.json")).value();
        QCOMPARE(exported["rules"]["severity"], object("{'pipeline.gone': 'off'}"));
        QCOMPARE(exported["alerts"]["channels"][0],
                 object("{'type': 'teams', 'url_env': 'HIGHWATER_TEAMS_URL', 'match': "
                        "{'severity': ['critical', 'unknown'], 'team': 'payments'}}"));
    }
};

HW_SUITE(SettingsTest)

} // namespace hw::test

#include "settings_test.moc"
