#pragma once

#include "models/core/clock.h"
#include "models/core/result.h"

#include <functional>

namespace hw {

/// How one channel's receiver is taking what it is sent: when to post next, and how much at once.
///
/// A failed post is tried again for ever. If the receiver turns a body down for what it is, the batch is halved
/// until one alert is alone, and at its third refusal that alert makes way for the others.
class DeliveryLine {
public:
    /// Well under the 1 MB that proxies commonly take.
    static constexpr qsizetype mostBytes = qsizetype{256} * 1024;

    bool busy() const { return m_busy; }
    bool ready(Instant now) const;
    /// How many of `waiting` alerts go in the next post: at least one. `bytesOf` gives an alert's size by its
    /// place.
    qsizetype batchSize(qsizetype waiting, const std::function<qsizetype(qsizetype)>& bytesOf) const;

    void begin(qsizetype batch);
    /// True if the batch was delivered, or is to make way. `failure` tells which.
    bool finish(const Result<void>& result, Instant now);
    void countLost(qsizetype alerts) { m_lost += alerts; }
    /// The alert that has just made way is given up.
    void dropRefused();
    /// Forgets the failures, as when the settings have changed.
    void reset();

    /// The size of the post that is under way, or else 0.
    qsizetype underWay() const { return m_busy ? m_batch : 0; }
    const QString& failure() const { return m_failure; }
    qint64 delivered() const { return m_delivered; }
    qint64 lost() const { return m_lost; }

private:
    static constexpr qsizetype mostAlerts = 500;

    bool m_busy = false;
    qsizetype m_batch = 0;
    qsizetype m_largestBatch = mostAlerts;
    int m_failures = 0;
    int m_refusals = 0;
    Instant m_nextTry;
    QString m_failure;
    qint64 m_delivered = 0;
    qint64 m_lost = 0;
};

} // namespace hw
