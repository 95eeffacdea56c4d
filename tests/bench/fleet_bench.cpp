#include "models/text/wording.h"
#include "tests/bench/benchmarks.h"
#include "tests/bench/fleet.h"
#include "tests/bench/screen.h"

#include <QJsonArray>

namespace hw::bench {
namespace {

QJsonObject watched(const FleetSize& size, const QJsonArray& pages, double warmUp, double each) {
    const Screen screen;
    const Fleet fleet(size);
    const QJsonObject request{
        {"workspace", fleet.workspacePath()}, {"pages", pages}, {"warm_up", warmUp}, {"each", each}};
    const QJsonObject result = Child(Child::role("watch", request, screen.environment())).result();
    if (result["pipelines"].toInt() < size.feeds + size.replications + size.brokers)
        abandon(QString("only %1 pipelines were shown").arg(result["pipelines"].toInt()));
    return result;
}

void judgeUnder(const QString& what, const QJsonValue& figure, double limit, const QString& unit) {
    judge(what, measured(figure.toDouble()) + ' ' + unit, QString("under %1 %2").arg(limit).arg(unit),
          figure.toDouble() < limit);
}

/// A poll that is a little late has not made the next one late.
void judgePace(const QJsonObject& result) {
    judgeUnder("Longest time between two verdicts", result["longest_gap"], 6.5, "s");
}

QJsonArray everyPage() {
    return {"overview", "changefeeds", "replications", "snapshots", "brokers", "findings"};
}

void judgeDelays(const QJsonObject& result) {
    judgeUnder("Event-loop delay, p99", result["delay_p99"], 16, "ms");
    judgeUnder("Event-loop delay, worst", result["delay_worst"], 100, "ms");
    QStringList worst;
    for (const QString& page : result["worst_by_page"].toObject().keys())
        worst << page + ' ' + measured(result["worst_by_page"][page].toDouble());
    remark("worst by page, with the change to it: " + worst.join(", "));
}

void judgeGrowth(const QString& what, const QJsonObject& empty, const QJsonObject& small,
                 const QJsonObject& large) {
    for (const auto& [key, name, unit] : {std::tuple{"cpu_seconds", "CPU", "s"}, {"megabytes", "memory", "MB"}}) {
        const double base = empty[key].toDouble();
        const double once = small[key].toDouble();
        const double tenfold = large[key].toDouble();
        judge(what + ": " + name,
              QString("%1 times (%2 against %3 %4)")
                  .arg(measured(tenfold / once), measured(tenfold), measured(once), unit),
              "at most 12 times", tenfold <= 12 * once);
        remark(QString("%1 times, above the %2 %3 of a window with no source")
                   .arg(measured((tenfold - base) / (once - base)), measured(base), unit));
    }
    // Work that was left undone would pass for efficiency.
    judgePace(large);
}

} // namespace

void benchFleet() {
    const QJsonObject result =
        watched({.nodes = 100, .feeds = 1000, .replications = 1000, .brokers = 100, .notifications = 100'000},
                everyPage(), 17.5, 10);
    judgeUnder("CPU", result["cores"], 0.5, "cores");
    judgeUnder("Peak memory", result["megabytes"], 400, "MB");
    judgeDelays(result);
    judgePace(result);
}

void benchTenfold() {
    const QJsonObject result =
        watched({.nodes = 100, .feeds = 10'000, .replications = 10'000, .brokers = 1000, .notifications = 100'000},
                everyPage(), 27.5, 10);
    judgeUnder("CPU", result["cores"], 0.66, "cores");
    judgeUnder("Peak memory", result["megabytes"], 1000, "MB");
    judgeDelays(result);
    judgePace(result);
}

void benchScale() {
    const auto run = [](const FleetSize& size, const char* page) { return watched(size, {page}, 7.5, 10); };
    const auto pipelines = [&](int count) {
        return run(
            {.nodes = 3, .feeds = count * 48 / 100, .replications = count * 48 / 100, .brokers = count * 4 / 100},
            "overview");
    };
    const QJsonObject empty = run({}, "overview");
    judgeGrowth("10,000 pipelines", empty, pipelines(1000), pipelines(10'000));
    judgeGrowth("100,000 notifications", empty, run({.notifications = 10'000}, "snapshots"),
                run({.notifications = 100'000}, "snapshots"));
}

void benchLabels() {
    const QJsonObject result = watched({.nodes = 1, .labels = 1024, .feeds = 1024}, {"changefeeds"}, 7.5, 25);
    judgePace(result);
    remark(QString("%1 cores, %2 MB at the peak, with the window open")
               .arg(measured(result["cores"].toDouble()), measured(result["megabytes"].toDouble())));
}

} // namespace hw::bench
