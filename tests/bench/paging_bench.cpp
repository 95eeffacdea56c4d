#include "app/wiring/assembly.h"
#include "app/wiring/waiting.h"
#include "models/text/json.h"
#include "models/text/wording.h"
#include "tests/bench/benchmarks.h"
#include "tests/bench/fleet.h"
#include "tests/bench/loopback_server.h"

#include <QElapsedTimer>
#include <QJsonArray>
#include <QScopeGuard>
#include <QSemaphore>

namespace hw::bench {
namespace {

constexpr int trialsEach = 3;

/// Brokers whose fetchers die one by one, and the webhook that is to hear of each.
class Pager {
public:
    /// Adds both to a workspace.
    QJsonObject addTo(QJsonObject workspace) const {
        QJsonArray brokers;
        for (int broker = 1; broker <= 3 * trialsEach; ++broker)
            brokers << QJsonObject{{"name", QString::number(broker)},
                                   {"metrics_url", m_brokers.url() + '/' + QString::number(broker)}};
        const QJsonObject kafka{
            {"name", "kafka"}, {"type", "kafka"}, {"poll_interval", "200ms"}, {"brokers", brokers}};
        workspace["sources"] = workspace["sources"].toArray() << kafka;
        workspace["alerts"] = QJsonObject{{"webhook_url", m_webhook.url()}};
        return workspace;
    }

    /// The median, from a death to its post. `meanwhile` is called every few milliseconds.
    double secondsToPage(const std::function<void()>& meanwhile = [] {}) {
        std::vector<double> times;
        for (int trial = 0; trial < trialsEach; ++trial) {
            const int before = m_posts;
            ++m_dead;
            QElapsedTimer timer;
            for (timer.start(); m_posts == before; app::runFor(5ms)) {
                if (timer.hasExpired(60'000))
                    abandon("the webhook heard nothing for a minute");
                meanwhile();
            }
            times.push_back(toSeconds(Duration(timer.elapsed())));
        }
        return percentile(times, 0.5);
    }

private:
    int m_dead = 0;
    int m_posts = 0;
    LoopbackServer m_brokers{[this](const QByteArray& target) {
        const QByteArray dead = target.mid(1).toInt() <= m_dead ? "1" : "0";
        return LoopbackServer::Reply{{"kafka_server_replicafetchermanager_deadthreadcount " + dead + '\n'}};
    }};
    LoopbackServer m_webhook{[this](const QByteArray& /*target*/) {
        ++m_posts;
        return LoopbackServer::Reply{{"ok"}};
    }};
};

double secondsToPageWhileExporting(Pager& pager, Feed& feed, const QString& path) {
    const auto exportWeek = [&] { return feed.exportTo(path, {feed.now() - 7 * 24h, feed.now()}); };
    QFuture<Result<void>> exporting = exportWeek();
    const double seconds = pager.secondsToPage([&] {
        if (!exporting.isFinished())
            return;
        if (!exporting.result())
            abandon(exporting.result().error().message);
        exporting = exportWeek();
    });
    app::resultOf(exporting);
    return seconds;
}

double secondsToPageWhileDiskHangs(Pager& pager, History& history) {
    const auto disk = std::make_shared<QSemaphore>();
    const auto release = qScopeGuard([disk] { disk->release(); });
    history.disk().post([disk] { disk->acquire(); });
    return pager.secondsToPage();
}

} // namespace

void benchPaging() {
    const Fleet fleet(storedCluster);
    Child(Child::role("fill", {{"workspace", fleet.workspacePath()}})).result();
    Pager pager;
    writeFile(fleet.workspacePath(), compactJson(pager.addTo(fleet.workspace())));
    app::Assembly assembly({.headless = true});
    assembly.workspace().open(Workspace::load(fleet.workspacePath()).value());
    if (const auto opened = assembly.waitUntilOpen(); !opened)
        abandon(opened.error().message);
    assembly.service().goLive();
    // The cluster's own findings are announced first.
    app::runFor(25s);

    const double usual = pager.secondsToPage();
    const auto compare = [usual](const char* what, double seconds) {
        judge(what, QString("%1 s, against %2 s").arg(measured(seconds), measured(usual)), "at most 0.5 s later",
              seconds <= usual + 0.5);
    };
    compare("A page during an export",
            secondsToPageWhileExporting(pager, assembly.feed(), fleet.folder() + "/week.highwater"));
    compare("A page while the disk hangs", secondsToPageWhileDiskHangs(pager, assembly.service().history()));
}

} // namespace hw::bench
