#pragma once

#include "models/core/clock.h"
#include "models/core/result.h"
#include "models/systems/postgres/publications.h"

#include <QJsonValue>
#include <QMap>
#include <QStringList>

/// What one poll of a PostgreSQL server learned. A position is a place in the WAL, in bytes.
namespace hw::postgres {

/// One logical replication slot.
struct SlotReading {
    QString name;
    QString database;
    QString plugin;
    bool active = false;
    /// "reserved", "extended", "unreserved" or "lost". Empty before PostgreSQL 13.
    QString walStatus;
    /// PostgreSQL 16 and later can give up a slot for other reasons than its WAL.
    bool invalidated = false;
    /// The oldest WAL that it keeps, and up to where its client has confirmed.
    std::optional<qint64> restart;
    std::optional<qint64> confirmed;
    /// How much more WAL can be written before it may be lost.
    std::optional<qint64> safeBytes;
    /// By this machine's clock. From PostgreSQL 17.
    std::optional<Instant> inactiveSince;

    /// "Debezium Streaming at 10.0.0.7 (process 4312)"
    QString client;
    /// What the server has sent, and the client has said that it received. They need `pg_monitor`.
    std::optional<qint64> sent;
    std::optional<qint64> received;

    bool isLost() const { return walStatus == "lost" || invalidated; }
};

/// Those of one database.
struct Publications {
    Result<Catalogue> catalogue;
    Instant readAt;
};

struct Reading {
    /// "host:port"
    QString server;
    /// Every change that had been committed by `headTime` lies before `head`.
    qint64 head = 0;
    std::optional<Instant> headTime;
    /// The WAL before this can be sent. What an open transaction has written may stay in memory for a while.
    qint64 sendable = 0;
    Duration clockAhead{};
    /// `max_slot_wal_keep_size`. Nothing if it is unlimited.
    std::optional<qint64> limitBytes;
    QList<SlotReading> slotList;
    /// By database, for those that have a slot with `pgoutput`.
    QMap<QString, Publications> publications;
};

/// It gives one JSON value.
QString slotsStatement();

/// `asked` runs from before the statement was sent until its answer had come.
Result<Reading> parseSlots(const QJsonValue& answer, TimeRange asked);

/// "16/B374D848"
std::optional<qint64> parseLsn(const QString& text);
QString lsnText(qint64 position);

} // namespace hw::postgres
