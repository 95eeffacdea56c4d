#include "app/wiring/waiting.h"
#include "app/wiring/window/desk.h"
#include "tests/support/suite.h"
#include "tests/support/window/driving.h"
#include "ui/charts/time_chart.h"
#include "ui/table/data_table.h"

#include <QApplication>
#include <QPaintEvent>
#include <QScreen>
#include <QWindow>

namespace hw::test {

/// What nobody can see is not drawn, and what moves is drawn alone.
class IdleTest : public Suite {
    Q_OBJECT

    app::Desk desk;
    QHash<QWidget*, QRegion> painted;

    bool eventFilter(QObject* watched, QEvent* event) override {
        if (event->type() == QEvent::Paint)
            painted[qobject_cast<QWidget*>(watched)] += static_cast<QPaintEvent*>(event)->region();
        return false;
    }
    QList<ui::TimeChart*> charts() { return desk.window().findChildren<ui::TimeChart*>(); }
    QHash<ui::TimeChart*, qint64> pictures() {
        QHash<ui::TimeChart*, qint64> keys;
        for (ui::TimeChart* chart : charts())
            keys.insert(chart, chart->picture().image().cacheKey());
        return keys;
    }
    /// Polls and changes the range, either of which outdates every chart. A chart takes its turn within a frame for
    /// each, so one that was going to draw has done so by the end.
    void stir() {
        for (const Duration span : {6h, 1h}) {
            desk.assembly().waitFor(desk.assembly().service().pollRound());
            desk.time().setSpan(span);
            app::runFor(desk.time().bookFrame() + 50ms);
            desk.assembly().settle();
        }
    }
    /// What `change` leaves on the screen must be new, and what painting everything would give. No poll can come in
    /// between, since only requests to paint are delivered.
    void checkRepaint(QWidget& widget, const std::function<void()>& change) {
        QWidget& window = desk.window();
        const qreal scale = window.devicePixelRatioF();
        const QRect place(widget.mapTo(&window, QPoint()) * scale, widget.size() * scale);
        const auto shown = [&] { return window.screen()->grabWindow(window.winId()).toImage().copy(place); };
        window.repaint();
        const QImage before = shown();
        change();
        for (int turn = 0; turn < 2; ++turn)
            QCoreApplication::sendPostedEvents(nullptr, QEvent::UpdateRequest);
        const QImage after = shown();
        window.repaint();
        QVERIFY(after != before);
        QCOMPARE(after, shown());
    }

private slots:
    void initTestCase() {
        QVERIFY(desk.openDemo(path("own.json")));
        desk.window().resize(1600, 1000);
        desk.window().show();
        QVERIFY(QTest::qWaitForWindowExposed(&desk.window()));
        // A page that was left out would be built, with its charts, in the middle of a test.
        for (const char* page : {"overview", "flows", "replications", "slots", "connectors", "snapshots", "brokers",
                                 "findings", "changefeeds"}) {
            QVERIFY(desk.window().showPage(page));
            desk.settledPicture();
        }
        qApp->installEventFilter(this);
    }

    void hiddenPagesDrawNothing() {
        const auto before = pictures();
        painted.clear();
        stir();
        desk.settledPicture();
        const auto after = pictures();
        QVERIFY(std::ranges::any_of(charts(), &QWidget::isVisible) &&
                !std::ranges::all_of(charts(), &QWidget::isVisible));
        for (ui::TimeChart* chart : charts())
            QVERIFY2((after[chart] != before[chart]) == chart->isVisible(), qPrintable(chart->spec().title));
        QVERIFY(std::ranges::all_of(painted.keys(), &QWidget::isVisible));
    }

    void theCrosshairLeavesNoTrail() {
        desk.settledPicture();
        ui::TimeChart& chart = *visible<ui::TimeChart>(desk.window());
        const TimeRange range = chart.picture().data().range;
        for (const int percent : {3, 20, 21, 50, 51, 60, 75, 76, 97, 3})
            checkRepaint(chart, [&] { desk.time().setCursor(range.from + range.length() * percent / 100); });
        checkRepaint(chart, [&] { desk.time().setCursor(std::nullopt); });
    }

    void theCrosshairsLabelLeavesNoHalfOfAnAxisLabel() {
        ui::TimeChart& chart = *visible<ui::TimeChart>(desk.window());
        const QRect label = chart.picture().timeLabels().value(1);
        const QImage whole = chart.grab(label).toImage();
        for (int x = label.right() + 80; x > label.right() && chart.grab(label).toImage() == whole; x -= 3)
            desk.time().setCursor(chart.picture().timeAt(x));
        const QImage farHalf = chart.grab(label.adjusted(0, 0, -label.width() / 2, 0)).toImage();
        QImage blank = farHalf;
        blank.fill(desk.theme().colours().card);
        QVERIFY(!farHalf.isNull() && farHalf == blank);
        desk.time().setCursor(std::nullopt);
    }

    void aTickRepaintsTheAgesInATable() {
        QVERIFY(desk.window().showPage("findings"));
        desk.settledPicture();
        ui::DataTable& table = *visible<ui::DataTable>(*visible<ui::Page>(desk.window()));
        QCoreApplication::sendPostedEvents(&table);
        Board& board = desk.board();
        checkRepaint(table, [&] { board.setPresent(board.time() + 2min); });
        QVERIFY(desk.window().showPage("changefeeds"));
    }

    void aMinimisedWindowDrawsNothingAndCatchesUp() {
        // A chart that is being drawn already would be finished.
        desk.settledPicture();
        desk.window().showMinimized();
        // Qt itself stops painting a window that is not exposed, which the offscreen platform never says.
        stir();
        const auto before = pictures();
        stir();
        QCOMPARE(pictures(), before);

        desk.time().setSpan(15min);
        desk.window().showNormal();
        QTRY_COMPARE_WITH_TIMEOUT(visible<ui::TimeChart>(desk.window())->picture().data().range.length(), 15min,
                                  30'000);
    }

    void aPageIsBuiltBeforeItIsOpenedUnlessTheWindowIsHidden() {
        app::Desk fresh;
        QVERIFY(fresh.openDemo(path("fresh.json")));
        const QWidget& page = *fresh.window().findChild<ui::Page*>("brokers");
        const auto isBuiltAfterAPoll = [&] {
            fresh.assembly().waitFor(fresh.assembly().service().pollRound());
            app::runFor(600ms);
            return page.findChild<ui::DataTable*>() != nullptr;
        };
        for (int poll = 0; poll < 10; ++poll)
            QVERIFY(!isBuiltAfterAPoll());
        fresh.window().show();
        QTRY_VERIFY_WITH_TIMEOUT(isBuiltAfterAPoll(), 60'000);
        QVERIFY(!page.isVisible());
    }
};

HW_SUITE(IdleTest)

} // namespace hw::test

#include "idle_test.moc"
