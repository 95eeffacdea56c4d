#include "app/wiring/systems.h"
#include "app/wiring/window/desk.h"
#include "models/text/json.h"
#include "models/workspace/recent_places.h"
#include "tests/support/fake_couch.h"
#include "tests/support/fake_prometheus.h"
#include "tests/support/rig.h"
#include "tests/support/suite.h"
#include "tests/support/window/driving.h"
#include "ui/sources/address_dialog.h"
#include "ui/sources/alerts_dialog.h"
#include "ui/sources/source_dialog.h"
#include "ui/widgets/finding_banner.h"

#include <QMenu>
#include <QMessageBox>
#include <QSettings>

namespace hw::test {

/// Adding, watching and removing sources, by clicks and keys.
class SourcesTest : public Suite {
    Q_OBJECT

    std::unique_ptr<app::Desk> desk;
    ui::MainWindow& window() { return desk->window(); }
    ui::Placeholder* placeholder() { return visible<ui::Placeholder>(window()); }
    ui::DataTable* jobs() { return visible<ui::DataTable>(window(), "Replications"); }
    QJsonArray saved() const {
        return readJsonFile(path("workspace.json")).value_or(QJsonObject()).value("sources").toArray();
    }

    void open(const QJsonArray& sources) {
        desk = std::make_unique<app::Desk>();
        desk->open(Workspace::load(write("workspace.json", compactJson(QJsonObject{{"poll_interval", "200ms"},
                                                                                   {"sources", sources}})))
                       .value());
        window().resize(1366, 768);
        window().show();
        QVERIFY(QTest::qWaitForWindowActive(&window()));
        QTest::keyClick(&window(), Qt::Key_4, Qt::ControlModifier);
    }
    void open(const FakeServer& couch) {
        open({QJsonObject{{"name", "couch"}, {"type", "couchdb"}, {"url", couch.url()}, {"team", "storage"}}});
    }

private slots:
    void cleanup() {
        desk.reset();
        QFile::remove(HistoryPlan::pathFor(path("workspace.json")));
    }

    void aKafkaSourceNeedsOnlyItsPrometheus() {
        const Clock clock;
        FakePrometheus prometheus(clock);
        prometheus.scrape({{"job", "kafka"}, {"instance", "a:9404"}}, "kafka_log_logcleaner_deadthreadcount 0");
        open(QJsonArray());
        QVERIFY(window().showPage("brokers"));
        click(window(), "Add a Kafka source");
        const QPointer dialog = visible<ui::SourceDialog>(window());
        click(*dialog, "TLS and more settings");
        type(*dialog, "name", "k");
        type(*dialog, "prometheus.url", prometheus.url().replace("http://", "reader:s3cret@"));
        type(*dialog, "prometheus.selector", "{job=\"kafka\"}");
        picture(*dialog, "dialog-prometheus");
        click(*dialog, "Add");
        QTRY_VERIFY_WITH_TIMEOUT(desk->board().pipelines().find("k", "a:9404"), 30'000);
        QCOMPARE(prometheus.requests.first().headers["authorization"],
                 "Basic " + QByteArray("reader:s3cret").toBase64());
        QCOMPARE(saved().at(0)["prometheus"].toObject(),
                 QJsonObject({{"url", prometheus.url()}, {"username", "reader"}, {"selector", "{job=\"kafka\"}"}}));
    }

    void aSourceIsTestedAndAddedInTheDialog() {
        FakeCouch couch;
        couch.password = "p@ss+word%";
        open(QJsonArray());
        QCOMPARE(placeholder()->headline(), "No CouchDB source yet");
        picture(window(), "empty");
        click(window(), "Add a CouchDB source");
        const QPointer dialog = visible<ui::SourceDialog>(window());
        const auto outcome = [&] {
            return visible<ui::Banner>(*dialog) ? visible<ui::Banner>(*dialog)->detail() : QString();
        };

        click(*dialog, "Add");
        HW_CONTAINS(outcome(), "give the server's address");
        type(*dialog, "name", "hq");
        type(*dialog, "url", couch.url().replace("http://", "admin:wrong@") + '/');
        click(*dialog, "Test connection");
        QTRY_VERIFY2(outcome().contains("refused the password of admin"), qPrintable(outcome()));
        QTRY_VERIFY(std::ranges::any_of(dialog->findChildren<ui::TextBlock*>(),
                                        [](auto* text) { return text->text().contains("in memory only"); }));
        picture(*dialog, "dialog");
        type(*dialog, "password", couch.password);
        click(*dialog, "Test connection");
        QTRY_VERIFY2(outcome().contains("Found 2 replications"), qPrintable(outcome()));
        QVERIFY(saved().isEmpty());

        QTest::keyClick(dialog, Qt::Key_Return);
        QTRY_VERIFY(jobs() && columnText(*jobs(), 3) == QStringList({"Caught up", "Caught up"}));
        QCOMPARE(saved(), QJsonArray({QJsonObject{
                              {"name", "hq"}, {"type", "couchdb"}, {"url", couch.url()}, {"username", "admin"}}}));
        QTRY_VERIFY(visible<ui::Banner>(window(), "notice"));
        HW_CONTAINS(visible<ui::Banner>(window(), "notice")->headline(), "memory only");
    }

    void anotherKindKeepsTheAddress() {
        const FakeCouch couch;
        open(QJsonArray());
        QVERIFY(window().showPage("changefeeds"));
        click(window(), "Add a CockroachDB source");
        const QPointer dialog = visible<ui::SourceDialog>(window());
        type(*dialog, "name", "hq");
        type(*dialog, "url", couch.url() + "/_utils/#/replication");
        click(*dialog, "CouchDB");
        click(*dialog, "TLS and more settings");
        type(*dialog, "headers", "X-Team=data");
        type(*dialog, "poll_interval", "1s");
        click(*dialog, "Add");
        QTRY_COMPARE(desk->board().tally()[Health::Ok], 2);
        QCOMPARE(couch.requests.last().headers["x-team"], "data");
        QCOMPARE(saved().at(0)["poll_interval"], "1s");
    }

    void everyKeyOfASourceHasAPlaceInItsDialog() {
        for (const System& system : app::allSystems()) {
            for (const Field& field : system.fields) {
                const QString list = field.key.section("[]", 0, 0);
                const auto row = std::ranges::find(system.fields, list, &Field::key);
                QVERIFY2(row != system.fields.end() && row->inDialog(), qPrintable(system.type + ' ' + field.key));
            }
        }
    }

    void anAddressThatIsNoSourceSaysWhatItIs() {
        FakeServer server;
        server.answer = [](const auto&) { return FakeServer::json(object("{'value': {'agent': '2.1'}}")); };
        open(QJsonArray());
        choose(window(), "&Add source…");
        const QPointer dialog = visible<ui::AddressDialog>(window());
        const auto outcomeFor = [&](const QString& address, const QString& expected) {
            type(*dialog, "Address", address);
            click(*dialog, "Next");
            QTRY_VERIFY2_WITH_TIMEOUT(visible<ui::Banner>(*dialog)->detail().contains(expected),
                                      qPrintable(visible<ui::Banner>(*dialog)->detail()), 30'000);
        };
        outcomeFor(server.url() + "/jolokia", "is a Jolokia agent");
        outcomeFor("ftp://nowhere", "must be like");
        server.answer = [](const auto&) {
            return FakeServer::Reply{302, {}, {"Location: https://sso.invalid/login?next=/"}};
        };
        outcomeFor(server.url(), "looks like a sign-in page");
        picture(*dialog, "dialog-address-sign-in");

        server.answer = [](const auto&) {
            return FakeServer::Reply{200, "<html><title>Cockroach Console</title>"};
        };
        type(*dialog, "Address", server.url() + "/#/metrics/changefeeds/cluster");
        click(*dialog, "Next");
        QTRY_COMPARE(visible<ui::Banner>(*dialog)->headline(), "CockroachDB cannot be read");
        QVERIFY(saved().isEmpty());
        click(*dialog, "Set up by hand");
        QCOMPARE(visible<QLineEdit>(*visible<ui::SourceDialog>(window()), "url")->text(), server.url());
    }

    void theWorkspacesOwnKeysAreSetInADialog() {
        const FakeCouch couch;
        open(couch);
        choose(window(), "&Workspace…");
        const QPointer dialog = visible<ui::FormDialog>(window());
        type(*dialog, "Name", "production");
        type(*dialog, "Keep history for", "soon");
        click(*dialog, "Save");
        HW_CONTAINS(visible<ui::Banner>(*dialog)->detail(), "keep");
        picture(*dialog, "dialog-workspace");
        type(*dialog, "Keep history for", "3d");
        click(*dialog, "Save");
        QTRY_COMPARE(window().windowTitle(), "production – Highwater");
        QCOMPARE(readJsonFile(path("workspace.json")).value().value("history"), object("{'keep': '3d'}"));
    }

    void alertsKeysThatHaveNoRowAreTypedIn() {
        const FakeCouch couch;
        open(couch);
        const auto inDialog = [&] {
            auto* dialog = window().findChild<ui::AlertsDialog*>();
            return dialog && dialog->isVisible() ? dialog : nullptr;
        };
        for (QAction* action : window().findChildren<QAction*>()) {
            if (action->text().remove('&') == "Alerts…")
                action->trigger();
        }
        QVERIFY(inDialog());
        type(*inDialog(), "Other keys", "password=hunter2");
        click(*inDialog(), "Save");
        HW_CONTAINS(visible<ui::Banner>(*inDialog())->detail(), "is not one of the Other keys");
        type(*inDialog(), "Other keys", "username=me, password_env=AM");
        type(*inDialog(), "Other channels", R"([{"type": "webhook", "url_env": "OPS"}])");
        picture(*inDialog(), "dialog-alerts-other");
        click(*inDialog(), "Save");
        QCOMPARE(readJsonFile(path("workspace.json")).value().value("alerts"),
                 object("{'desktop': true, 'beep': false, 'username': 'me', 'password_env': 'AM', "
                        "'channels': [{'type': 'webhook', 'url_env': 'OPS'}]}"));
    }

    void aRecentWorkspaceIsOneClickAway() {
        const QString other = write("other.json", R"({"name": "staging", "sources": []})");
        noteRecentPlace(other);
        open(QJsonArray());
        for (QMenu* menu : window().findChildren<QMenu*>()) {
            if (menu->title() == "&File")
                emit menu->aboutToShow();
        }
        choose(window(), QDir::toNativeSeparators(other));
        QTRY_COMPARE(window().windowTitle(), "staging – Highwater");
    }

    void aSelectedRowStaysSelectedAcrossPolls() {
        FakeCouch couch;
        open(couch);
        QTRY_VERIFY(jobs());
        clickRow(*jobs(), "beta");
        // Alpha's databases outlast its job. A poll under way would otherwise see them go back, which is data loss.
        FakeCouch untouched;
        couch.answer = [&](const FakeServer::Request& request) {
            const bool aboutAlpha = request.path().startsWith("/db" + QByteArray("alpha").toHex());
            return (aboutAlpha ? untouched : couch).healthy(request);
        };
        couch.jobs["<b>aardvark</b>"] = 1;
        couch.jobs["beta"] = 25;
        couch.jobs.remove("alpha");
        couch.crashing << "<b>aardvark</b>";
        QTRY_COMPARE(columnText(*jobs(), 1), QStringList({"<b>aardvark</b>", "alpha", "beta"}));
        QTRY_COMPARE(columnText(*jobs(), 3).value(1), "Gone");
        QTRY_COMPARE(columnText(*jobs(), 4).last(), "25");
        QCOMPARE(jobs()->selected().data(KeyRole), "_replicator/beta");
        HW_CONTAINS(jobs()->model()->index(0, 1).data(Qt::ToolTipRole).toString(), "&lt;b&gt;aardvark");

        QTest::keyClick(jobs(), Qt::Key_Up);
        QTest::keyClick(jobs(), Qt::Key_Up);
        QTRY_VERIFY(visible<ui::FindingBanner>(window())->headline().contains(
            "is crashing: the target's database does not exist"));
        click(window(), "Not ok");
        QCOMPARE(columnText(*jobs(), 1), QStringList({"<b>aardvark</b>", "alpha"}));
        click(window(), "All");
        type(window(), "Search this page", "BETA");
        QCOMPARE(columnText(*jobs(), 1), QStringList({"beta"}));
    }

    void aSourceIsRemovedInTheMiddleOfAPoll() {
        FakeCouch couch;
        open(couch);
        QTRY_VERIFY(jobs());
        bool hanging = false;
        couch.answer = [&](const auto&) {
            hanging = true;
            return FakeServer::Reply{.manner = FakeServer::Reply::Manner::Hang};
        };
        QTRY_VERIFY(hanging);
        clickRow(*visible<ui::DataTable>(window(), "sources"), "couch");
        QTest::keyClick(&window(), Qt::Key_Delete, Qt::ControlModifier);
        QTRY_VERIFY(visible<QMessageBox>(window()));
        click(*visible<QMessageBox>(window()), "Remove");
        QTRY_VERIFY(placeholder() && placeholder()->mood() == ui::Placeholder::Mood::Empty);
        QVERIFY(saved().isEmpty());
        QTRY_VERIFY(runningSources(desk->assembly()) == 0);
    }

    void aKeychainCallMayOutliveItsCaller() {
        for (int round = 0; round < 20; ++round) {
            {
                Keychain closing;
                closing.remove("account");
                // One turn hands the call to the system; its answer comes later.
                QCoreApplication::sendPostedEvents();
            }
            Keychain next;
            next.probe();
            QTRY_COMPARE(next.available(), std::optional(false));
        }
    }

    void aPageSaysWhetherItIsLoadingFailedOrStale() {
        FakeCouch couch;
        couch.answer = [](const auto&) { return FakeServer::Reply{.manner = FakeServer::Reply::Manner::Hang}; };
        open(couch);
        QTRY_COMPARE(placeholder()->mood(), ui::Placeholder::Mood::Loading);
        picture(window(), "loading");
        couch.setListening(false);
        open(couch);
        QTRY_COMPARE(placeholder()->mood(), ui::Placeholder::Mood::Failed);
        HW_CONTAINS(placeholder()->detail(), "Connection refused");
        picture(window(), "failed");

        couch.answer = [&](const auto& request) { return couch.healthy(request); };
        couch.setListening(true);
        QTRY_VERIFY(jobs());
        couch.setListening(false);
        QTRY_COMPARE(columnText(*jobs(), 3), QStringList({"Unknown", "Unknown"}));
        QTRY_VERIFY(visible<ui::Banner>(window(), "sourceProblem"));
        picture(window(), "stale");
    }

    void anEditKeepsUnknownKeysAndNeverOverwritesABrokenFile() {
        const FakeCouch couch;
        open(couch);
        QTRY_VERIFY(jobs());
        QTest::keyClick(&window(), Qt::Key_E, Qt::ControlModifier);
        const QPointer dialog = visible<ui::SourceDialog>(window());
        type(*dialog, "name", "renamed");
        const QByteArray good = contentOf(path("workspace.json"));
        write("workspace.json", "{ half an edit");
        click(*dialog, "Save");
        HW_CONTAINS(visible<ui::Banner>(*dialog)->detail(), "line 1");
        QCOMPARE(contentOf(path("workspace.json")), "{ half an edit");

        write("workspace.json", good);
        click(*dialog, "Save");
        QCOMPARE(saved(), QJsonArray({QJsonObject{{"id", "couch"},
                                                  {"name", "renamed"},
                                                  {"type", "couchdb"},
                                                  {"url", couch.url()},
                                                  {"team", "storage"}}}));
    }

    void theWindowRemembersHowItWasLeft() {
        QSettings settings(path("window.ini"), QSettings::IniFormat);
        open(QJsonArray());
        QTest::keyClick(&window(), Qt::Key_L, Qt::ControlModifier);
        click(window(), "clock");
        click(window(), "6h");
        window().resize(790, 610);
        const QSize size = window().size();
        window().save(settings);

        desk = std::make_unique<app::Desk>();
        window().restore(settings);
        QCOMPARE(window().height(), size.height());
        QVERIFY(!desk->theme().dark());
        QCOMPARE(desk->time().zone(), Zone::Local);
        QCOMPARE(desk->time().span(), 6h);
        QCOMPARE(window().currentPage().identity().id, "replications");
    }
};

HW_SUITE(SourcesTest)

} // namespace hw::test

#include "sources_test.moc"
