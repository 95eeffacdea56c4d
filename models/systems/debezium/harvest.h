#pragma once

#include "models/systems/debezium/notification.h"

namespace hw {
struct KafkaRecord;
}

namespace hw::debezium {

/// A record that should have been a notification and could not be read.
struct Unreadable {
    qint64 line = 0; ///< In a file; otherwise 0.
    QString place;   ///< "line 12", "partition 0, offset 7"
    QString reason;

    bool operator==(const Unreadable&) const = default;
    void fields(auto& field) { field("line", line)("place", place)("reason", reason); }
};

/// What was read from one channel or file, in order, or from several through `addChannel`.
struct Harvest {
    QList<Notification> notifications;
    /// The first `mostListed` of `unreadableCount`.
    QList<Unreadable> unreadable;
    qint64 unreadableCount = 0;
    /// How many notifications came before each stretch of unreadable records, and the newest such record.
    QList<qsizetype> gaps;
    Unreadable newestUnreadable;
    /// Set by `addChannel`, for each channel whose newest record could not be read.
    QMap<Notification::Channel, Unreadable> unreadableEnds;

    static constexpr qsizetype mostListed = 1000;

    void reject(const Unreadable& record);
    /// Adds what was read next from the same channel.
    void append(Harvest later);
    /// Adds all that one channel gave, marked with that channel.
    void addChannel(Harvest harvest, Notification::Channel channel);
};

/// Reads the records of a notification topic, from any number of partitions.
Harvest harvestRecords(QList<KafkaRecord> records);

/// A Kafka record's value: JSON or Avro, bare or behind a schema registry's id.
Result<Notification> parseRecordValue(const QByteArray& bytes);

/// Why a record with a null value is no notification.
QString nullValueReason();

} // namespace hw::debezium
