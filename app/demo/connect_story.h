#pragma once

#include "app/demo/stand_in.h"

#include <QMap>

namespace hw::demo {

/// A Kafka Connect worker with Jolokia and four Debezium connectors. `shop` stalls while its broker is down,
/// `shipping` is idle, `inventory` completes an initial snapshot and has a trial stopped, and `billing` is in an
/// incremental snapshot that has lost a table.
class ConnectStory : public StandIn {
public:
    explicit ConnectStory(Instant present);

protected:
    Reply answer(const Request& request, Seconds now) override;

private:
    void notify(const QString& connector, const QString& id, Seconds time, const char* type, QJsonObject data = {});
    void initialSnapshot();
    /// Reports a table's chunks from `from` to `to`, and unless it is `cutShort`, its result.
    void scanTable(const QString& connector, const QString& id, const QStringList& remaining, qint64 rows,
                   Seconds from, Seconds to, bool cutShort = false);
    /// By name.
    QJsonObject beans(Seconds now) const;
    QJsonArray jolokiaReply(const QByteArray& queries, Seconds now) const;

    /// By connector, in order.
    QMap<QString, QList<std::pair<Seconds, QJsonObject>>> m_notifications;
};

} // namespace hw::demo
