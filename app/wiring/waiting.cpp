#include "app/wiring/waiting.h"

#include <QEventLoop>
#include <QFutureWatcher>
#include <QTimer>

namespace hw::app {

void runFor(Duration duration) {
    QEventLoop loop;
    QTimer::singleShot(duration, Qt::PreciseTimer, &loop, &QEventLoop::quit);
    loop.exec();
}

bool runUntil(const QFuture<void>& future, QDeadlineTimer limit) {
    QEventLoop loop;
    QFutureWatcher<void> watcher;
    QObject::connect(&watcher, &QFutureWatcherBase::finished, &loop, &QEventLoop::quit);
    watcher.setFuture(future);
    // QTimer::singleShot would leave its timer behind until the limit, and thousands of those slow the event loop.
    QTimer atLimit;
    atLimit.setTimerType(Qt::PreciseTimer);
    QObject::connect(&atLimit, &QTimer::timeout, &loop, &QEventLoop::quit);
    if (!limit.isForever())
        atLimit.start(Duration(limit.remainingTime()));
    loop.exec();
    return future.isFinished();
}

} // namespace hw::app
