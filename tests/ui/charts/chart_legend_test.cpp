#include "tests/support/suite.h"
#include "ui/charts/chart_legend.h"

namespace hw::test {

class ChartLegendTest : public Suite {
    Q_OBJECT

    static constexpr QRect room{10, 100, 400, 24};

    static QList<ui::ChartLegend::Entry> entries(const QString& first, const QString& second) {
        return {{.label = "p99", .value = first}, {.label = "p50", .value = second}};
    }
    static int leftOf(const ui::ChartLegend& legend, qsizetype entry) {
        for (int x = room.left(); x <= room.right(); ++x) {
            if (legend.entryAt({x, room.center().y()}) == entry)
                return x;
        }
        return -1;
    }

private slots:
    void entriesStandStillUnderTheCrosshair() {
        const ui::Theme theme;
        ui::ChartLegend legend(theme);
        QCOMPARE(legend.show(entries("1,200 ms", "5 ms"), room, true), QRegion(room));
        const int second = leftOf(legend, 1);

        const QRegion changed = legend.show(entries("9 ms", "5 ms"), room, true);
        QCOMPARE(leftOf(legend, 1), second);
        QVERIFY(!changed.isEmpty() && changed.boundingRect().right() < second);
        QVERIFY(legend.show(entries("9 ms", "5 ms"), room, true).isEmpty());

        QCOMPARE(legend.show(entries("9 ms", "5 ms"), room, false), QRegion(room));
        QVERIFY(leftOf(legend, 1) < second);
    }

    void aWiderValueMovesTheEntriesAfterIt() {
        const ui::Theme theme;
        ui::ChartLegend legend(theme);
        legend.show(entries("9 ms", "5 ms"), room, true);
        const int second = leftOf(legend, 1);
        QCOMPARE(legend.show(entries("1,200 ms", "5 ms"), room, true), QRegion(room));
        QVERIFY(leftOf(legend, 1) > second);
    }

    void anEntryWithNoRoomCannotBeClicked() {
        const ui::Theme theme;
        ui::ChartLegend legend(theme);
        legend.show(entries(QString(80, '9'), "5 ms"), room, false);
        QCOMPARE(leftOf(legend, 0), room.left());
        QCOMPARE(leftOf(legend, 1), -1);
    }
};

HW_SUITE(ChartLegendTest)

} // namespace hw::test

#include "chart_legend_test.moc"
