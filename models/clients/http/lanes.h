#pragma once

#include <QCoroTask>

#include <functional>

namespace hw {

/// Runs `task(0)` to `task(count - 1)`, at most `lanes` at a time. Qt opens six connections to a server and queues
/// the rest against their deadlines, so stay below that.
///
/// Each reply in flight holds memory. So a further lane opens only when those that are open have been waiting for a
/// moment, and all are open within a fifth of a second if none gets an answer.
QCoro::Task<> forEachInLanes(qsizetype count, int lanes, std::function<QCoro::Task<>(qsizetype)> task);

} // namespace hw
