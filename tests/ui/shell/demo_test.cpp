#include "app/wiring/window/desk.h"
#include "tests/support/fake_couch.h"
#include "tests/support/suite.h"
#include "tests/support/window/driving.h"
#include "ui/changefeeds/log_window.h"
#include "ui/charts/time_chart.h"
#include "ui/replications/compare_window.h"
#include "ui/snapshots/file_window.h"
#include "ui/sources/source_dialog.h"
#include "ui/widgets/finding_banner.h"

#include <QClipboard>
#include <QDropEvent>
#include <QMenu>
#include <QMimeData>
#include <QPlainTextEdit>

namespace hw::test {

/// Every page, worked through on the demo's incident.
class DemoTest : public Suite {
    Q_OBJECT

    app::Desk desk;
    ui::MainWindow& window() { return desk.window(); }
    ui::TimeChart& chart(const QString& title) {
        desk.settledPicture();
        return *visible<ui::TimeChart>(window(), title);
    }
    void drop(const QStringList& paths) {
        QMimeData data;
        QList<QUrl> urls;
        for (const QString& each : paths)
            urls << QUrl::fromLocalFile(each);
        data.setUrls(urls);
        QDragEnterEvent enter({300, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QDropEvent release({300, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QCoreApplication::sendEvent(&window(), &enter);
        QCoreApplication::sendEvent(&window(), &release);
    }
    void chooseFromMenu(const QString& link, const QString& entry) {
        click(window(), link);
        auto* menu = visible<QMenu>(window());
        const auto actions = menu->actions();
        const auto action = std::ranges::find(actions, entry, &QAction::text);
        QVERIFY2(action != actions.end(), qPrintable(entry));
        menu->setActiveAction(*action);
        QTest::keyClick(menu, Qt::Key_Return);
    }
    /// The command is shown first, and only then copied.
    void copyFromMenu(const QString& link, const QString& entry) {
        chooseFromMenu(link, entry + "…");
        QGuiApplication::clipboard()->clear();
        auto* preview = visible<QDialog>(window(), "commandPreview");
        QVERIFY(preview);
        const QString shown = visible<QPlainTextEdit>(*preview)->toPlainText();
        picture(*preview, "preview-" + link);
        click(*preview, "Copy");
        QCOMPARE(QGuiApplication::clipboard()->text(), shown);
    }

private slots:
    void initTestCase() {
        QVERIFY(desk.openDemo(path("own.json")));
        window().showPage("changefeeds");
        window().resize(1366, 768);
        window().show();
        QVERIFY(QTest::qWaitForWindowActive(&window()));
    }

    void opensLabelledWithAnHourChartedAndTheWorstSelected() {
        QVERIFY(visible<QWidget>(window(), "demoStrip"));
        QCOMPARE(columnText(*visible<ui::DataTable>(window(), "Changefeeds"), 3),
                 QStringList({"Stalled", "Initial scan", "Keeping up", "Keeping up"}));
        const Trace highWater = chart("High-water timestamp").picture().data().traces.value(1);
        QVERIFY(highWater.last().time - highWater.first().time > 55min);
        QCOMPARE(chart("Lagging and total ranges").legend(), QStringList({"total  240", "lagging  81"}));
        copyFromMenu("Copy SQL", "Pause");
        QCOMPARE(QGuiApplication::clipboard()->text(), "PAUSE JOB 1053639803034894337;");
    }

    void theCrosshairAndTheZoomAreSharedByThePagesCharts() {
        ui::TimeChart& ranges = chart("Lagging and total ranges");
        ui::TimeChart& highWater = chart("High-water timestamp");
        const QRect plot = highWater.picture().plot();
        const QPoint early(plot.left() + plot.width() / 5, plot.center().y());
        const QPoint later = early + QPoint(plot.width() / 6, 0);
        QTest::mousePress(&highWater, Qt::LeftButton, {}, early);
        QTest::mouseMove(&highWater, later);
        QCOMPARE(ranges.legend(), QStringList({"total  240", "lagging  0"}));
        picture(window(), "drag");
        QTest::mouseRelease(&highWater, Qt::LeftButton, {}, later);
        const TimeRange zoomed = chart("Lagging and total ranges").picture().data().range;
        QVERIFY(zoomed.length() > 9min && zoomed.length() < 11min);
        click(window(), "Back to live");
        QCOMPARE(chart("Lagging and total ranges").picture().data().range.length(), 1h);
        desk.time().setCursor(std::nullopt);
    }

    void everyGroupOfChartsHasData() {
        for (const char* group :
             {"Progress", "Ranges", "Latency", "Throughput", "Errors", "GC", "Nodes", "Custom"}) {
            click(window(), group);
            if (group == QString("Custom"))
                chooseFromMenu("Choose metrics", "changefeed_filtered_messages");
            desk.settledPicture();
            QVERIFY(visible<ui::TimeChart>(window()));
            for (const auto* each : window().findChildren<ui::TimeChart*>())
                QVERIFY2(!each->isVisible() || each->picture().plot().isValid(), qPrintable(each->spec().title));
            picture(window(), QString("group-") + group);
        }
        click(window(), "Job");
        HW_CONTAINS(visible<ui::FactSheet>(window())->toPlainText(), "kafka://broker-1:9092?sasl_password=***");
        picture(window(), "group-Job");
    }

    void theDiffShowsTheRestartPointAndItsEarlierVersions() {
        click(window(), "Replications");
        QCOMPARE(std::ranges::count(
                     chart("Checkpointed and through sequence").picture().data().markers,
                     std::pair(QString("rewound"), false),
                     [](const Marker& marker) { return std::pair(marker.label, marker.severity.has_value()); }),
                 2);
        QVERIFY(chart("Checkpointed and through sequence").picture().plot().height() > 180);
        click(window(), "Checkpoints and Verify");
        const auto* verdict = visible<ui::Banner>(window(), "restartVerdict");
        HW_CONTAINS(verdict->headline(), "A restart resumes from 22,890");
        picture(window(), "checkpoints");
        click(window(), "‹ Earlier");
        HW_CONTAINS(verdict->headline(), "re-reads nothing");
        click(window(), "‹ Earlier");
        click(window(), "Copy as text");
        HW_CONTAINS(QGuiApplication::clipboard()->text(), "A restart resumes from 31,004");
        click(window(), "Later ›");
        click(window(), "Later ›");
        click(window(), "Verify");
        QTRY_VERIFY_WITH_TIMEOUT(visible<QAbstractButton>(window(), "Cancel verify"), 30'000);
        picture(window(), "verifying");
        click(window(), "Cancel verify");
        QTRY_VERIFY_WITH_TIMEOUT(visible<ui::Banner>(window(), "verified")->detail().contains("was cancelled"),
                                 30'000);
    }

    void theTimelineGroupsFiltersAndExplains() {
        click(window(), "Snapshots");
        ui::DataTable& tree = *visible<ui::DataTable>(window(), "Snapshots");
        QCOMPARE(columnText(tree, 2),
                 QStringList({"In progress, 1 table failed", "Aborted", "Completed", "Skipped", "Skipped"}));
        clickRow(tree, "public.audit_log");
        picture(window(), "table-selected");
        QTRY_VERIFY(visible<ui::TextBlock>(window(), "public.audit_log was not copied: it has no primary key"));
        copyFromMenu("Copy signal", "Start a blocking snapshot");
        HW_CONTAINS(QGuiApplication::clipboard()->text(), R"("data-collections":["public.audit_log"])");
        click(window(), "Initial");
        QCOMPARE(columnText(tree, 0), QStringList({"inventory", "shop", "shipping"}));
        click(window(), "Ungrouped");
        QCOMPARE(columnText(*visible<ui::DataTable>(window(), "Notifications"), 4).size(), 10);
        picture(window(), "ungrouped");
        click(window(), "Signals");
        QCOMPARE(columnText(*visible<ui::DataTable>(window(), "Signals"), 6), QStringList(3, "Acted on"));
        picture(window(), "signals");
        click(window(), "Connectors");
        QCOMPARE(columnText(*visible<ui::DataTable>(window(), "Connectors"), 4).filter("frozen").size(), 1);
        picture(window(), "connectors");
    }

    void theBrokersPageShowsTheBrokerThatIsDownAndAnEarlierDeath() {
        click(window(), "Kafka");
        click(window(), "Brokers");
        QCOMPARE(visible<ui::FindingBanner>(window())->headline(), "Broker 2 is down");
        emit desk.navigator().pipelineWanted("kafka-main", "3", {});
        QCOMPARE(chart("Replica fetcher threads").legend(), QStringList({"alive (derived)  2", "dead  0"}));
        click(window(), "Deaths");
        HW_CONTAINS(visible<ui::FactSheet>(window())->toPlainText(), "died between");
    }

    void droppedFilesOpenAsWhatTheyAre() {
        drop({write("n.jsonl",
                    R"({"type": "STARTED", "aggregate_type": "Initial Snapshot", "timestamp": 1790000000000})"
                    "\nnonsense\n")});
        QTRY_VERIFY(visible<ui::DataTable>(*visible<ui::FileWindow>(window()), "Snapshots"));
        QVERIFY(visible<QAbstractButton>(*visible<ui::FileWindow>(window()), "1 unreadable"));
        picture(*visible<ui::FileWindow>(window()), "file");

        drop(
            {write(
                 "target.json",
                 R"({"session_id": "A", "source_last_seq": 10, "history": [{"session_id": "A", "recorded_seq": 10}]})"),
             write(
                 "source.json",
                 R"({"session_id": "A", "source_last_seq": 30, "history": [{"session_id": "A", "recorded_seq": 30}]})")});
        QTRY_COMPARE(visible<ui::Banner>(*visible<ui::CompareWindow>(window()))->headline(),
                     "A restart resumes from 30 and skips about 20 changes");
        picture(*visible<ui::CompareWindow>(window()), "compare");

        drop(
            {write("cockroach.log",
                   "W250310 14:09:12.000000 83 broker.go:9 ⋮ [kafka-producer] 3  dial tcp: connection refused\n")});
        QTRY_COMPARE(visible<ui::Banner>(*visible<ui::LogWindow>(window()))->headline(), "1 connection failure");
        picture(*visible<ui::LogWindow>(window()), "log");
        while (auto* opened = visible<QDialog>(window()))
            opened->close();
    }

    void addingASourceLeavesTheDemo() {
        const FakeCouch couch;
        QVERIFY(!QFileInfo::exists(path("own.json")));
        click(window(), "Add source");
        click(window(), "Set up by hand");
        const QPointer dialog = visible<ui::SourceDialog>(window());
        click(*dialog, "TLS and more settings");
        picture(*dialog, "dialog-more");
        click(*dialog, "CouchDB");
        type(*dialog, "name", "couch-hq");
        type(*dialog, "url", couch.url());
        click(*dialog, "Add");
        QVERIFY(!visible<QWidget>(window(), "demoStrip"));
        QTRY_COMPARE(desk.board().pipelines().rowCount(), 2);
        QTRY_VERIFY(visible<ui::DataTable>(window(), "Replications"));
        QCOMPARE(Workspace::load(path("own.json")).value().sources().size(), 1);
    }
};

HW_SUITE(DemoTest)

} // namespace hw::test

#include "demo_test.moc"
