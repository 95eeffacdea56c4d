#include "app/wiring/window/desk.h"
#include "models/systems/couchdb/replication_table.h"
#include "models/text/address.h"
#include "models/text/json.h"
#include "tests/live/staged_job.h"
#include "tests/support/certificate.h"
#include "tests/support/fake_server.h"
#include "tests/support/hub_site.h"
#include "tests/support/window/driving.h"
#include "ui/frame/form_dialog.h"

#include <QComboBox>

namespace hw::test {

/// A hub over TLS on the lab, with a wall and two windows, a real Alertmanager and a real Prometheus.
class HubTest : public Suite {
    Q_OBJECT

    static QString wallText(app::Desk& desk) {
        QStringList texts;
        for (const ui::WallScene::Card& card : desk.wall().scene().cards)
            texts << card.title + ": " + card.attendance + ' ' + card.labels;
        texts << desk.wall().scene().note;
        return texts.join('\n');
    }
    static bool showsNoData(app::Desk& desk) {
        const bool says = desk.wall().isVisible() ? desk.wall().scene().blind
                                                  : visible<QFrame>(desk.window(), "noDataStrip") != nullptr;
        return says && desk.board().tally()[Health::Ok] == 0;
    }
    /// Fills in the dialog that is open, and waits until it has closed.
    static void submit(QWidget& window, const QString& field, const QString& text, const QString& verb) {
        type(*visible<ui::FormDialog>(window), field, text);
        click(*visible<ui::FormDialog>(window), verb);
        QTRY_VERIFY_WITH_TIMEOUT(!visible<ui::FormDialog>(window), 20'000);
    }
    static bool hasFinding(app::Desk& desk, const StagedJob& job) {
        return !desk.board().openFindings("couch-a", job.key()).isEmpty();
    }

private slots:
    void laptopsTheWallAndThePagerShareOneTruth() {
        FakeServer pager;
        pager.answer = [](const auto&) { return FakeServer::Reply{}; };
        qputenv("HIGHWATER_LAB_PAGER", pager.url().toUtf8());
        Lab lab({"couchdb", "alertmanager"});
        StagedJob billing(lab, "billing");
        StagedJob orders(lab, "orders");
        StagedJob sensors(lab, "sensors");
        for (StagedJob* job : {&billing, &orders, &sensors}) {
            job->start();
            job->write(5);
            job->settle();
        }

        const QJsonObject settings{
            {"name", "production"},
            {"poll_interval", "1s"},
            {"labels", object("{'team': 'payments'}")},
            {"runbook", "https://wiki.example.com/couch"},
            {"rules", object("{'open_after': '3s'}")},
            {"alerts", QJsonObject{{"alertmanager_url", QJsonArray{lab.value("alertmanager")}}}}};
        const QString workspace = write(
            "production.json", workspaceOf({lab.couchSource("couch-a"), lab.couchSource("couch-b")}, settings));
        writeCertificate(lab.file("hub"), "IP:127.0.0.1");
        const auto tokenFor = [&](const QString& name, const QString& role) {
            return QString(highwater({"token", name, "--role", role, "--users", path("users")}).out.trimmed());
        };
        const QStringList tokens{tokenFor("ana", "operator"), tokenFor("bo", "operator"),
                                 tokenFor("wall", "viewer")};
        const QStringList serve{"--workspace", workspace,           "--output",    path("night.highwater"),
                                "--users",     path("users"),       "--cert-file", lab.file("hub.crt"),
                                "--key-file",  lab.file("hub.key"), "--listen"};
        auto hub = std::make_unique<ServeProcess>(serve + QStringList{"127.0.0.1:0"});
        const QUrl url = hub->url;
        QVERIFY2(url.scheme() == "https", hub->process.readAllStandardError());

        app::Desk ana({}, HubAccess{url, lab.file("hub.crt"), tokens[0]});
        app::Desk bo({}, HubAccess{url, lab.file("hub.crt"), tokens[1]});
        app::Desk wall({}, HubAccess{url, lab.file("hub.crt"), tokens[2]});
        const QList<app::Desk*> screens{&ana, &bo, &wall};
        ana.window().show();
        bo.window().show();
        wall.wall().resize(1920, 1080);
        wall.wall().show();
        for (app::Desk* screen : screens)
            QTRY_COMPARE_WITH_TIMEOUT(screen->board().tally()[Health::Ok], 3, 60'000);

        // One silences, and the pager stays quiet. It is told of the later trouble, so it would have been of the
        // first.
        choose(ana.window(), "Plan a &silence…");
        visible<QComboBox>(ana.window(), "Pipeline")
            ->setCurrentText(ana.board().pipelines().find("couch-a", billing.key())->summary->name);
        submit(ana.window(), "Comment", "moving the target", "Silence");
        lab.http("DELETE", "couch-b", "billing");
        billing.write(1);
        QTRY_VERIFY_WITH_TIMEOUT(hasFinding(bo, billing), 90'000);
        QCOMPARE(bo.board().openFindings("couch-a", billing.key()).first().silence->author, "ana");
        orders.stop();
        QTRY_VERIFY_WITH_TIMEOUT(!pager.requests.isEmpty(), 90'000);
        const QJsonArray firing = lab.http("GET", "alertmanager", "/api/v2/alerts").toArray();
        QCOMPARE(firing.size(), 1);
        QCOMPARE(firing[0]["labels"]["pipeline"], orders.key());
        QCOMPARE(firing[0]["labels"]["team"], "payments");

        // One acknowledges, and the wall shows it.
        bo.window().showPage("findings");
        QTRY_VERIFY(hasFinding(bo, orders));
        clickRow(*visible<ui::DataTable>(bo.window(), "Findings"), "Pipeline orders is gone from couch-a");
        QCoreApplication::processEvents();
        click(bo.window(), "Acknowledge");
        submit(bo.window(), "Comment", "looking", "Acknowledge");
        QTRY_VERIFY2(wallText(wall).contains("Acknowledged by bo"), qPrintable(wallText(wall)));
        HW_CONTAINS(wallText(wall), "team=payments");

        // One verifies, and the other has the result.
        const auto isVerified = [&](app::Desk& desk) {
            const auto log =
                desk.board().models<couchdb::ReplicationTable>("couchdb").checkpoints("couch-a", sensors.key());
            return log.verification && log.verification->clean();
        };
        emit ana.navigator().pipelineWanted("couch-a", sensors.key(), {});
        QCoreApplication::processEvents();
        if (visible<QAbstractButton>(ana.window(), "Checkpoints and Verify"))
            click(ana.window(), "Checkpoints and Verify");
        click(ana.window(), "Verify");
        QTRY_VERIFY_WITH_TIMEOUT(isVerified(bo), 60'000);
        picture(ana.window(), "hub-window");

        // The hub is killed the moment that it has confirmed a note.
        choose(ana.window(), "Add &note…");
        submit(ana.window(), "Note", "orders was removed by the deploy", "Add note");
        hub.reset();
        for (app::Desk* screen : screens)
            QTRY_VERIFY_WITH_TIMEOUT(showsNoData(*screen), 10'000);
        picture(ana.window(), "hub-window-lost");
        picture(wall.wall(), "hub-wall-lost");

        hub = std::make_unique<ServeProcess>(serve + QStringList{url.authority()});
        QVERIFY2(hub->url == url, hub->process.readAllStandardError());
        for (app::Desk* screen : screens) {
            QTRY_VERIFY_WITH_TIMEOUT(!showsNoData(*screen) && screen->board().tally()[Health::Ok] == 1, 60'000);
            QCOMPARE(screen->board().openFindings("couch-a", orders.key()).first().acknowledgement->text,
                     "looking");
            QVERIFY(screen->board().openFindings("couch-a", billing.key()).first().silence);
        }
        QTRY_VERIFY2(wallText(wall).contains("ana: orders was removed by the deploy"), qPrintable(wallText(wall)));
        picture(wall.wall(), "hub-wall");

        // Prometheus takes the verdicts.
        HttpRequest scrape{.url = below(url, "/metrics"), .tls = loadTls(lab.file("hub.crt"), {}, {}).value()};
        scrape.headers.insert("Authorization", "Bearer " + tokens[2].toLatin1());
        HttpClient http;
        const QByteArray metrics = QCoro::waitFor(http.send(scrape))->body;
        HW_CONTAINS(metrics, "highwater_complete_up_to_timestamp_seconds{");
        lab.command("promtool", {"check", "metrics"}, metrics);
        QVERIFY(QFile::copy(write("hub.token", tokens[2].toLatin1()), lab.file("hub.token")));
        qputenv("HIGHWATER_LAB_HUB", url.authority().toUtf8());
        lab.command("up", {"prometheus"});
        const auto valueOf = [&](const QString& query) {
            return lab.http("GET", "prometheus",
                            "api/v1/query?query=" + escaped(query))["data"]["result"][0]["value"][1];
        };
        QTRY_COMPARE_WITH_TIMEOUT(valueOf(R"(count(highwater_pipeline_health{team="payments"} > 0))"), "2", 60'000);
        QCOMPARE(valueOf("sum(highwater_findings_open)"), QString::number(wall.board().openFindings().size()));

        // Nobody was paged again by the restart, and one file has the night and what people did.
        QCOMPARE(pager.requests.size(), 1);
        hub.reset();
        const QByteArray report = highwater({"report", path("night.highwater")}).out;
        for (const char* said : {"by ana: moving the target", "by bo: looking", "orders was removed by the deploy"})
            HW_CONTAINS(report, said);
    }
};

HW_SUITE(HubTest)

} // namespace hw::test

#include "hub_test.moc"
