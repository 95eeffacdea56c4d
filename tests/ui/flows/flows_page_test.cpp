#include "app/wiring/window/desk.h"
#include "tests/support/fake_connect.h"
#include "tests/support/suite.h"
#include "tests/support/window/driving.h"
#include "ui/charts/time_chart.h"
#include "ui/flows/flow_diagram.h"
#include "ui/sources/source_dialog.h"
#include "ui/widgets/finding_banner.h"

#include <QClipboard>

namespace hw::test {

class FlowsPageTest : public Suite {
    Q_OBJECT

    static void showAt(ui::MainWindow& window, const QString& page) {
        window.showPage(page);
        window.resize(1366, 768);
        window.show();
        QVERIFY(QTest::qWaitForWindowActive(&window));
    }
    static ui::StageBox* boxFor(const QWidget& window, const QString& title) {
        for (auto* box : window.findChildren<ui::StageBox*>()) {
            if (box->isVisible() && box->box().title == title)
                return box;
        }
        return nullptr;
    }

private slots:
    void theFlowThatLosesDataFirstIsShownAndTheKeyboardReachesItsStages() {
        app::Desk desk;
        QVERIFY(desk.openDemo(path("own.json")));
        ui::MainWindow& window = desk.window();
        showAt(window, "flows");
        desk.settledPicture();
        picture(window, "flows");
        QCOMPARE(columnText(*visible<ui::DataTable>(window, "Flows"), 1).mid(0, 2),
                 QStringList({"shop", "orders"}));
        HW_CONTAINS(visible<ui::TextBlock>(window, "flowHeadline")->text(), "held up at connector shop");
        click(window, "Copy status");
        HW_CONTAINS(QGuiApplication::clipboard()->text(), "PostgreSQL invalidates the slot shop in 4");

        const Trace connector = visible<ui::TimeChart>(window, "Complete up to")->picture().data().traces.value(1);
        const Duration behind = desk.board().time() - fromUnixMs(qRound64(connector.last().value));
        QVERIFY(behind > 25min && behind < 30min);

        ui::FlowDiagram& diagram = *visible<ui::FlowDiagram>(window);
        QCOMPARE(diagram.picked()->noun, "Connector");
        visible<ui::DataTable>(window, "Flows")->setFocus();
        for (int tabs = 0; tabs < 8 && !diagram.isAncestorOf(window.focusWidget()); ++tabs)
            QTest::keyClick(window.focusWidget(), Qt::Key_Tab);
        for (int step = 0; step < 3; ++step)
            QTest::keyClick(window.focusWidget(), Qt::Key_Right);
        QCOMPARE(diagram.picked()->noun, "Consumer group");
        const QString group = diagram.picked()->title;
        QTest::keyClick(window.focusWidget(), Qt::Key_Return);
        QTRY_VERIFY(visible<ui::DataTable>(window, "Consumer groups"));
        HW_CONTAINS(visible<ui::FindingBanner>(window)->headline(), group);
        desk.settledPicture();
        picture(window, "groups");
        click(window, "Topics");
        QVERIFY(columnText(*visible<ui::DataTable>(window, "Topics"), 1).contains("rides"));
        picture(window, "topics");
    }

    void amongAThousandFlowsAMissingStageOffersItsSource() {
        FakeConnect connect;
        connect.connectors.clear();
        for (int number = 0; number < 1000; ++number) {
            const QString name = QString("c%1").arg(number);
            connect.connectors[name] = {.prefix = name,
                                        .config = {{"database.hostname", "db.invalid"}, {"slot.name", name}},
                                        .taskState = number == 777 ? "FAILED" : "RUNNING",
                                        .alwaysCommits = true};
        }
        const QJsonObject source{
            {"name", "cdc"}, {"type", "debezium"}, {"connect_url", connect.url()}, {"timeout", "60s"}};
        app::Desk desk;
        desk.open(Workspace::fromJson({{"sources", QJsonArray{source}}}).value());
        ui::MainWindow& window = desk.window();
        showAt(window, "flows");
        QTRY_VERIFY_WITH_TIMEOUT(boxFor(window, "c777"), 120'000);
        QCOMPARE(visible<ui::DataTable>(window, "Flows")->rows().rowCount(), 1000);
        picture(window, "flows-1000");

        QTest::keyClick(boxFor(window, "Its slot"), Qt::Key_Return);
        QTRY_VERIFY(visible<ui::SourceDialog>(window));
        picture(*visible<ui::SourceDialog>(window), "dialog-postgres");
        HW_CONTAINS(visible<QLineEdit>(*visible<ui::SourceDialog>(window), "url")->text(), "db.invalid:5432");
    }
};

HW_SUITE(FlowsPageTest)

} // namespace hw::test

#include "flows_page_test.moc"
