#pragma once

#include "models/systems/debezium/connect_api.h"

namespace hw::debezium {

/// The position in its database up to which Kafka has acknowledged a connector's records. Connect commits it every
/// `offset.flush.interval.ms`, which is a minute by default.
struct CommittedOffsets {
    /// A digest that changes whenever any offset does. Offsets can hold a row's key, so they are not kept. Empty if
    /// nothing has been committed.
    QByteArray position;
    /// When the newest committed change was made, by the database's clock.
    std::optional<Instant> changeTime;
    /// The offset is a snapshot's, so `changeTime` is when that began.
    bool ofSnapshot = false;
    /// The topic prefixes that the offsets were written under.
    QStringList prefixes;
    /// Every change before then has been committed, in each of its databases.
    std::optional<Instant> passedUpTo;
    bool snapshotUnfinished = false;

    /// `position` as a number, if there is one.
    std::optional<qint64> digest() const;
};

/// Reads the reply to `/connectors/NAME/offsets`. Nothing if it has another shape.
std::optional<CommittedOffsets> parseOffsets(const QJsonValue& reply);

/// Both maps are by Connect's name. A connector that is in neither runs in a Connect without the offsets route.
struct OffsetsReading {
    QMap<QString, CommittedOffsets> offsets;
    QMap<QString, Failure> failures;
};

/// Asks Connect for its source connectors' offsets. A worker in distributed mode reads Kafka to answer, so each
/// poll asks about a bounded number in turn, and a worker that did not answer is left alone for a while.
class OffsetsReader {
public:
    /// Without `askAll`, a connector whose turn it is not has its last answer.
    QCoro::Task<OffsetsReading> read(Session* session, ConnectStatuses connectors, Instant now, bool askAll);

private:
    QCoro::Task<> ask(Session* session, QString name);

    OffsetsReading m_last;
    /// The connectors that have been asked about, the longest ago first.
    QStringList m_turns;
    std::optional<Failure> m_silence;
    Instant m_restUntil;
};

} // namespace hw::debezium
