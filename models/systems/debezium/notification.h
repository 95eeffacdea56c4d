#pragma once

#include "models/core/clock.h"
#include "models/core/codec.h"
#include "models/core/result.h"
#include "models/systems/debezium/additional_data.h"
#include "models/systems/debezium/table_list.h"

#include <QJsonObject>
#include <QUuid>

#include <optional>

namespace hw::debezium {

/// One of Debezium's notifications, from whichever channel.
struct Notification {
    enum class Snapshot : std::uint8_t { Other, Initial, Incremental };
    enum Channel : std::uint8_t { Sink = 1, Log = 2, Jmx = 4, File = 8 };

    QString id;
    QString type;
    QString aggregateType;
    AdditionalData data;
    /// Debezium 2.3 sends none.
    std::optional<Instant> time;
    /// The payload, with a blank for each value that the members above have. Many notifications share one form.
    QByteArray form;
    int channels = 0;
    /// Its place among all that its source has read; it stays the same as duplicates are merged.
    qint64 serial = 0;
    /// What it is ordered by: its time, or else that of the one before it.
    Instant order;
    /// A `data_collections` that is too long to keep each time. `data` and the payload then have only its
    /// beginning.
    TableList longList;
    /// As it was read: the record before it on its channel was unreadable.
    bool followsUnreadable = false;
    /// In a timeline: a record was unreadable between its connector's previous notification and this one.
    bool afterGap = false;

    /// Reads the sink's snake_case and JMX's camelCase. Nothing if the object is not a notification.
    static std::optional<Notification> fromJson(const QJsonObject& object);
    /// Reads the LOG channel's message, which escapes nothing.
    static Result<Notification> fromLogLine(const QString& line);
    /// Reads Avro's binary encoding, with nothing in front of it.
    static std::optional<Notification> fromAvro(QByteArrayView bytes);

    static constexpr auto logMarker = "[Notification Service]";

    /// The topic prefix, which is not the name that Kafka Connect knows the connector by.
    QString connector() const { return data.value("connector_name", "unnamed"); }
    Snapshot snapshot() const;
    /// The table that it is about, if any.
    QString table() const { return data.value("scanned_collection", data.value("current_collection_in_progress")); }
    /// Its `data_collections`, whole.
    TableList tableList() const;
    bool beginsRun() const { return type == "STARTED" || type == "SKIPPED"; }
    std::optional<qint64> number(const QString& key) const;
    QStringList channelNames() const;
    /// Equal for the same notification on different channels.
    QUuid fingerprint() const;
    QJsonObject toJson() const;
    /// As it came, less any schema and secrets, in UTF-8.
    QByteArray payload() const;
    /// To be called once `id`, `data` and `time` are set, and again if they change.
    void setPayload(const QString& text);
    /// Whether `data` has a `data_collections` that is too long to keep each time.
    bool hasLongList() const;
    /// Moves a long `data_collections` to `longList`.
    void shortenList();

    bool operator==(const Notification&) const = default;
    template <class Field>
    void fields(Field& field) {
        field("id", id)("type", type)("aggregate", aggregateType)("data", data)("time", time);
        if constexpr (std::is_same_v<Field, codec::Reader>) {
            QString text;
            field("raw", text);
            setPayload(text);
        } else {
            field("raw", payload());
        }
        field("channels", channels)("serial", serial)("order", order)("after_gap", afterGap);
    }
};

/// Finds the notifications in a JSON value: bare, in a schema envelope, a list, a Jolokia reply, kcat's envelope or
/// a JSON log line. False if the value is none of those, nor a record's key.
bool harvestJson(const QJsonValue& value, QList<Notification>& found);

/// Without the escape sequences that colour text in a terminal.
QString withoutColours(QString text);

} // namespace hw::debezium
