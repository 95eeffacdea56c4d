#pragma once

#include "models/core/worker.h"

#include <QDeadlineTimer>

/// Running the event loop until something has happened, for commands that go step by step.
namespace hw::app {

void runFor(Duration duration);
/// False if the future has not finished by the limit.
bool runUntil(const QFuture<void>& future, QDeadlineTimer limit = QDeadlineTimer::Forever);

template <class T>
T resultOf(const QFuture<T>& future) {
    runUntil(QFuture<void>(future));
    return future.result();
}

} // namespace hw::app
