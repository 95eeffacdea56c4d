#include "app/commands/commands.h"
#include "app/commands/console.h"
#include "app/platform/platform.h"
#include "app/wiring/systems.h"
#include "app/wiring/waiting.h"
#include "models/source/needed_secrets.h"
#include "models/text/wording.h"

#include <QEventLoop>
#include <QThreadPool>

#include <atomic>
#include <cstdlib>

namespace hw::app {
namespace {

QList<NeededSecret> secretsOf(const Workspace& workspace, const Monitor& monitor) {
    QList<NeededSecret> needed;
    for (const SourceConfig& source : workspace.sources()) {
        if (const System* system = findSystem(monitor.systems(), source.type()))
            needed << secretsNeededBy(source, *system, monitor.secrets());
    }
    const AlertSettings alerts = AlertSettings::of(workspace);
    if (alerts.has(AlertChannel::Webhook))
        needed << NeededSecret{"the webhook's URL", alerts.webhookUrl(monitor.secrets())};
    if (!alerts.has(AlertChannel::Alertmanager))
        return needed;
    const auto alertmanager = alerts.alertmanager(monitor.secrets());
    if (!alertmanager)
        warn("Alertmanager's settings cannot be used: " + alertmanager.error().message);
    else if (alertmanager->secret)
        needed << NeededSecret{"Alertmanager's password", alertmanager->secret};
    return needed;
}

/// Nobody looks at a window here, and a webhook that cannot be reached would otherwise show at the first alert.
void warnOfUnreadableSecrets(const QList<NeededSecret>& needed) {
    const auto isAwaited = [](const NeededSecret& each) {
        const Result<QString> found = each.secret();
        return !found && found.error().kind == Failure::Kind::Waiting;
    };
    const QDeadlineTimer keychainAnswersBy(2s);
    while (std::ranges::count_if(needed, isAwaited) > 0 && !keychainAnswersBy.hasExpired())
        runFor(20ms);
    QStringList warnings;
    for (const NeededSecret& each : needed) {
        if (const Result<QString> found = each.secret(); !found)
            warnings << each.what + " cannot be read: " + found.error().message;
    }
    warnings.removeDuplicates();
    for (const QString& warning : std::as_const(warnings))
        warn(warning);
}

/// Writes notices to standard error from another thread, so that a log reader that stalls cannot stop the paging.
class NoticeLog {
public:
    NoticeLog() { m_writer.setMaxThreadCount(1); }

    void write(const Notices& notices, Notices::Topic topic) {
        const Notices::Notice notice = notices.standing().value(topic);
        if (!notice.headline.isEmpty())
            queue(notice.headline + ". " + notice.detail);
        else if (topic == Notices::Topic::Store)
            queue("History is being saved again.");
    }
    void drain() { m_writer.waitForDone(2000); }

private:
    void queue(const QString& line) {
        constexpr int mostWaiting = 1000;
        if (m_waiting >= mostWaiting)
            return;
        ++m_waiting;
        m_writer.start([this, line] {
            warn(line);
            --m_waiting;
        });
    }

    std::atomic<int> m_waiting = 0;
    QThreadPool m_writer;
};

int finishRecording(Monitor& monitor) {
    std::optional<Result<void>> saved;
    monitor.archive().ask([](Recorder& recorder) { return recorder.finish(); }, &monitor,
                          [&saved](const Result<void>& result) { saved = result; });
    while (!saved && !monitor.diskHangs())
        runFor(10ms);
    // An orderly exit would wait for the disk.
    if (!saved)
        std::_Exit(failWith("the end of the recording is lost: the disk is not answering"));
    if (!*saved)
        return failWith("the end of the recording is lost: " + saved->error().message);
    return 0;
}

} // namespace

int runRecord(const Options& options) {
    Clock clock;
    std::optional<demo::Demo> demo;
    const auto workspace = options.demo ? demo.emplace(clock).workspace() : loadWorkspace(options);
    if (!workspace)
        return failWith(workspace.error().message);
    if (workspace->sources().isEmpty())
        return failWith(workspace->path() + " has no sources");

    const auto keychain = std::make_shared<Keychain>();
    NoticeLog log;
    Monitor monitor(allSystems(), clock, keychain);
    OpenWorkspace open(monitor, *keychain);
    QEventLoop loop;
    bool interrupted = false;
    platform::onInterrupt(&loop, [&] {
        interrupted = true;
        loop.quit();
    });
    QObject::connect(&monitor.notices(), &Notices::changed, &loop,
                     [&](Notices::Topic topic) { log.write(monitor.notices(), topic); });
    const auto store = openAndWait(monitor, [&] {
        demo ? open.openSimulated(*workspace, {}, options.output) : open.open(*workspace, options.output);
    });
    if (!store)
        return failWith(store.error().message);

    warnOfUnreadableSecrets(secretsOf(*workspace, monitor));
    print(QString("Recording %1%2 to %3\n")
              .arg(counted(workspace->sources().size(), "source"), demo ? " of simulated demo data" : "",
                   options.output));
    if (demo)
        playFirstHour(*demo, monitor);
    monitor.goLive();
    if (options.duration)
        QTimer::singleShot(*options.duration, Qt::PreciseTimer, &loop, &QEventLoop::quit);
    if (!interrupted)
        loop.exec();
    if (!interrupted)
        waitForFirstPolls(monitor, [&] { return interrupted; });
    sendLastAlerts(open.alerts());
    log.drain();
    return finishRecording(monitor);
}

} // namespace hw::app
