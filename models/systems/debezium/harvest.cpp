#include "models/systems/debezium/harvest.h"

#include "models/clients/kafka/topic_reader.h"
#include "models/text/json.h"

#include <algorithm>

namespace hw::debezium {
namespace {

/// Where the payload may begin. Confluent and Apicurio 3 write a zero and an id of 4 bytes, and Apicurio 2 a zero
/// and 8 bytes. With the id in the record's headers there is nothing in front.
QList<qsizetype> payloadOffsets(const QByteArray& bytes) {
    if (bytes.startsWith('\0'))
        return {5, 9, 0};
    return {0};
}

Result<Notification> notificationIn(const QJsonValue& json) {
    QList<Notification> found;
    harvestJson(json, found);
    if (found.size() != 1)
        return badReply("it is JSON, but has no type and aggregate_type");
    return found.first();
}

/// The first reading of a log can have a hundred thousand, which are not copied.
void moveNotifications(Harvest& from, Harvest& to) {
    if (to.notifications.isEmpty())
        to.notifications.swap(from.notifications);
    else
        to.notifications << std::move(from.notifications);
}

void addUnreadable(const Harvest& from, Harvest& to) {
    to.unreadable << from.unreadable.mid(0, std::max<qsizetype>(0, Harvest::mostListed - to.unreadable.size()));
    to.unreadableCount += from.unreadableCount;
}

} // namespace

void Harvest::reject(const Unreadable& record) {
    if (unreadableCount++ < mostListed)
        unreadable << record;
    if (!gaps.endsWith(notifications.size()))
        gaps << notifications.size();
    newestUnreadable = record;
}

void Harvest::append(Harvest later) {
    for (const qsizetype gap : later.gaps)
        gaps << notifications.size() + gap;
    if (!later.gaps.isEmpty())
        newestUnreadable = later.newestUnreadable;
    moveNotifications(later, *this);
    addUnreadable(later, *this);
}

void Harvest::addChannel(Harvest harvest, Notification::Channel channel) {
    for (Notification& notification : harvest.notifications)
        notification.channels = channel;
    for (const qsizetype gap : std::as_const(harvest.gaps)) {
        if (gap < harvest.notifications.size())
            harvest.notifications[gap].followsUnreadable = true;
        else
            unreadableEnds.insert(channel, harvest.newestUnreadable);
    }
    moveNotifications(harvest, *this);
    addUnreadable(harvest, *this);
}

Harvest harvestRecords(QList<KafkaRecord> records) {
    // Partitions arrive one after another, and it matters which record is the newest of them all.
    const auto ofAnotherPartition = [&](const KafkaRecord& each) {
        return each.partition != records.constFirst().partition;
    };
    if (std::ranges::any_of(std::as_const(records), ofAnotherPartition))
        std::ranges::stable_sort(records, {}, &KafkaRecord::time);
    Harvest harvest;
    for (const KafkaRecord& record : std::as_const(records)) {
        if (const auto notification = parseRecordValue(record.value))
            harvest.notifications << *notification;
        else
            harvest.reject({0, QString("partition %1, offset %2").arg(record.partition).arg(record.offset),
                            notification.error().message});
    }
    return harvest;
}

Result<Notification> parseRecordValue(const QByteArray& bytes) {
    if (bytes.isEmpty())
        return badReply(nullValueReason());
    for (const qsizetype offset : payloadOffsets(bytes)) {
        const QByteArray payload = bytes.mid(offset);
        if (const auto json = parseJson(payload))
            return notificationIn(*json);
        if (const auto notification = Notification::fromAvro(payload))
            return *notification;
    }
    if (bytes.startsWith('\0'))
        return badReply("it has a schema id, but is cut short or is neither JSON nor the notification's Avro");
    return badReply("it is neither JSON nor the notification's Avro");
}

QString nullValueReason() {
    return "its value is null, which happens when the CloudEvents converter writes a notification";
}

} // namespace hw::debezium
