#include "models/systems/debezium/grouper.h"

#include <algorithm>
#include <deque>

namespace hw::debezium {
namespace {

bool belongsToEnded(const Notification& notification, const Operation& operation) {
    using enum Operation::State;
    if (notification.order - operation.latest > 10s || operation.state == Skipped)
        return false;
    // Some versions answer a full stop with COMPLETED and then ABORTED.
    if (notification.type == "ABORTED")
        return operation.incremental() || operation.state == Aborted;
    // A stop that removed only the last tables is followed by COMPLETED.
    if (notification.type == "COMPLETED")
        return operation.state == Aborted;
    return notification.order == operation.latest ||
           (operation.state == Aborted && operation.ids.contains(notification.id));
}

bool belongsTo(const Notification& notification, const OperationBuilder& run) {
    const Operation& operation = run.operation();
    if (!notification.beginsRun())
        return operation.open() || belongsToEnded(notification, operation);
    // An initial snapshot can announce itself just before it decides to skip.
    const bool skipsAtOnce = notification.type == "SKIPPED" && operation.open() && operation.tables.isEmpty() &&
                             notification.order - operation.latest < 10s;
    return skipsAtOnce || run.mayBeAnotherTask(notification);
}

qint64 firstSerialOf(const Operation& operation) {
    return operation.notifications.isEmpty() ? 0 : operation.notifications.first().serial;
}

} // namespace

void Grouper::beginRun(const Notification& notification, Lane& lane) {
    if (lane.run) {
        lane.run->interrupt();
        m_ended << lane.run->operation();
    }
    QString key = QString("%1 %2 %3")
                      .arg(notification.connector(), notification.aggregateType)
                      .arg(unixMs(notification.order));
    if (m_keys.contains(key))
        key += '+' + QString::number(m_keys.size());
    m_keys << key;
    lane = {.run = OperationBuilder(key, notification)};
    lane.run->add(notification);
}

void Grouper::add(const Notification& notification) {
    if (notification.snapshot() == Notification::Snapshot::Other)
        return;
    Lane& lane = notification.snapshot() == Notification::Snapshot::Initial ? m_initial : m_incremental;
    std::deque<Notification> queue{notification};
    while (!queue.empty()) {
        const Notification next = queue.front();
        if (lane.run && lane.beforeJoin && lane.run->showsRestart(next)) {
            const Notification restart = lane.sinceJoin.takeFirst();
            queue.insert(queue.begin(), lane.sinceJoin.cbegin(), lane.sinceJoin.cend());
            lane.run = lane.beforeJoin;
            beginRun(restart, lane);
            continue;
        }
        queue.pop_front();
        if (!lane.run || !belongsTo(next, *lane.run)) {
            beginRun(next, lane);
            continue;
        }
        if (next.type == "STARTED" && !lane.beforeJoin)
            lane.beforeJoin = lane.run;
        if (lane.beforeJoin)
            lane.sinceJoin << next;
        lane.run->add(next);
        if (lane.run->spansDatabases() || !lane.run->operation().open()) {
            lane.beforeJoin.reset();
            lane.sinceJoin.clear();
        }
    }
}

QList<Operation> Grouper::operations() const {
    QList<Operation> operations = m_ended;
    for (const Lane* lane : {&m_initial, &m_incremental}) {
        if (lane->run)
            operations << lane->run->withProgress();
    }
    // Without times, only the order of arrival tells.
    std::ranges::stable_sort(operations, {},
                             [](const Operation& each) { return std::pair(each.first, firstSerialOf(each)); });
    return operations;
}

} // namespace hw::debezium
