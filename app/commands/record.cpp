#include "app/commands/commands.h"
#include "app/commands/console.h"
#include "app/commands/log.h"
#include "app/platform/platform.h"
#include "app/wiring/assembly.h"
#include "app/wiring/waiting.h"
#include "models/clients/http/connection.h"
#include "models/hub/hub.h"
#include "models/source/needed_secrets.h"
#include "models/text/wording.h"
#include "models/workspace/unread_keys.h"

#include <QTimer>

#include <cstdlib>

namespace hw::app {
namespace {

QList<NeededSecret> secretsOf(const Workspace& workspace, Assembly& assembly) {
    QList<NeededSecret> needed;
    for (const SourceConfig& source : workspace.sources()) {
        if (const System* system = findSystem(assembly.workspace().systems(), source.type()))
            needed << secretsNeededBy(source, *system, assembly.keychain());
    }
    const AlertSettings alerts = AlertSettings::of(workspace);
    for (const Receiver& receiver : alerts.channels() + QList{alerts.webhook(), alerts.heartbeat()}) {
        const QString what = receiver.kind == Receiver::Kind::PagerDuty ? "'s key" : "'s URL";
        if (receiver.hasSecret())
            needed << NeededSecret{receiver.title + what, alerts.secretOf(receiver, assembly.keychain())};
    }
    for (const Receiver& receiver : alerts.alertmanagers()) {
        const auto connection = alerts.connectionTo(receiver, assembly.keychain());
        if (!connection)
            warn(receiver.title + "'s settings cannot be used: " + connection.error().message);
        else if (connection->secret)
            needed << NeededSecret{receiver.title + "'s password", connection->secret};
    }
    return needed;
}

/// Nobody looks at a window here, and a webhook that cannot be reached would otherwise show at the first alert.
void warnOfUnreadableSecrets(const QList<NeededSecret>& needed, const Keychain& keychain) {
    const auto isAwaited = [](const NeededSecret& each) {
        const Result<QString> found = each.secret();
        return !found && found.error().kind == Failure::Kind::Waiting;
    };
    const auto awaitsAny = [&] { return std::ranges::count_if(needed, isAwaited) > 0; };
    const Promise<void> allAnswered;
    const QObject listener;
    QObject::connect(&keychain, &Keychain::answered, &listener, [&] {
        if (!awaitsAny())
            allAnswered.fulfil();
    });
    if (awaitsAny())
        runUntil(allAnswered.future(), QDeadlineTimer(2s));

    QStringList warnings;
    for (const NeededSecret& each : needed) {
        if (const Result<QString> found = each.secret(); !found)
            warnings << each.what + " cannot be read: " + found.error().message;
        else if (found->isEmpty())
            warnings << each.what + " is empty";
    }
    warnings.removeDuplicates();
    for (const QString& warning : std::as_const(warnings))
        warn(warning);
}

void logNotice(const Notices& notices, Notices::Topic topic) {
    const Notices::Notice notice = notices.standing().value(topic);
    if (!notice.headline.isEmpty())
        warnWithoutWaiting(notice.headline + ". " + notice.detail);
    else if (topic == Notices::Topic::History)
        warnWithoutWaiting("History is being saved again.");
    else if (topic == Notices::Topic::Instance)
        warnWithoutWaiting("The other Highwater has gone, so this one sends the alerts now.");
}

int finishRecording(History& history) {
    const Duration patience = DiskTolerance().patience;
    const QFuture<Result<void>> saved = history.finish();
    while (!runUntil(QFuture<void>(saved), QDeadlineTimer(std::max(0ms, patience - history.disk().busyFor())))) {
        // An orderly exit would wait for the disk.
        if (history.disk().busyFor() >= patience)
            std::_Exit(failWith("the end of the recording is lost: the disk is not answering"));
    }
    if (const Result<void> result = saved.result(); !result)
        return failWith("the end of the recording is lost: " + result.error().message);
    return 0;
}

} // namespace

int runRecord(const Options& options) {
    const bool serves = options.command == Options::Command::Serve;
    Assembly assembly({.recording = options.output, .headless = !serves});
    const Result<Workspace> workspace = workspaceToWatch(assembly, options);
    if (!workspace)
        return failWith(workspace.error().message);

    QObject listener;
    const Promise<void> end;
    platform::onInterrupt(&listener, [end] { end.fulfil(); });
    Notices& notices = assembly.feed().notices();
    QObject::connect(&notices, &Notices::changed, &listener,
                     [&notices](Notices::Topic topic) { logNotice(notices, topic); });
    // A mistake in how it is to listen must show before anything is written.
    std::optional<hub::Hub> hub;
    const Result<QUrl> address =
        serves ? hub.emplace(assembly.feed(), assembly.board()).listen(options.place, options.users) : QUrl();
    if (!address)
        return failWith(address.error().message);
    if (options.demo)
        assembly.workspace().openSimulated(*workspace, {});
    else
        assembly.workspace().open(*workspace);
    if (const Result<void> opened = assembly.waitUntilOpen(); !opened)
        return failWith(opened.error().message);

    warnOfUnreadableSecrets(secretsOf(*workspace, assembly), *assembly.keychain());
    QObject::connect(&assembly.workspace(), &OpenWorkspace::adopted, &listener, [&edited = assembly.workspace()] {
        for (const QString& warning : unreadKeys(edited.workspace(), edited.systems()))
            warnWithoutWaiting(warning);
    });
    print(QString("Recording %1%2 to %3\n")
              .arg(counted(workspace->sources().size(), "source"), options.demo ? " of simulated demo data" : "",
                   options.output));
    assembly.playDemoHour();
    assembly.service().goLive();
    if (serves) {
        assembly.waitFor(assembly.service().tick());
        print("Listening on " + address->toString() + '\n');
    }
    if (options.duration) {
        // However short the time, each source is polled once.
        QTimer::singleShot(*options.duration, Qt::PreciseTimer, &listener, [&] {
            whenFinished(assembly.service().firstPolls(), &listener, [end] { end.fulfil(); });
        });
    }
    runUntil(end.future());
    hub.reset();
    assembly.sendLastAlerts();
    return finishRecording(assembly.service().history());
}

} // namespace hw::app
