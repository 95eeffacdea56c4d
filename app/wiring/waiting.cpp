#include "app/wiring/waiting.h"

#include "models/text/wording.h"

#include <QCoreApplication>
#include <QEventLoop>

namespace hw::app {

void runFor(Duration duration) {
    QEventLoop loop;
    QTimer::singleShot(duration, Qt::PreciseTimer, &loop, &QEventLoop::quit);
    loop.exec();
}

void pollRoundAndWait(Monitor& monitor, bool skipUnreadable) {
    QEventLoop loop;
    QObject::connect(&monitor, &Monitor::roundFinished, &loop, &QEventLoop::quit);
    monitor.pollRound(skipUnreadable);
    loop.exec();
}

void waitForArchive(Monitor& monitor) {
    while (!monitor.archive().idle())
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

Result<OpenedHistory> openAndWait(Monitor& monitor, const std::function<void()>& open) {
    Result<OpenedHistory> store;
    QEventLoop loop;
    const auto end = [&](const Result<OpenedHistory>& outcome) {
        store = outcome;
        loop.quit();
    };
    QObject::connect(&monitor, &Monitor::opened, &loop, [&](const OpenedHistory& opened) { end(opened); });
    QObject::connect(&monitor, &Monitor::notOpened, &loop, [&](const Failure& failure) { end(fail(failure)); });
    open();
    loop.exec();
    return store;
}

Result<OpenedHistory> openIncident(Monitor& monitor, const QString& path, std::optional<Instant> time) {
    auto store = openAndWait(monitor, [&] { monitor.open({HistoryPlan::Kind::Incident, path}); });
    if (!store)
        return store;
    // Times are printed to the second, and one that was printed must be accepted.
    const TimeRange extent = store->extent;
    if (time && !TimeRange{extent.from - 999ms, extent.to + 999ms}.contains(*time))
        return invalid(QString("%1 is outside the recording, which runs from %2 to %3")
                           .arg(rfc3339(*time), rfc3339(extent.from), rfc3339(extent.to)));
    monitor.replay().goTo(time);
    waitForArchive(monitor);
    if (monitor.replay().failure())
        return fail(*monitor.replay().failure());
    return store;
}

void sendLastAlerts(Dispatcher& alerts) {
    alerts.tick(true);
    for (const QDeadlineTimer limit(3s); alerts.sending() && !limit.hasExpired(); alerts.tick(true))
        runFor(20ms);
}

void waitForFirstPolls(Monitor& monitor, const std::function<bool()>& giveUp) {
    while (!(giveUp && giveUp()) &&
           !std::ranges::all_of(monitor.board().sources().rows(),
                                [](const SourceRow& source) { return source.lastPoll.has_value(); }))
        runFor(20ms);
}

void playFirstHour(demo::Demo& demo, Monitor& monitor) {
    while (demo.step())
        pollRoundAndWait(monitor);
}

} // namespace hw::app
