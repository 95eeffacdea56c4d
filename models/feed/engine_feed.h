#pragma once

#include "models/feed/history_feed.h"
#include "models/feed/outbox.h"

namespace hw {

class Engine;

/// The Feed of the Engine in this process. It is the one place where the Engine's news crosses to the front's
/// thread, a few milliseconds' worth at a time so that the front can paint in between.
class EngineFeed : public HistoryFeed {
public:
    /// The Engine must be idle meanwhile, and must end before this does.
    EngineFeed(Engine& engine, History& history, const Clock& clock);

    Instant now() const override { return m_clock.now(); }
    QFuture<Result<void>> annotate(const QList<Annotation>& annotations) override;
    void request(const QString& source, const Request& request) override;

    void describe(const QString& name, bool simulated) { setAbout({.name = name, .simulated = simulated}); }
    /// Emits all that is waiting, at once.
    void deliverAll();

    /// These two are for the engine's thread.
    void sendNotice(Notices::Topic topic, const Notices::Notice& notice);
    void sendAnnounced(const QList<Alert>& alerts);

private:
    void confirmOnceStored(const Promise<Result<void>>& answer);
    void send(const Outbox::Delivery& delivery);
    void sendVerdict(Verdict verdict);
    void wakeIf(bool needed);
    void deliverSome();
    /// False if nothing was waiting.
    bool deliverNext();

    Engine& m_engine;
    const Clock& m_clock;
    Outbox m_outbox;
};

} // namespace hw
