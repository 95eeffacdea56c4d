#include "app/wiring/waiting.h"
#include "app/wiring/window/desk.h"
#include "models/text/json.h"
#include "tests/bench/benchmarks.h"
#include "tests/bench/fleet.h"
#include "tests/bench/screen.h"

#include <QCoreApplication>

namespace hw::bench {
namespace {

class PaintCount : public QObject {
public:
    int paints = 0;

protected:
    bool eventFilter(QObject* /*watched*/, QEvent* event) override {
        paints += event->type() == QEvent::Paint ? 1 : 0;
        return false;
    }
};

} // namespace

/// Polls every 5 s for the first hour and the last, so that those two compare, and every 2 min between them.
QJsonObject playWall(const QJsonObject& request) {
    const QString folder = request["folder"].toString();
    const Instant start = Clock().now();
    const Instant end = start + 7 * 24h;
    app::Desk desk({}, {}, app::Desk::First::Wall);
    desk.assembly().clock().hold(start);
    desk.assembly().workspace().open(Workspace::load(request["workspace"].toString()).value());
    desk.showWall();
    desk.wall().setGeometry({{}, Screen::size});
    PaintCount count;
    desk.wall().installEventFilter(&count);

    // The most in the first hour, then on each day.
    std::vector<double> megabytes(8);
    int polls = 0;
    for (Instant now = start; now < end; now += now < start + 1h || now >= end - 1h ? 5s : 120s) {
        holdFleetTime(folder, now);
        desk.assembly().clock().hold(now);
        desk.assembly().waitFor(desk.assembly().service().pollRound());
        desk.assembly().waitFor(desk.assembly().service().tick());
        if (++polls % 30 == 0) {
            desk.wall().turn();
            while (!desk.wall().settled())
                QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        }
        double& most = megabytes.at(now < start + 1h ? 0 : 1 + (now - start) / 24h);
        most = std::max(most, Usage::of(QCoreApplication::applicationPid()).megabytes);
    }
    for (const SourceRow& source : desk.board().sources().rows()) {
        if (source.readable != Health::Ok)
            abandon(source.problem);
    }
    QJsonArray list;
    std::ranges::copy(megabytes, std::back_inserter(list));
    return {{"megabytes", list}, {"polls", polls}, {"paints", count.paints}};
}

void benchWall() {
    const Screen screen;
    const Fleet fleet({.nodes = 2,
                       .labels = 4,
                       .feeds = 60,
                       .replications = 8,
                       .brokers = 2,
                       .notifications = 1000,
                       .wholeNodes = false,
                       .gzip = false});
    QJsonObject workspace = fleet.workspace();
    QJsonArray sources;
    for (const auto& entry : workspace.value("sources").toArray()) {
        QJsonObject source = entry.toObject();
        // Requests are paced by a clock that stands still during a poll.
        if (source.value("type") == "couchdb")
            source["requests_per_second"] = 1000;
        sources << source;
    }
    workspace["sources"] = sources;
    workspace["poll_interval"] = "2m";
    writeFile(fleet.workspacePath(), compactJson(workspace));

    const QJsonObject request{{"workspace", fleet.workspacePath()}, {"folder", fleet.folder()}};
    const QJsonObject result = Child(Child::role("wall", request, screen.environment())).result();
    const QJsonArray megabytes = result["megabytes"].toArray();
    const double firstHour = megabytes.first().toDouble();
    double most = 0;
    QStringList days;
    for (qsizetype day = 1; day < megabytes.size(); ++day) {
        most = std::max(most, megabytes[day].toDouble());
        days << measured(megabytes[day].toDouble());
    }
    judge(
        "Memory after the first hour",
        QString("%1 times (%2 against %3 MB)").arg(measured(most / firstHour), measured(most), measured(firstHour)),
        "flat: at most 1.1 times", most <= 1.1 * firstHour);
    remark(QString("by day: %1 MB; %2 polls and %3 paints")
               .arg(days.join(", "), grouped(result["polls"].toInt()), grouped(result["paints"].toInt())));
}

} // namespace hw::bench
