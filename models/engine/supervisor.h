#pragma once

#include "models/engine/source_runner.h"

#include <QSet>

#include <array>

namespace hw {

/// Runs the sources on a small pool of workers, and hands on their Updates. It judges nothing.
///
/// A source is held from when `watch` first names it until `release`, and polls only after that: round by round
/// until `goLive`, and then on its own schedule. It is stopped when `watch` leaves it out or moves it to other
/// servers, and nothing that it says afterwards is handed on.
class Supervisor : public QObject {
    Q_OBJECT

public:
    Supervisor(Systems systems, const Clock& clock, std::shared_ptr<Secrets> secrets);
    ~Supervisor() override;

    void watch(const QList<SourceConfig>& sources);
    const QList<SourceConfig>& sources() const { return m_sources; }
    QMap<QString, SourceStatus::Listing> listings() const;
    /// Lets the held sources poll, each carrying on from its memory. With `remembering`, they say what they
    /// remember now and then.
    void release(const QHash<QString, QByteArray>& memories, bool remembering);
    /// Waits until every source has stopped and has said what it remembers.
    void finish();

    /// Polls each of these once. It is finished when all have answered or been stopped.
    QFuture<void> pollRound(const QStringList& ids);
    void goLive();
    void request(const QString& id, const Request& request);
    /// Gives each source that has been silent for too long an Update that says so, once in each poll interval.
    void reportSilences();

    /// Polls a source once, apart from all that is watched. Cancelling the future abandons the poll.
    void pollOnce(const SourceConfig& source, std::shared_ptr<Secrets> secrets, const Promise<Update>& answer,
                  const ExchangeObserver& observer = {});

signals:
    void listed(const QString& id, const hw::SourceStatus::Listing& listing);
    void stopped(const QString& id);
    void updated(const QString& id, const hw::Update& update, const hw::Rules& rules);
    void remembered(const QString& id, const QByteArray& memory);

private:
    struct Running {
        WatchContext context;
        SourceStatus::Listing listing;
        SourceRunner* runner = nullptr;
        /// Tells it from an earlier source with the same id.
        int number = 0;
        bool held = true;
        Instant lastHeard;
        /// When its present silence was last reported.
        std::optional<Instant> silenceReported;
    };

    WatchContext contextFor(const SourceConfig& source) const;
    SourceStatus::Listing listingOf(const SourceConfig& source, int order) const;
    std::shared_ptr<Worker> leastBusyWorker();
    void start(const SourceConfig& source);
    void stop(const QString& id);
    void hear(const QString& id, const Update& update);
    std::function<void(const QByteArray&)> memoryKeeperFor(const QString& id);
    void leaveRound(const QString& id);

    Systems m_systems;
    const Clock& m_clock;
    std::shared_ptr<Secrets> m_secrets;
    /// Each runs until the last source lets go of it. Qt adds one or two network threads to each.
    std::array<std::weak_ptr<Worker>, 6> m_workers;
    QList<SourceConfig> m_sources;
    QHash<QString, Running> m_running;
    int m_sourcesStarted = 0;
    bool m_live = false;
    /// The sources that have yet to answer, and who waits for them.
    QSet<QString> m_round;
    std::optional<Promise<void>> m_roundEnd;
};

} // namespace hw
