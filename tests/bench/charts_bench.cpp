#include "app/wiring/systems.h"
#include "app/wiring/waiting.h"
#include "app/wiring/window/desk.h"
#include "models/history/recorder.h"
#include "tests/bench/benchmarks.h"
#include "tests/bench/screen.h"
#include "tests/bench/tracked_cluster.h"
#include "ui/charts/time_chart.h"

#include <QAbstractButton>
#include <QApplication>
#include <QElapsedTimer>
#include <QMouseEvent>

#include <thread>

namespace hw::bench {
namespace {

double millisecondsOf(const QElapsedTimer& timer) {
    return static_cast<double>(timer.nsecsElapsed()) / 1e6;
}

/// From starting the program until its window is on the screen.
double timeToPaint(const Screen& screen, const QString& program, const QStringList& arguments) {
    const auto await = [&](bool blank) {
        for (const QDeadlineTimer limit(30s); screen.isBlank() != blank; std::this_thread::sleep_for(1ms)) {
            if (limit.hasExpired())
                abandon(blank ? "the screen does not clear" : program + " shows no window");
        }
    };
    await(true);
    QElapsedTimer timer;
    timer.start();
    const Child child({program, arguments, screen.environment()});
    await(false);
    return millisecondsOf(timer);
}

QList<ui::TimeChart*> shownCharts(const QWidget& window) {
    QList<ui::TimeChart*> charts = window.findChildren<ui::TimeChart*>();
    charts.removeIf([](const ui::TimeChart* chart) { return !chart->isVisible(); });
    return charts;
}

/// Until every chart has been painted with that span.
double timeToShow(app::Desk& desk, Duration span) {
    const QList<ui::TimeChart*> charts = shownCharts(desk.window());
    QElapsedTimer timer;
    timer.start();
    desk.time().setSpan(span);
    while (std::ranges::any_of(
        charts, [span](const auto* chart) { return chart->picture().data().range.length() != span; }))
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    QCoreApplication::sendPostedEvents();
    const double taken = millisecondsOf(timer);
    const Trace first = charts.first()->picture().data().traces.value(0);
    if (first.isEmpty() || first.last().time - first.first().time < span * 9 / 10)
        abandon("the chart does not cover its range");
    return taken;
}

std::vector<double> crosshairFrames(ui::TimeChart& chart) {
    std::vector<double> frames;
    const QRect plot = chart.picture().plot();
    for (int frame = 0; frame < 240; ++frame) {
        app::runFor(16ms);
        const QPointF place(plot.left() + 1 + frame * 7 % (plot.width() - 2), plot.center().y());
        QMouseEvent move(QEvent::MouseMove, place, chart.mapToGlobal(place), Qt::NoButton, {}, {});
        QElapsedTimer timer;
        timer.start();
        QCoreApplication::sendEvent(&chart, &move);
        QCoreApplication::sendPostedEvents(nullptr, QEvent::UpdateRequest);
        frames.push_back(millisecondsOf(timer));
    }
    return frames;
}

} // namespace

/// Gives the workspace's own store seven days: one tracked hour again and again. The six older days have a poll
/// every 30 s, which is as much as thinning leaves of them.
QJsonObject fillStore(const QJsonObject& request) {
    const Workspace workspace = Workspace::load(request["workspace"].toString()).value();
    const Instant end = std::chrono::floor<std::chrono::minutes>(Clock().now());
    const Instant start = end - 7 * 24h;
    TrackedCluster cluster(storedCluster);
    QList<Update> hour;
    for (Instant time = start; time < start + 1h; time += 5s)
        hour << cluster.poll(time);

    Recorder recorder(app::recordReadersOf(app::allSystems()));
    const auto opened = recorder.open({.kind = HistoryPlan::Kind::Own,
                                       .path = HistoryPlan::pathFor(workspace.path()),
                                       .workspace = workspace.path(),
                                       .name = workspace.name()});
    if (!opened)
        abandon(opened.error().message);
    qint64 samples = 0;
    Ledger ledger;
    for (Instant time = start; time < end; time += time < end - 24h ? 30s : 5s) {
        Update update = hour[(time - start) / 5s % hour.size()];
        update.time = time;
        recorder.recordPoll(ledger.judge("crdb", update, {}));
        samples += update.samples.size();
    }
    return {{"samples", samples}, {"bytes", recorder.file().database().usedBytes()}, {"path", opened->plan.path}};
}

QJsonObject workCharts(const QJsonObject& request) {
    app::Desk desk;
    desk.open(Workspace::load(request["workspace"].toString()).value());
    desk.window().setGeometry({{}, Screen::size});
    desk.window().showPage("changefeeds");
    desk.window().show();
    desk.assembly().waitFor(desk.assembly().service().firstPolls());
    desk.settledPicture();
    // This group has the most lines.
    for (QAbstractButton* button : desk.window().findChildren<QAbstractButton*>()) {
        if (button->isVisible() && button->text() == "Latency")
            button->click();
    }
    desk.settledPicture();
    const QList<ui::TimeChart*> charts = shownCharts(desk.window());
    if (charts.size() < 6)
        abandon("the latency charts are not shown");

    std::vector<double> switches;
    for (int run = 0; run < 7; ++run) {
        timeToShow(desk, 1h);
        app::runFor(400ms);
        switches.push_back(timeToShow(desk, 7 * 24h));
        app::runFor(400ms);
    }
    const std::vector<double> frames = crosshairFrames(*charts.first());
    return {{"charts", charts.size()},
            {"switch", percentile(switches, 0.5)},
            {"switch_first", switches.front()},
            {"frame", percentile(frames, 0.5)},
            {"frame_p99", percentile(frames, 0.99)}};
}

void benchCharts() {
    const Screen screen;
    const Fleet fleet(storedCluster);
    const QJsonObject request{{"workspace", fleet.workspacePath()}};
    const QJsonObject store = Child(Child::role("fill", request)).result();
    remark(QString("the store: seven days, %1 samples, %2 MB")
               .arg(grouped(store["samples"].toInteger()), measured(store["bytes"].toDouble() / 1e6)));

    const QJsonObject result = Child(Child::role("charts", request, screen.environment())).result();
    const auto figure = [&](const char* key) { return measured(result[key].toDouble()); };
    judge(QString("A crosshair frame, %1 charts").arg(result["charts"].toInt()),
          figure("frame") + " ms (p99 " + figure("frame_p99") + ')', "under 2 ms", result["frame"].toDouble() < 2);
    judge("Switching to 7 days", figure("switch") + " ms (the first time " + figure("switch_first") + ')',
          "under 200 ms", result["switch"].toDouble() < 200);

    const Screen watched(true);
    std::vector<double> ours;
    std::vector<double> theirs;
    for (int run = 0; run < 9; ++run) {
        ours.push_back(timeToPaint(watched, HIGHWATER_PROGRAM, {"--workspace", fleet.workspacePath()}));
        theirs.push_back(timeToPaint(watched, HIGHWATER_EMPTY_CHART, {}));
    }
    const double own = percentile(ours, 0.5);
    const double peer = percentile(theirs, 0.5);
    judge("Start to first paint",
          QString("%1 times (%2 against %3 ms)").arg(measured(own / peer), measured(own), measured(peer)),
          "at most 2 times", own <= 2 * peer);
}

} // namespace hw::bench
