#include "app/wiring/window/desk.h"
#include "tests/support/suite.h"
#include "tests/support/window/driving.h"
#include "ui/charts/time_chart.h"
#include "ui/findings/annotation_dialog.h"
#include "ui/findings/finding_card.h"
#include "ui/overview/flow_tiles.h"
#include "ui/overview/lane_timeline.h"
#include "ui/shell/command_palette.h"
#include "ui/widgets/fact_sheet.h"
#include "ui/widgets/finding_banner.h"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QPushButton>

namespace hw::test {

/// The demo's incident, worked from the overview.
class WarRoomTest : public Suite {
    Q_OBJECT

    /// A broker, a changefeed, a connector and its slot.
    static constexpr int criticals = 4;

    app::Desk desk;
    ui::MainWindow& window() { return desk.window(); }
    Board& board() { return desk.board(); }
    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) {
        // A window counts as active while a dialog of its own, even one just closed, still has the focus.
        window().activateWindow();
        QTRY_VERIFY_WITH_TIMEOUT(QGuiApplication::focusWindow() == window().windowHandle() &&
                                     QApplication::activeWindow() == &window(),
                                 30'000);
        QTest::keyClick(window().focusWidget() ? window().focusWidget() : &window(), key, modifiers);
        desk.settledPicture();
    }
    ui::FindingCard* card(const QString& headline) {
        desk.settledPicture();
        for (ui::FindingCard* each : window().findChildren<ui::FindingCard*>()) {
            if (each->isVisible() && each->headline().contains(headline))
                return each;
        }
        return nullptr;
    }
    void fillIn(const QList<std::pair<QString, QString>>& fields, const QString& verb) {
        const QPointer dialog = visible<ui::FormDialog>(window());
        QVERIFY(dialog);
        for (const auto& [field, text] : fields)
            type(*dialog, field, text);
        picture(*dialog, "dialog-" + dialog->windowTitle());
        QTest::mouseClick(visible<QPushButton>(*dialog, verb), Qt::LeftButton);
        QTRY_VERIFY_WITH_TIMEOUT(!dialog || !dialog->isVisible(), 60'000);
        desk.settledPicture();
    }
    QByteArray saved(QWidget& widget, const QString& name, Qt::KeyboardModifiers modifiers) {
        widget.setFocus();
        press(Qt::Key_S, modifiers);
        auto* chooser = visible<QFileDialog>(window());
        if (!chooser)
            return {};
        type(*chooser, "fileNameEdit", path(name));
        static_cast<QDialog*>(chooser)->accept();
        std::ignore = QTest::qWaitFor([&] { return visible<QWidget>(window(), "notice") != nullptr; }, 30'000);
        click(window(), "Dismiss");
        return contentOf(path(name));
    }

private slots:
    void initTestCase() {
        QVERIFY(desk.openDemo(path("own.json")));
        window().resize(1600, 1400);
        window().show();
        QVERIFY(QTest::qWaitForWindowActive(&window()));
    }
    void cleanup() {
        press(Qt::Key_Escape);
        press(Qt::Key_1, Qt::ControlModifier);
    }

    void saysWhatIsBrokenWhatBrokeFirstAndHowLongThereIs() {
        const QList<ui::FlowTile*> tiles = window().findChildren<ui::FlowTile*>();
        HW_CONTAINS(tiles.at(0)->accessibleName(), "PostgreSQL invalidates the slot shop");
        HW_CONTAINS(tiles.at(2)->accessibleName(), "2 stopped, 1 incomplete");
        QVERIFY(card("Broker 2 is down")->y() < card("sensor-sync")->y());
        // All that is critical has the one cause.
        QCOMPARE(std::ranges::count(board().openIncidents(), Health::Critical, &Incident::health), 1);
        QVERIFY(!card("orders"));
        // The re-scan is part of the rewind that caused it.
        QList<qsizetype> sizes;
        for (const Incident& incident : board().openIncidents()) {
            if (incident.findings().first().subject == "sensor-sync")
                sizes << incident.findings().size();
        }
        QCOMPARE(sizes, QList<qsizetype>{2});
        click(window(), "Pipelines");
        const QStringList worst = columnText(*visible<ui::DataTable>(window(), "Pipelines"), 1).mid(0, criticals);
        QVERIFY2(worst.contains("broker 2") && worst.contains("orders"), qPrintable(worst.join(", ")));
    }

    void troubleThatOverlapsHasALaneOfItsOwn() {
        QStringList rowsOfKafka;
        for (const ui::Lane& lane : visible<ui::LaneTimeline>(window())->lanes()) {
            if (lane.title == "Kafka" || !rowsOfKafka.isEmpty())
                rowsOfKafka << lane.spans.value(0).label;
        }
        QCOMPARE(rowsOfKafka.size(), 3);
        QVERIFY2(rowsOfKafka.contains("broker 2: down"), qPrintable(rowsOfKafka.join(", ")));
    }

    void aFindingIsOneClickFromItsChartWhereItIsMarked() {
        click(*card("sensor-sync rewound"), "Open");
        QTRY_COMPARE(window().currentPage().identity().id, "replications");
        desk.settledPicture();
        const ui::TimeChart* chart = visible<ui::TimeChart>(window(), "Checkpointed and through sequence");
        HW_CONTAINS(chart->spec().pipeline, "sensor-sync");
        QVERIFY(std::ranges::count(chart->picture().data().markers, std::optional(Health::Warning),
                                   &Marker::severity) > 0);
    }

    void aPipelinesLesserFindingOpensAsItselfOnAPageNotYetVisited() {
        const QList<FindingRow> open = board().openFindings("crdb-prod", "1053639803034894337");
        QVERIFY(open.size() > 1);
        press(Qt::Key_9, Qt::ControlModifier);
        type(window(), "Search this page", open.last().rule);
        click(*card("orders"), "Open");
        QTRY_COMPARE(window().currentPage().identity().id, "changefeeds");
        desk.settledPicture();
        QVERIFY(visible<QPushButton>(window(), QString("Finding %1 of %1  ›").arg(open.size())));
    }

    void aFindingIsAcknowledgedSilencedNotedAndSummedUp() {
        click(*card("Broker 2"), "Acknowledge");
        fillIn({{"Comment", "saving the <b>log</b>"}}, "Acknowledge");
        HW_CONTAINS(card("Broker 2")->detail(), "saving the <b>log</b>");
        QCOMPARE(board().tally()[Health::Critical], criticals);
        click(*card("Broker 2"), "Silence");
        fillIn({}, "Silence");
        QVERIFY(std::ranges::all_of(board().openFindings("crdb-prod", "1053639803034894337"),
                                    [](const FindingRow& row) { return row.silence.has_value(); }));
        const Finding laterLoss{.source = "cdc", .pipeline = "shop", .rule = "connector.dropped_records"};
        QVERIFY(board().openFindings("cdc", "shop").first().silence);
        QVERIFY(!board().happenings().annotations().silenceOf(laterLoss, board().time()));
        press(Qt::Key_N, Qt::ControlModifier | Qt::ShiftModifier);
        fillIn({{"Note", "Restarted broker 2"}, {"At", "20m ago"}}, "Add note");
        QCOMPARE(visible<ui::LaneTimeline>(window())->lanes().last().title, "Notes");
        picture(window(), "overview-annotated");

        press(Qt::Key_9, Qt::ControlModifier);
        picture(window(), "findings");
        click(window(), "Copy status update");
        for (const char* part : {"(simulated data): 4 critical", "Outlook: GC window in", "saving the <b>log</b>",
                                 "Restarted broker 2"})
            HW_CONTAINS(QGuiApplication::clipboard()->text(), part);
        const ui::DataTable& findings = *visible<ui::DataTable>(window(), "Findings");
        type(window(), "Search this page", "broker.down");
        QCOMPARE(columnText(findings, FindingRow::Status), QStringList{"Silenced"});
        press(Qt::Key_Escape);
        click(window(), "Past");
        QVERIFY(!columnText(findings, FindingRow::Status).isEmpty());
        QCOMPARE(columnText(findings, FindingRow::Status).count("Resolved"), findings.model()->rowCount());
        click(window(), "Notes and silences");
        clickRow(*visible<ui::DataTable>(window(), "Notes and silences"), "Silenced for 1 h");
        picture(window(), "findings-notes");
        click(window(), "Lift this silence");
        QTRY_VERIFY(!std::ranges::all_of(board().openIncidents().first().findings(),
                                         [](const FindingRow& row) { return row.silence.has_value(); }));
        click(window(), "Open");
    }

    void draggingTheTimelineShowsThePastOnEveryPageAndOneKeyReturns() {
        ui::LaneTimeline& timeline = *visible<ui::LaneTimeline>(window());
        const Instant then = board().present() - 45min;
        QTest::mousePress(&timeline, Qt::LeftButton, {}, {timeline.xOf(then + 30min), 50});
        QTest::mouseMove(&timeline, {timeline.xOf(then), 50});
        QTest::mouseRelease(&timeline, Qt::LeftButton, {}, {timeline.xOf(then), 50});
        QVERIFY(!card("Broker 2"));
        QVERIFY(std::chrono::abs(board().time() - then) < 30s);
        QVERIFY(visible<QWidget>(window(), "pastStrip"));
        picture(window(), "past-overview");
        press(Qt::Key_3, Qt::ControlModifier);
        QVERIFY(!columnText(*visible<ui::DataTable>(window(), "Changefeeds"), 3).contains("Stalled"));
        QCOMPARE(visible<ui::TimeChart>(window())->picture().data().range.to, board().time());
        picture(window(), "past-changefeeds");

        const Instant before = board().time();
        press(Qt::Key_BracketRight);
        QVERIFY(board().showsPast() && board().time() > before);
        press(Qt::Key_G, Qt::ControlModifier);
        fillIn({{"Time", "10m ago"}}, "Go");
        QVERIFY(columnText(*visible<ui::DataTable>(window(), "Changefeeds"), 3).contains("Stalled"));
        press(Qt::Key_Escape);
        QVERIFY(!board().showsPast() && !visible<QWidget>(window(), "pastStrip"));
    }

    void thePaletteFindsAPipelineOrACommandAndTheShortcutsAreListed() {
        for (const auto& [typed, page] : {std::pair{"4894401", "changefeeds"}, {"snapshots", "snapshots"}}) {
            press(Qt::Key_K, Qt::ControlModifier);
            auto* palette = visible<ui::CommandPalette>(window());
            picture(*palette, "palette");
            type(*palette, "Pipeline or command", typed);
            QTest::keyClick(visible<QLineEdit>(*palette), Qt::Key_Return);
            QTRY_COMPARE(window().currentPage().identity().id, page);
        }
        press(Qt::Key_3, Qt::ControlModifier);
        HW_CONTAINS(visible<ui::FindingBanner>(window())->headline(), "rides");
        press(Qt::Key_Question);
        auto* sheet = visible<ui::FactSheet>(window(), "Shortcuts");
        HW_CONTAINS(sheet->toPlainText(), "Ctrl+N");
        picture(*sheet->window(), "shortcuts");
        sheet->window()->close();
    }

    void everyControlOnEveryPageHasANameAndTakesTheKeyboard() {
        QStringList lacking;
        for (int key = Qt::Key_1; key <= Qt::Key_9; ++key) {
            press(static_cast<Qt::Key>(key), Qt::ControlModifier);
            for (const QWidget* widget : window().centralWidget()->findChildren<QWidget*>()) {
                const bool control = widget->inherits("QPushButton") || widget->inherits("QComboBox") ||
                                     widget->inherits("hw::ui::TimeChart");
                const bool tabbed = (widget->focusPolicy() & Qt::TabFocus) != 0 && !widget->focusProxy();
                if (widget->isVisible() &&
                    (tabbed ? (widget->accessibleName() + widget->property("text").toString()).isEmpty()
                            : control && !qobject_cast<QAbstractButton*>(widget->parent()) &&
                                  !widget->property("checkable").toBool()))
                    lacking << window().currentPage().identity().id + ' ' + widget->metaObject()->className();
            }
        }
        QCOMPARE(lacking.join(", "), "");
    }

    void chartsAndTablesAreSaved() {
        press(Qt::Key_3, Qt::ControlModifier);
        const QByteArray table =
            saved(*visible<ui::DataTable>(window(), "Changefeeds"), "feeds.csv", Qt::ControlModifier);
        HW_CONTAINS(table, "\"critical\",\"orders\",\"'1053639803034894337\",\"Stalled\"");
        ui::TimeChart& chart = *visible<ui::TimeChart>(window(), "Lagging and total ranges");
        const QByteArray csv = saved(chart, "ranges.csv", Qt::ControlModifier);
        QVERIFY2(csv.contains("\"time\",\"total\",\"lagging\"") && csv.count('\n') > 30, csv.left(200).constData());
        QCOMPARE(QImage::fromData(saved(chart, "ranges.png", Qt::ControlModifier | Qt::ShiftModifier)).width(),
                 chart.width());
    }

    void anExportOpensElsewhereWithTheSameVerdictsAndAReportHasTheNotes() {
        press(Qt::Key_R, Qt::ControlModifier | Qt::ShiftModifier);
        fillIn({{"File", path("report.html")}}, "Save");
        const QString report = contentOf(path("report.html"));
        const QString impact = report.section("<h2>Impact</h2>", 1).section("</section>", 0, 0);
        for (const char* part : {"Broker 2 is down", "Changefeed orders was held up since", "Its data was up to 2",
                                 "Who did what", "saving the &lt;b&gt;log&lt;/b&gt;", "Restarted broker 2", "<svg"})
            HW_CONTAINS(impact, part);
        QVERIFY(report.indexOf("<h2>Findings") < report.indexOf("<h2>What happened"));
        press(Qt::Key_E, Qt::ControlModifier | Qt::ShiftModifier);
        fillIn({{"File", path("night.highwater")}}, "Export");

        app::Desk elsewhere(path("night.highwater"));
        QVERIFY(elsewhere.openIncident());
        elsewhere.window().resize(1600, 960);
        elsewhere.window().show();
        elsewhere.settledPicture();
        picture(elsewhere.window(), "incident");
        QCOMPARE(elsewhere.window().windowTitle(), "night.highwater – Highwater");
        const Board& recorded = elsewhere.board();
        QCOMPARE(recorded.tally()[Health::Critical], criticals);
        QVERIFY(recorded.openFindings("kafka-main", "2").value(0).acknowledgement);
        elsewhere.window().showPage("changefeeds");
        elsewhere.settledPicture();
        QCOMPARE(visible<ui::TimeChart>(elsewhere.window(), "Lagging and total ranges")->legend(),
                 QStringList({"total  240", "lagging  81"}));
    }
};

HW_SUITE(WarRoomTest)

} // namespace hw::test

#include "war_room_test.moc"
