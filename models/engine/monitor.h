#pragma once

#include "models/board/board.h"
#include "models/board/replay.h"
#include "models/engine/source_runner.h"
#include "models/feed/notices.h"
#include "models/history/backlog.h"
#include "models/history/history.h"
#include "models/history/history_alarm.h"

#include <QTimer>

namespace hw {

/// The running sources, and the live Board that they feed. Sources are polled round by round until `goLive`, and on
/// their own schedules after it.
///
/// An Update is judged, shown and announced as it arrives, and only then queued for the store. The one wait for
/// the disk is after `open`: sources hold back, for a few seconds at most, to carry on from what the store has.
class Monitor : public QObject {
    Q_OBJECT

public:
    Monitor(Systems systems, const Clock& clock, std::shared_ptr<Secrets> secrets);
    ~Monitor() override;

    /// Stops every source, and changes to another store; until this is called, history is kept in memory. `opened`
    /// or `notOpened` follows. An incident file is shown at its end. Opening the same store again keeps what people
    /// have added here.
    void open(const HistoryPlan& plan);
    /// How long one read or write may take before the disk counts as hanging. Sources wait a third of that for a
    /// store to open.
    void setPatience(Duration patience) { m_patience = patience; }
    /// Starts, changes and stops sources to match. One that stays at the same servers keeps its findings.
    void watch(const QList<SourceConfig>& sources);
    /// Polls each source once, then emits `roundFinished`.
    void pollRound(bool skipUnreadable = false);
    void goLive();
    void request(const QString& source, const Request& request);

    /// Adds a note, an acknowledgement or a silence, or dismisses a finding if that is open and may be dismissed.
    void annotate(const Annotation& annotation);

    /// Polls a source once, apart from the Board, and tells `then` how it went. Destroying `receiver` abandons it.
    void test(const SourceConfig& source, std::shared_ptr<Secrets> secrets, QObject* receiver,
              const std::function<void(const Update&)>& then);

    /// Moves the Board to the clock's time, and turns a source that has been silent for too long unknown. Once live
    /// this happens every second.
    void tick();

    const Systems& systems() const { return m_systems; }
    const std::shared_ptr<Secrets>& secrets() const { return m_secrets; }
    Board& board() { return m_board; }
    History& archive() { return m_archive; }
    Backlog& storeQueue() { return m_storeQueue; }
    bool diskHangs() const { return m_archive.busyFor() > m_patience; }
    Replay& replay() { return m_replay; }
    Notices& notices() { return m_notices; }
    const Clock& clock() const { return m_clock; }
    /// The worst of every source and pipeline now, whatever time the Board shows.
    Health health() const;

signals:
    /// If the store takes too long, this comes as for an empty one, and `openedLate` follows once it has opened.
    void opened(const hw::OpenedHistory& store);
    void openedLate(const hw::OpenedHistory& store);
    void notOpened(const hw::Failure& failure);
    /// The live stream, whatever time the Board shows.
    void judged(const hw::Verdict& verdict);
    /// At every tick, the findings about Highwater itself. They are for alerts, and belong to no source.
    void judgedItself(const hw::Verdict& verdict);
    void ticked();
    void roundFinished();

private:
    struct Running {
        WatchContext context;
        SourceStatus::Listing listing;
        SourceRunner* runner = nullptr;
        /// Tells it from an earlier source with the same id.
        int number = 0;
        /// It is in the LiveState, and its runner may poll.
        bool admitted = false;
        Instant lastHeard;
        bool overdue = false;
        Health health = Health::Unknown;
    };

    WatchContext contextFor(const SourceConfig& source) const;
    SourceStatus::Listing listingOf(const SourceConfig& source, int order) const;
    void takeUp(const Result<Recorder::Contents>& contents);
    void takeUpLate(const Result<Recorder::Contents>& contents);
    void goOnWithoutStore();
    void carryOver(const QList<Annotation>& annotations);
    void reconcile();
    void admitSources(QHash<QString, QByteArray> memories = {});
    std::function<void(const QByteArray&)> memoryKeeperFor(const QString& id);
    HistoryTrouble storeTrouble() const;
    void showStoreTrouble();
    void publish(const Verdict& verdict);
    void start(const SourceConfig& source);
    void stop(const QString& id);
    void file(const QString& id, const Update& update, bool polled);
    void leaveRound(const QString& id);

    Systems m_systems;
    const Clock& m_clock;
    std::shared_ptr<Secrets> m_secrets;
    Board m_board;
    LiveState m_live;
    History m_archive;
    Backlog m_storeQueue{m_archive, m_live, m_clock};
    Replay m_replay{m_board, m_archive, m_live};
    Notices m_notices;
    HistoryAlarm m_alarm;
    HistoryPlan m_plan;
    /// Counts the calls of `open`, since only the last one's answer matters.
    int m_opens = 0;
    /// While it is set, no source is admitted.
    bool m_awaitsStore = false;
    QTimer m_storeWait;
    /// What people had added before the same store was opened again.
    QList<Annotation> m_carried;
    /// Why a store that answered late would not open.
    QString m_lateRefusal;
    int m_sourcesStarted = 0;
    Duration m_patience = 30s;
    QList<SourceConfig> m_sources;
    QHash<QString, Running> m_running;
    QSet<QString> m_round;
    QTimer m_ticker;
};

} // namespace hw
