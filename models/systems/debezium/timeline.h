#pragma once

#include "models/systems/debezium/grouper.h"

#include <QHash>

namespace hw::debezium {

/// Every notification read from one source or file, once each, in order, and grouped. They may arrive late, twice,
/// out of order and on several channels; the result is the same.
class Timeline {
public:
    /// Past this many, the oldest are forgotten.
    static constexpr qsizetype mostNotifications = 200'000;

    void add(const QList<Notification>& notifications, Instant now);
    /// Says that these channels had a record that could not be read, and that could be any connector's.
    void noteGap(int channels);
    /// Forgets a connector's oldest operations once it has more than `most`, but none from an open one on.
    void keepNewestOperations(qsizetype most);
    /// Forgets the connectors that have been silent for longest, past `most`.
    void keepNewestConnectors(qsizetype most);

    /// Oldest first.
    QList<Operation> operations();
    /// Notifications of something other than a snapshot.
    QList<Notification> others() const;
    /// Oldest first.
    QList<Notification> notificationsOf(const QString& connector) const;
    QStringList connectors() const { return m_connectors.keys(); }
    qsizetype size() const;
    std::optional<Instant> forgottenUpTo(const QString& connector) const;
    bool forgotSome() const { return m_forgotSome; }

private:
    /// A notification's fingerprint, and for one with no time, how many like it came before it in its batch.
    using Identity = std::pair<QUuid, int>;
    struct Known {
        qint64 serial = 0;
        Instant order;
        int channels = 0;
        bool hasId = false;
    };
    struct Connector {
        QList<Notification> notifications;
        QHash<Identity, Known> known;
        qsizetype sorted = 0;
        qsizetype grouped = 0;
        Grouper grouper;
        QList<Operation> operations;
        std::optional<Instant> forgottenUpTo;
        /// The channels that have had an unreadable record since this connector's last notification on them.
        int gaps = 0;
    };

    static void sort(Connector& connector);
    static void group(Connector& connector);
    static void merge(const Notification& duplicate, Known& known, Connector& connector);
    Connector& connectorNamed(const QString& name);
    void forget(Connector& connector, Instant upTo);
    void forgetOldest();

    QMap<QString, Connector> m_connectors;
    qint64 m_serial = 0;
    int m_channelsWithGaps = 0;
    bool m_forgotSome = false;
};

} // namespace hw::debezium
