#include "tests/support/suite.h"
#include "ui/charts/chart_picture.h"
#include "ui/charts/plain_plotter.h"

namespace hw::test {

class ChartPictureTest : public Suite {
    Q_OBJECT

private slots:
    void aChartWithNoRoomYetPaintsNothing() {
        QTest::failOnWarning(QRegularExpression("QPainter"));
        const ui::Theme theme;
        ui::LinePainter lines;
        ui::ChartPicture picture({{600, 0}, 1}, {}, {}, theme, Zone::Utc, lines);
        picture.render();
        QVERIFY(picture.image().isNull());
    }

    void nothingOfASpareImageShowsThrough() {
        ui::Theme theme;
        theme.apply(true);
        const Instant start = fromUnixMs(1'790'000'000'000);
        const Trace trace{{start, 5}, {start + 1h, 7}};
        for (const qreal pixelRatio : {1.0, 1.25, 1.5, 2.0}) {
            const auto renderedInto = [&](QSize pixels, Qt::GlobalColor colour) {
                ui::LinePainter lines;
                ui::ChartPicture picture({{601, 303}, pixelRatio}, {.lines = {{{"s", "p", "n"}, "n"}}},
                                         {{start, start + 1h}, {trace}}, theme, Zone::Utc, lines);
                QImage spare(pixels, QImage::Format_RGB32);
                spare.fill(colour);
                picture.render(std::move(spare));
                return picture.image();
            };
            const QSize fitting = QSize(601, 303) * pixelRatio;
            QCOMPARE(renderedInto(fitting, Qt::red), renderedInto(fitting, Qt::green));
            QCOMPARE(renderedInto({10, 10}, Qt::red), renderedInto(fitting, Qt::green));
        }
    }

    void aSpareImageThatFitsIsPaintedInPlace() {
        ui::Theme theme;
        ui::LinePainter lines;
        ui::ChartPicture picture({{601, 303}, 1.5}, {}, {}, theme, Zone::Utc, lines);
        picture.render();
        QImage spare = picture.takeImage();
        // The upper half of the key names the memory, and the lower counts the changes to it.
        const qint64 memory = spare.cacheKey() >> 32;
        picture.render(std::move(spare));
        QCOMPARE(picture.image().cacheKey() >> 32, memory);
    }

    void aGapIsDrawnAsAGapAndALoneSampleShows() {
        ui::Theme theme;
        theme.apply(true);
        const Instant start = fromUnixMs(1'790'000'000'000);
        const Trace trace{
            {start, 5}, {start + 10min, 5}, {start + 30min, 5, true}, {start + 50min, 5, true}, {start + 60min, 5}};
        for (const bool dashed : {false, true}) {
            ui::LinePainter lines;
            ui::ChartPicture picture({{600, 300}, 2}, {.lines = {{{"s", "p", "n"}, "n", ui::Ink::Red, dashed}}},
                                     {{start, start + 1h}, {trace}}, theme, Zone::Utc, lines);
            picture.render();
            const QImage& image = picture.image();
            const auto inked = [&](Duration from, Duration to) {
                for (int x = static_cast<int>(picture.xOf(start + from) * 2); x < picture.xOf(start + to) * 2;
                     ++x) {
                    for (int y = 0; y < image.height(); ++y) {
                        if (qRed(image.pixel(x, y)) > qBlue(image.pixel(x, y)) + 60)
                            return true;
                    }
                }
                return false;
            };
            QVERIFY(inked(2min, 8min) && inked(29min, 31min) && inked(52min, 58min));
            QVERIFY(!inked(11min, 29min) && !inked(31min, 49min));
        }
        QCOMPARE(ui::sampleAt(trace, start + 5min, 1s), 5);
        QVERIFY(!ui::sampleAt(trace, start + 20min, 1s));
    }

    void aCrowdedLineKeepsEverySpikeAndBothEnds() {
        const ui::Theme theme;
        const Instant start = fromUnixMs(1'790'000'000'000);
        const QRect plot(0, 0, 100, 100);
        const ui::Axis across = ui::timeAxis({start, start + 1000s}, 2, Zone::Utc);
        const ui::Axis up{.least = 0, .greatest = 100};
        for (int spike = 100; spike < 150; ++spike) {
            Trace trace;
            for (int second = 0; second <= 1000; ++second)
                trace << Point{start + second * 1s, 50.0 + second % 3};
            trace[spike].value = 90;
            trace[spike + 1].value = 10;
            ui::LinePainter lines(std::make_unique<ui::PlainPlotter>());
            const QList<QLineF> segments =
                lines.strokes(plot, across, up, {{{{"s", "p", "n"}}}, {trace}}, theme).value(0).segments;
            QPolygonF drawn;
            for (const QLineF& segment : segments)
                drawn << segment.p1() << segment.p2();
            QCOMPARE(drawn.boundingRect(), QRectF(0, 10, 100, 80));
            QVERIFY(segments.size() < 150);
        }
    }

#ifndef HIGHWATER_WITHOUT_QT_CHARTS
    void aBuildWithoutQtChartsPaintsTheSamePicture() {
        ui::Theme theme;
        theme.apply(true);
        const Instant start = fromUnixMs(1'790'000'000'000);
        Trace jagged;
        Trace sloping;
        for (int minute = 0; minute <= 60; ++minute) {
            const bool afterGap = minute == 20 || minute == 21;
            jagged << Point{start + minute * 1min, minute == 40 ? qQNaN() : minute * 37 % 101, afterGap};
            sloping << Point{start + minute * 1min, minute * 1.5, afterGap};
        }
        const auto paintedBy = [&](ui::LinePainter lines, const QList<Trace>& traces) {
            const ui::ChartSpec spec{.lines = {{{"s", "p", "solid"}, "solid", ui::Ink::Red, false},
                                               {{"s", "p", "dashed"}, "dashed", ui::Ink::Red, true}}};
            ui::ChartPicture picture({{600, 300}, 2}, spec, {{start, start + 1h}, traces}, theme, Zone::Utc, lines);
            picture.render();
            return picture.image();
        };
        const auto differingPixels = [](const QImage& one, const QImage& other) {
            int count = 0;
            for (int y = 0; y < one.height(); ++y) {
                for (int x = 0; x < one.width(); ++x)
                    count += std::abs(qRed(one.pixel(x, y)) - qRed(other.pixel(x, y))) > 16 ? 1 : 0;
            }
            return count;
        };
        const QImage plain = paintedBy(ui::LinePainter(std::make_unique<ui::PlainPlotter>()), {jagged, sloping});
        QCOMPARE(differingPixels(plain, paintedBy(ui::LinePainter(), {jagged, sloping})), 0);
        QVERIFY(differingPixels(plain, paintedBy(ui::LinePainter(), {jagged})) > 500);
    }
#endif

    void axesHaveUnitsAndRoundDistinctTicks() {
        const auto labels = [](const ui::Axis& axis) {
            QStringList all;
            for (const auto& tick : axis.ticks)
                all << tick.label;
            return all.join('|');
        };
        QCOMPARE(labels(ui::valueAxis(0, 2800, 3, ui::Unit::PerSecond, Zone::Utc)), "0/s|1k/s|2k/s|3k/s");
        QCOMPARE(labels(ui::valueAxis(902'311, 902'330, 2, ui::Unit::Count, Zone::Utc)), "902,310|902,320|902,330");
        QCOMPARE(labels(ui::valueAxis(1'902'100, 1'902'300, 2, ui::Unit::Count, Zone::Utc)),
                 "1,902,100|1,902,200|1,902,300");
        QCOMPARE(labels(ui::valueAxis(0, 1624, 3, ui::Unit::Seconds, Zone::Utc)), "0 s|10 min|20 min|30 min");
        QCOMPARE(labels(ui::valueAxis(0, 0, 3, ui::Unit::Count, Zone::Utc)), "0|1");
        QCOMPARE(labels(ui::timeAxis({fromUnixMs(0), fromUnixMs(0) + 3h}, 3, Zone::Local)), "06:00|07:00|08:00");
    }
};

HW_SUITE(ChartPictureTest)

} // namespace hw::test

#include "chart_picture_test.moc"
