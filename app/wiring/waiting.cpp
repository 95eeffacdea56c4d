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
    if (!limit.isForever())
        QTimer::singleShot(Duration(limit.remainingTime()), Qt::PreciseTimer, &loop, &QEventLoop::quit);
    loop.exec();
    return future.isFinished();
}

} // namespace hw::app
