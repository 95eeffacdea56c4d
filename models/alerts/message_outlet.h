#pragma once

#include "models/alerts/alert.h"
#include "models/alerts/outlet.h"

namespace hw {

/// A bounded queue for a receiver that is told each alert once: a webhook, Teams or PagerDuty.
class MessageOutlet : public Outlet {
public:
    void enqueue(const QList<Alert>& alerts);
    /// Oldest first.
    const QList<Alert>& queue() const { return m_queue; }
    /// Adds what an earlier run had queued.
    void restore(const QList<Alert>& alerts) { m_queue << alerts; }
    QStringList trouble() const override;

protected:
    std::optional<Post> compose(Instant now) override;
    bool release(qsizetype alerts) override;

private:
    void setAsideRefused();

    QList<Alert> m_queue;
    /// By the id of an alert that made way: how many the receiver had taken by then.
    QHash<QString, qint64> m_setAside;
};

} // namespace hw
