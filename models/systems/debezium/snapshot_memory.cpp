#include "models/systems/debezium/snapshot_memory.h"

#include "models/core/codec.h"

#include <QDataStream>
#include <QIODevice>

#include <algorithm>

namespace hw::debezium {
namespace {

/// A notification's long list: the last `size` names of one of its batch's lists.
struct StoredListUse {
    qint64 notification = 0;
    qint64 list = 0;
    qint64 size = 0;

    void fields(auto& field) { field("notification", notification)("list", list)("size", size); }
};

/// The memory is kept in compressed batches, since all of it encoded at once takes as much again.
struct MemoryBatch {
    static constexpr int version = 1;

    QList<Notification> notifications;
    QList<Signal> sentSignals;
    QMap<QString, QList<Shortfall>> shortfalls;
    QStringList lists;
    QList<StoredListUse> listUses;

    void fields(auto& field) {
        field("notifications", notifications)("signals", sentSignals)("shortfalls", shortfalls);
        field("lists", lists)("list_uses", listUses);
    }
};

MemoryBatch batchOf(const QList<Notification>& notifications) {
    MemoryBatch batch{.notifications = notifications};
    QList<TableList> wholes;
    for (qsizetype at = 0; at < notifications.size(); ++at) {
        const TableList& list = notifications[at].longList;
        if (list.isEmpty())
            continue;
        const auto whole =
            std::ranges::find_if(std::as_const(wholes), [&](const TableList& each) { return each.endsWith(list); });
        const qsizetype index = whole - wholes.cbegin();
        if (index == wholes.size()) {
            wholes << list.whole();
            batch.lists << list.whole().names().join(',');
        }
        batch.listUses << StoredListUse{at, index, list.size()};
    }
    return batch;
}

QList<Notification> notificationsOf(MemoryBatch batch) {
    QList<TableList> wholes;
    for (const QString& text : std::as_const(batch.lists))
        wholes << TableList::shared(text);
    for (const StoredListUse& use : std::as_const(batch.listUses)) {
        if (use.notification >= 0 && use.notification < batch.notifications.size())
            batch.notifications[use.notification].longList = wholes.value(use.list).last(use.size);
    }
    // The first release kept every list whole.
    for (Notification& notification : batch.notifications) {
        const QString list = notification.data.value("data_collections");
        if (notification.hasLongList()) {
            QString payload = QString::fromUtf8(notification.payload());
            notification.shortenList();
            notification.setPayload(payload.replace(list, notification.data.value("data_collections")));
        }
    }
    return batch.notifications;
}

} // namespace

QByteArray SnapshotMemory::toBytes() const {
    constexpr qsizetype batchSize = 2000;
    QByteArray bytes;
    QDataStream out(&bytes, QIODevice::WriteOnly);
    out << qCompress(codec::encode(MemoryBatch{.sentSignals = sentSignals, .shortfalls = shortfalls}), 1);
    for (qsizetype first = 0; first < notifications.size(); first += batchSize)
        out << qCompress(codec::encode(batchOf(notifications.mid(first, batchSize))), 1);
    return bytes;
}

SnapshotMemory SnapshotMemory::fromBytes(const QByteArray& bytes) {
    SnapshotMemory memory;
    QDataStream in(bytes);
    for (QByteArray packed; (in >> packed).status() == QDataStream::Ok;) {
        MemoryBatch batch = codec::decode<MemoryBatch>(qUncompress(packed)).value_or(MemoryBatch{});
        memory.sentSignals << batch.sentSignals;
        memory.shortfalls.insert(batch.shortfalls);
        memory.notifications << notificationsOf(std::move(batch));
    }
    return memory;
}

} // namespace hw::debezium
