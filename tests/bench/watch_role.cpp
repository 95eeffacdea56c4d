#include "app/wiring/waiting.h"
#include "app/wiring/window/desk.h"
#include "tests/bench/benchmarks.h"
#include "tests/bench/screen.h"

#include <QCoreApplication>
#include <QElapsedTimer>
#include <QJsonArray>

#include <thread>

namespace hw::bench {
namespace {

/// Posts to the GUI thread at a steady pace from another, so that a long stall counts for all of its length.
class DelayProbe : public QObject {
public:
    DelayProbe()
        : m_thread([this](const std::stop_token& stop) {
              while (!stop.stop_requested()) {
                  std::this_thread::sleep_for(5ms);
                  QElapsedTimer posted;
                  posted.start();
                  QMetaObject::invokeMethod(
                      this, [this, posted] { delays.push_back(static_cast<double>(posted.nsecsElapsed()) / 1e6); });
              }
          }) {}

    /// In milliseconds.
    std::vector<double> delays;

private:
    std::jthread m_thread;
};

} // namespace

/// Opens `workspace` on the whole screen. After `warm_up` seconds it shows each of `pages` for `each` seconds.
QJsonObject watchInWindow(const QJsonObject& request) {
    const auto seconds = [&](const char* key) { return Duration(qRound(request[key].toDouble() * 1000)); };
    const QJsonArray pages = request["pages"].toArray();
    const Instant start = Clock().now();
    app::Desk desk;
    desk.open(Workspace::load(request["workspace"].toString()).value());
    desk.window().setGeometry({{}, Screen::size});
    desk.window().showPage(pages.first().toString());
    desk.window().show();
    app::runFor(seconds("warm_up"));

    // A source that has yet to give its first verdict has been waited for since the start.
    QHash<QString, Instant> lastPolls;
    for (const SourceRow& source : desk.board().sources().rows())
        lastPolls.insert(source.source, source.lastPoll.value_or(start));
    Duration longestGap{};
    QStringList problems;
    const QObject listener;
    QObject::connect(&desk.assembly().feed(), &Feed::judged, &listener, [&](const Verdict& verdict) {
        const Instant now = Clock().now();
        longestGap = std::max(longestGap, now - std::exchange(lastPolls[verdict.source], now));
        if (verdict.update.health != Health::Ok)
            problems << verdict.source + ": " + verdict.update.problem;
    });

    const Usage before = Usage::of(QCoreApplication::applicationPid());
    const DelayProbe probe;
    QJsonObject worstByPage;
    for (const auto& page : pages) {
        const auto first = std::ssize(probe.delays);
        if (!desk.window().showPage(page.toString()))
            abandon("there is no page " + page.toString());
        app::runFor(seconds("each"));
        worstByPage[page.toString()] = percentile({probe.delays.begin() + first, probe.delays.end()}, 1);
    }
    const Usage after = Usage::of(QCoreApplication::applicationPid());
    for (const Instant last : std::as_const(lastPolls))
        longestGap = std::max(longestGap, Clock().now() - last);
    if (!problems.isEmpty())
        abandon("a source was not read in full. " + problems.first());
    return {{"cores", (after.cpuSeconds - before.cpuSeconds) / toSeconds(seconds("each") * pages.size())},
            {"cpu_seconds", after.cpuSeconds},
            {"megabytes", after.peakMegabytes},
            {"delay_p99", percentile(probe.delays, 0.99)},
            {"delay_worst", percentile(probe.delays, 1)},
            {"worst_by_page", worstByPage},
            {"longest_gap", toSeconds(longestGap)},
            {"pipelines", desk.board().pipelines().rowCount()}};
}

} // namespace hw::bench
