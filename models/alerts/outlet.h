#pragma once

#include "models/alerts/alert_settings.h"
#include "models/alerts/delivery_line.h"

namespace hw {

/// What is waiting for one receiver. It does no I/O: the Dispatcher takes one post at a time from it, and tells it
/// how that went.
class Outlet {
public:
    static constexpr qsizetype mostQueued = 10'000;

    struct Post {
        QJsonValue body;
        qsizetype alerts = 0;
    };

    Outlet() = default;
    virtual ~Outlet() = default;
    Q_DISABLE_COPY_MOVE(Outlet)

    /// Forgets the failures, since the settings may have mended them.
    virtual void configure(const Receiver& receiver, const QString& workspace);
    const Receiver& receiver() const { return m_receiver; }
    bool busy() const { return m_line.busy(); }

    /// Nothing, unless a post is due and none is under way.
    std::optional<Post> beginPost(Instant now);
    /// True if what must outlast a restart has changed.
    bool finishPost(const Result<void>& result, Instant now);
    /// Sentences on what is not getting through.
    virtual QStringList trouble() const;

protected:
    virtual std::optional<Post> compose(Instant now) = 0;
    /// The alerts of the last post were delivered, or are to make way. The answer is that of `finishPost`.
    virtual bool release(qsizetype alerts) = 0;

    DeliveryLine& line() { return m_line; }
    const DeliveryLine& line() const { return m_line; }
    const QString& workspace() const { return m_workspace; }

private:
    Receiver m_receiver;
    QString m_workspace;
    DeliveryLine m_line;
};

/// Tells a dead man's switch that the engine still ticks.
class HeartbeatOutlet : public Outlet {
public:
    void setInterval(Duration interval) { m_interval = interval; }
    /// The engine has ticked. Nothing else makes a beat due.
    void tick(Instant now);

protected:
    std::optional<Post> compose(Instant now) override;
    bool release(qsizetype /*alerts*/) override { return false; }

private:
    Duration m_interval{};
    std::optional<Instant> m_lastBeat;
    bool m_due = false;
};

} // namespace hw
