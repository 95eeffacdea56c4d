#include "models/systems/debezium/timeline.h"

#include <algorithm>
#include <vector>

namespace hw::debezium {
namespace {

/// Within one millisecond, partitions give no order, so the types' own is used.
int rankOf(const Notification& notification) {
    static const QHash<QString, int> ranks{{"STARTED", -2},
                                           {"DATA_COLLECTIONS_RESOLVED", -1},
                                           {"TABLE_SCAN_COMPLETED", 1},
                                           {"COMPLETED", 2},
                                           {"ABORTED", 3}};
    return notification.time ? ranks.value(notification.type) : 0;
}

bool comesBefore(const Notification& a, const Notification& b) {
    if (a.order != b.order)
        return a.order < b.order;
    return std::pair(rankOf(a), a.serial) < std::pair(rankOf(b), b.serial);
}

} // namespace

void Timeline::sort(Connector& connector) {
    auto& list = connector.notifications;
    if (connector.sorted == list.size())
        return;
    const auto fresh = list.begin() + connector.sorted;
    std::sort(fresh, list.end(), comesBefore);
    if (connector.grouped > 0 && comesBefore(*fresh, list.at(connector.grouped - 1)))
        connector.grouped = 0;
    std::inplace_merge(list.begin(), fresh, list.end(), comesBefore);
    connector.sorted = list.size();
}

void Timeline::merge(const Notification& duplicate, Known& known, Connector& connector) {
    const bool fromAnotherChannel = (known.channels | duplicate.channels) != known.channels;
    if (!fromAnotherChannel && (known.hasId || duplicate.id.isEmpty()))
        return;
    known.channels |= duplicate.channels;
    known.hasId = known.hasId || !duplicate.id.isEmpty();
    auto& list = connector.notifications;
    // The sorted part is in order of time, and the rest in order of arrival.
    const auto fresh = list.begin() + connector.sorted;
    const bool isFresh = fresh != list.end() && fresh->serial <= known.serial;
    auto found = isFresh ? std::ranges::lower_bound(fresh, list.end(), known.serial, {}, &Notification::serial)
                         : std::ranges::lower_bound(list.begin(), fresh, known.order, {}, &Notification::order);
    found = std::ranges::find(found, list.end(), known.serial, &Notification::serial);
    found->channels = known.channels;
    // What one channel lost, another may have read.
    if (fromAnotherChannel && !duplicate.afterGap)
        found->afterGap = false;
    if (found->id.isEmpty())
        found->id = duplicate.id;
    if (found - list.begin() < connector.grouped)
        connector.grouped = 0;
}

Timeline::Connector& Timeline::connectorNamed(const QString& name) {
    auto found = m_connectors.find(name);
    if (found == m_connectors.end())
        found = m_connectors.insert(name, {.gaps = m_channelsWithGaps});
    return *found;
}

void Timeline::noteGap(int channels) {
    m_channelsWithGaps |= channels;
    for (Connector& connector : m_connectors)
        connector.gaps |= channels;
}

void Timeline::add(const QList<Notification>& notifications, Instant now) {
    // Without times, two runs under one id look alike, and only their number in one batch tells them apart.
    QHash<std::pair<QUuid, int>, int> repeats;
    for (Notification notification : notifications) {
        if (notification.followsUnreadable)
            noteGap(notification.channels);
        Connector& connector = connectorNamed(notification.connector());
        notification.followsUnreadable = false;
        notification.afterGap = notification.afterGap || (connector.gaps & notification.channels) != 0;
        connector.gaps &= ~notification.channels;
        if (notification.time && connector.forgottenUpTo && *notification.time <= *connector.forgottenUpTo)
            continue;
        const QUuid fingerprint = notification.fingerprint();
        const Identity identity{fingerprint,
                                notification.time ? 0 : repeats[{fingerprint, notification.channels}]++};
        if (const auto known = connector.known.find(identity); known != connector.known.end()) {
            merge(notification, *known, connector);
            continue;
        }
        auto& list = connector.notifications;
        notification.serial = ++m_serial;
        notification.order = notification.time.value_or(list.isEmpty() ? now : list.constLast().order);
        connector.known.insert(
            identity, {notification.serial, notification.order, notification.channels, !notification.id.isEmpty()});
        list << notification;
    }
    for (Connector& connector : m_connectors)
        sort(connector);
    if (size() > mostNotifications)
        forgetOldest();
}

qsizetype Timeline::size() const {
    qsizetype count = 0;
    for (const Connector& connector : m_connectors)
        count += connector.notifications.size();
    return count;
}

std::optional<Instant> Timeline::forgottenUpTo(const QString& connector) const {
    const auto found = m_connectors.constFind(connector);
    return found == m_connectors.cend() ? std::nullopt : found->forgottenUpTo;
}

void Timeline::forget(Connector& connector, Instant upTo) {
    connector.forgottenUpTo = std::max(upTo, connector.forgottenUpTo.value_or(upTo));
    if (connector.notifications.removeIf([upTo](const Notification& each) { return each.order <= upTo; }) == 0)
        return;
    connector.known.removeIf([upTo](const auto& known) { return known.value().order <= upTo; });
    connector.sorted = connector.notifications.size();
    connector.grouped = 0;
    connector.operations.clear();
    m_forgotSome = true;
}

void Timeline::forgetOldest() {
    std::vector<Instant> times;
    for (const Connector& connector : std::as_const(m_connectors)) {
        for (const Notification& notification : connector.notifications)
            times.push_back(notification.order);
    }
    const auto cut = times.end() - mostNotifications * 9 / 10;
    std::ranges::nth_element(times, cut);
    for (Connector& connector : m_connectors)
        forget(connector, *cut);
}

void Timeline::keepNewestOperations(qsizetype most) {
    for (Connector& connector : m_connectors) {
        group(connector);
        const QList<Operation>& operations = connector.operations;
        if (operations.size() <= most)
            continue;
        // A tenth more than is needed goes, since what stays is then grouped anew.
        const auto oldestKept = std::min(operations.end() - std::max<qsizetype>(1, most * 9 / 10),
                                         std::ranges::find_if(operations, &Operation::open));
        if (oldestKept != operations.begin())
            forget(connector, oldestKept->first - 1ms);
    }
}

void Timeline::keepNewestConnectors(qsizetype most) {
    if (m_connectors.size() <= most)
        return;
    QStringList names = m_connectors.keys();
    std::ranges::stable_sort(names, {}, [this](const QString& name) {
        const QList<Notification>& list = m_connectors.constFind(name)->notifications;
        return list.isEmpty() ? Instant() : list.last().order;
    });
    names.resize(names.size() - most);
    for (const QString& name : std::as_const(names))
        m_connectors.remove(name);
    m_forgotSome = true;
}

void Timeline::group(Connector& connector) {
    if (connector.grouped == 0)
        connector.grouper = {};
    if (connector.grouped == connector.notifications.size())
        return;
    for (; connector.grouped < connector.notifications.size(); ++connector.grouped)
        connector.grouper.add(connector.notifications.at(connector.grouped));
    connector.operations = connector.grouper.operations();
}

QList<Operation> Timeline::operations() {
    QList<Operation> all;
    for (Connector& connector : m_connectors) {
        group(connector);
        all << connector.operations;
    }
    std::ranges::stable_sort(all, {}, &Operation::first);
    return all;
}

QList<Notification> Timeline::notificationsOf(const QString& connector) const {
    const auto found = m_connectors.constFind(connector);
    return found == m_connectors.cend() ? QList<Notification>() : found->notifications;
}

QList<Notification> Timeline::others() const {
    QList<Notification> list;
    for (const Connector& connector : m_connectors) {
        std::ranges::copy_if(connector.notifications, std::back_inserter(list), [](const Notification& each) {
            return each.snapshot() == Notification::Snapshot::Other;
        });
    }
    return list;
}

} // namespace hw::debezium
