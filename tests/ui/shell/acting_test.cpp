#include "app/wiring/window/desk.h"
#include "tests/support/suite.h"
#include "tests/support/window/driving.h"
#include "ui/charts/time_chart.h"
#include "ui/findings/finding_card.h"
#include "ui/frame/form_dialog.h"
#include "ui/shell/command_palette.h"
#include "ui/widgets/finding_banner.h"
#include "ui/widgets/segments.h"
#include "ui/widgets/split_column.h"

#include <QComboBox>
#include <QContextMenuEvent>
#include <QMenu>
#include <QPlainTextEdit>
#include <QSettings>

namespace hw::test {

/// What an operator does to the demo's pages on a small screen: acting on a pipeline, and getting room to look.
class ActingTest : public Suite {
    Q_OBJECT

    static constexpr auto orders = "1053639803034894337";
    static constexpr auto rides = "1053639803034894401";

    app::Desk desk;
    ui::MainWindow& window() { return desk.window(); }
    void showPage(const QString& id) {
        QVERIFY(window().showPage(id));
        desk.settledPicture();
    }
    void submit(const QString& verb) {
        const QPointer dialog = visible<ui::FormDialog>(window());
        QVERIFY(dialog);
        click(*dialog, verb);
        QTRY_VERIFY_WITH_TIMEOUT(!dialog || !dialog->isVisible(), 60'000);
        desk.settledPicture();
    }
    /// The entries of the selected row's menu, of which `chosen` is then chosen.
    QStringList useMenuOf(ui::DataTable& table, const QString& chosen) {
        QContextMenuEvent request(QContextMenuEvent::Keyboard, {5, 5}, {});
        QCoreApplication::sendEvent(&table, &request);
        auto* menu = visible<QMenu>(table);
        if (!menu)
            return {};
        QStringList entries;
        for (const QAction* action : menu->actions())
            entries << action->text();
        picture(*menu, "row-menu");
        const qsizetype at = entries.indexOf(chosen);
        if (at >= 0)
            menu->actions().at(at)->trigger();
        menu->close();
        return entries;
    }

private slots:
    void initTestCase() {
        QVERIFY(desk.openDemo(path("own.json")));
        // A 1366x768 screen, less a title bar and a panel.
        window().resize(1366, 680);
        window().show();
        QVERIFY(QTest::qWaitForWindowActive(&window()));
    }

    void everyPageFitsAndEveryColumnAndChartExplainsItself() {
        QStringList unexplained;
        for (const char* id : {"overview", "flows", "changefeeds", "replications", "slots", "connectors",
                               "snapshots", "brokers", "findings"}) {
            showPage(id);
            picture(window(), QString("low-") + id);
            for (const ui::Segments* tabs : window().currentPage().findChildren<ui::Segments*>()) {
                for (int tab = static_cast<int>(tabs->findChildren<QAbstractButton*>().size()) - 1; tab >= 0;
                     --tab) {
                    tabs->button(tab)->click();
                    for (const auto* chart : window().findChildren<ui::TimeChart*>()) {
                        const ui::ChartSpec& spec = chart->spec();
                        if (!spec.title.isEmpty() && (spec.help.isEmpty() || spec.help.startsWith("This metric")))
                            unexplained << spec.title;
                    }
                }
            }
            desk.settledPicture();
            QCOMPARE(window().size(), QSize(1366, 680));
        }
        for (const auto* table : window().findChildren<ui::DataTable*>()) {
            for (int column = 0; !table->isHeaderHidden() && column < table->model()->columnCount(); ++column) {
                if (table->model()->headerData(column, Qt::Horizontal, Qt::ToolTipRole).toString().isEmpty())
                    unexplained << table->accessibleName() + ' ' + QString::number(column);
            }
        }
        QCOMPARE(unexplained.join(", "), "");
    }

    void aPipelinesPageAcknowledgesAndKeepsTheServersWordsBehindDetails() {
        showPage("changefeeds");
        ui::FindingBanner& banner = *visible<ui::FindingBanner>(window());
        QVERIFY(!banner.detail().contains("LEADER_NOT_AVAILABLE"));
        click(banner, "Details");
        auto* details = visible<QDialog>(window(), "commandPreview");
        HW_CONTAINS(visible<QPlainTextEdit>(*details)->toPlainText(), "LEADER_NOT_AVAILABLE");
        details->close();
        click(banner, "Acknowledge");
        submit("Acknowledge");
        QVERIFY(desk.board().openFindings("crdb-prod", orders).first().acknowledgement);
        HW_CONTAINS(banner.detail(), "Acknowledged at");
    }

    void aRowsMenuSilencesOnlyThatPipelineEvenWithNoFinding() {
        showPage("changefeeds");
        ui::DataTable& table = *visible<ui::DataTable>(window(), "Changefeeds");
        clickRow(table, "rides");
        const QStringList entries = useMenuOf(table, "Silence…");
        QVERIFY2(entries.contains("Copy: Pause…") && entries.contains("Save as CSV…"),
                 qPrintable(entries.join(", ")));
        submit("Silence");
        const QList<Annotation> silences =
            desk.board().happenings().annotations().silences(desk.assembly().feed().now());
        QCOMPARE(silences.size(), 1);
        QCOMPARE(silences.first().pipeline, rides);
    }

    void silencingOneConsequenceLeavesTheRestOfItsIncident() {
        showPage("changefeeds");
        clickRow(*visible<ui::DataTable>(window(), "Changefeeds"), "orders");
        desk.settledPicture();
        click(*visible<ui::FindingBanner>(window()), "Silence");
        submit("Silence");
        QVERIFY(desk.board().openFindings("crdb-prod", orders).first().silence);
        QVERIFY(!desk.board().openFindings("pg-main", "shop").first().silence);
    }

    void theSnapshotsBannerFollowsTheSelection() {
        showPage("snapshots");
        ui::DataTable& table = *visible<ui::DataTable>(window(), "Snapshots");
        clickRow(table, "Aborted");
        QTRY_VERIFY(visible<ui::FindingBanner>(window())->headline().contains("inventory"));
        clickRow(table, "In progress, 1 table failed");
        QTRY_VERIFY(visible<ui::FindingBanner>(window())->headline().contains("billing"));
    }

    void thePaletteDismissesAFinding() {
        const auto isOpen = [this] { return !desk.board().openFindings("cdc", "inventory").isEmpty(); };
        QVERIFY(isOpen());
        choose(window(), "Find a &pipeline or command…");
        auto* palette = visible<ui::CommandPalette>(window());
        type(*palette, "Pipeline or command", "silence");
        picture(*palette, "palette-silence");
        type(*palette, "Pipeline or command", "dismiss inventory");
        QTest::keyClick(visible<QLineEdit>(*palette), Qt::Key_Return);
        QTRY_VERIFY(visible<ui::FormDialog>(window()));
        submit("Dismiss");
        QTRY_VERIFY_WITH_TIMEOUT(!isOpen(), 60'000);
    }

    void aLabelFiltersEveryPageAndWhatItHidesIsCounted() {
        showPage("overview");
        QTRY_VERIFY(visible<QComboBox>(window(), "Label"));
        visible<QComboBox>(window(), "Label")->setCurrentText("team=devices");
        desk.settledPicture();
        picture(window(), "filtered");
        HW_CONTAINS(visible<ui::FindingCard>(window())->headline(), "sensor-sync");
        HW_CONTAINS(visible<ui::TextBlock>(*visible<QWidget>(window(), "filteredStrip"))->text(),
                    "there are 4 critical findings");
        const QList<std::tuple<const char*, const char*, int>> tables{
            {"flows", "Flows", 3}, {"replications", "Replications", 3}, {"changefeeds", "Changefeeds", 0},
            {"slots", "Slots", 0}, {"connectors", "Connectors", 0},     {"snapshots", "Snapshots", 0}};
        for (const auto& [page, name, rows] : tables) {
            showPage(page);
            QCOMPARE(visible<ui::DataTable>(window(), name)->model()->rowCount(), rows);
            QVERIFY2(rows > 0 || !visible<ui::FindingBanner>(window()), page);
        }
        // What is asked for by name is shown, whatever its label.
        emit desk.navigator().pipelineWanted("crdb-prod", orders, {});
        QCOMPARE(visible<ui::DataTable>(window(), "Changefeeds")->model()->rowCount(), 4);
        QVERIFY(!visible<QWidget>(window(), "filteredStrip"));
    }

    void aChartFillsThePageAndItsLegendHidesALine() {
        showPage("changefeeds");
        const QString title = "Lagging and total ranges";
        auto* small = visible<ui::TimeChart>(window(), title);
        QTest::mouseClick(small, Qt::LeftButton, {}, {small->width() - 18, 18});
        desk.settledPicture();
        auto* large = visible<ui::TimeChart>(window(), title);
        QVERIFY(large != small && large->width() > 1100 && large->height() > 480);
        QTest::mouseClick(large, Qt::LeftButton, {}, {30, large->height() - 18});
        desk.settledPicture();
        QCOMPARE(large->legend(), QStringList({"total  hidden", "lagging  81"}));
        picture(window(), "large-chart");
        QTest::keyClick(large, Qt::Key_2);
        QTest::keyClick(large, Qt::Key_1);
        desk.settledPicture();
        QCOMPARE(large->legend(), QStringList({"total  240", "lagging  81"}));
        choose(window(), "&Back to live");
        QCOMPARE(visible<ui::TimeChart>(window(), title), small);
    }

    void aRangeIsTyped() {
        showPage("changefeeds");
        click(window(), "Another range");
        auto* dialog = visible<ui::FormDialog>(window());
        type(*dialog, "From", "10m ago");
        type(*dialog, "To", "40m ago");
        click(*dialog, "Show");
        HW_CONTAINS(visible<ui::Banner>(*dialog)->detail(), "before it ends");
        type(*dialog, "From", "50m ago");
        submit("Show");
        QCOMPARE(visible<ui::TimeChart>(window())->picture().data().range.length(), 10min);
        click(window(), "1h");
        desk.settledPicture();
        QCOMPARE(visible<ui::TimeChart>(window())->picture().data().range.length(), 1h);
    }

    void aMessageMovesNoRow() {
        showPage("changefeeds");
        const ui::DataTable& table = *visible<ui::DataTable>(window(), "Changefeeds");
        const QPoint before = table.mapTo(&window(), QPoint());
        window().notify(Health::Ok, "Saved", "somewhere");
        desk.settledPicture();
        QCOMPARE(table.mapTo(&window(), QPoint()), before);
        click(*visible<QWidget>(window(), "notice"), "Dismiss");
    }

    void aDividerIsRemembered() {
        showPage("slots");
        auto* split = visible<ui::SplitColumn>(window());
        const int before = split->sizes().first();
        QTest::keyClick(split->handle(1), Qt::Key_Down);
        const int moved = split->sizes().first();
        QVERIFY(moved > before);
        QSettings settings(path("window.ini"), QSettings::IniFormat);
        window().save(settings);

        app::Desk next;
        next.window().restore(settings);
        QVERIFY(next.openDemo(path("own.json")));
        next.window().resize(window().size());
        next.window().show();
        next.settledPicture();
        QCOMPARE(visible<ui::SplitColumn>(next.window())->sizes().first(), moved);
    }
};

HW_SUITE(ActingTest)

} // namespace hw::test

#include "acting_test.moc"
