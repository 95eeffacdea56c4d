#pragma once

#include "models/core/happenings.h"
#include "models/engine/live_state.h"
#include "models/engine/supervisor.h"

#include <QTimer>

namespace hw {

/// What is true now: the running sources, their findings, and what people have said of those. It belongs to one
/// thread, has no item model, and never waits for a disk or a window. History, alerts and the Feed subscribe to it.
///
/// It is either running or, from `startOver` until `resume`, waiting for what an earlier run left. While it waits,
/// sources are listed but do not poll.
class Engine : public QObject {
    Q_OBJECT

public:
    /// What an earlier run left.
    struct Inheritance {
        Happenings happenings;
        /// By source: the last Verdict, and what the tracker remembered.
        QMap<QString, Verdict> verdicts;
        QHash<QString, QByteArray> memories;
    };
    enum class Keep : std::uint8_t { Nothing, SourcesAndAnnotations };

    Engine(Systems systems, const Clock& clock, std::shared_ptr<Secrets> secrets);

    /// Stops every source, forgets what it knew, and waits. With `remembering`, trackers will say what they
    /// remember.
    void startOver(Keep keep, bool remembering);
    void resume(const Inheritance& inheritance);
    /// Adds what happened before, if that is learned only after `resume`.
    void recall(Happenings earlier);

    /// Starts, changes and stops sources to match. One that stays at the same servers keeps its findings.
    void watch(const QList<SourceConfig>& sources);
    /// Polls each source once, or each that could be read at its last poll.
    QFuture<void> pollRound(bool skipUnreadable);
    /// From now on sources keep their own schedules, and it ticks every second.
    void goLive();
    /// Finishes once every source has been polled.
    QFuture<void> firstPolls();
    /// Turns a source that has been silent for too long unknown, and emits `ticked`.
    void tick();

    /// Adds a note, an acknowledgement or a silence, or dismisses a finding if that is open and may be dismissed.
    /// False if it was not.
    bool annotate(const Annotation& annotation);
    /// Adds an ended finding that belongs to no source.
    void addOwnFinding(const Finding& finding);
    bool isSilenced(const Finding& finding) const;

    Supervisor& supervisor() { return m_supervisor; }
    const Situation& situation() const { return m_live.situation(); }
    const Happenings& happenings() const { return m_happenings; }

signals:
    void startedOver(hw::Instant now);
    /// `happenings` has changed other than by a Verdict or an annotation.
    void recalled();
    /// Every Verdict, whatever caused it. `polled` or `amended` follows.
    void judged(const hw::Verdict& verdict);
    void polled(const hw::Verdict& verdict);
    /// A source came or went, or a finding was dismissed or joined another incident.
    void amended(const hw::Verdict& verdict);
    void ownFindingAdded(const hw::Finding& finding);
    void annotated(const hw::Annotation& annotation);
    void ticked(hw::Instant now);

private:
    /// What a source was last told to follow, and the shape of the flows then.
    struct Followed {
        std::optional<QList<Endpoint>> endpoints;
        quint64 shape = 0;
    };

    void admitSources(QHash<QString, QByteArray> memories);
    void carryOver(Annotation annotation);
    void judge(const QString& source, const Update& update, const Rules& rules);
    void publish(const Verdict& verdict);
    void tellFollowers();
    void noteFirstPolls();

    const Clock& m_clock;
    LiveState m_live;
    Happenings m_happenings;
    QHash<QString, Followed> m_followed;
    bool m_waiting = false;
    bool m_remembering = false;
    /// What people had added before `startOver`.
    QList<Annotation> m_carried;
    std::optional<Promise<void>> m_firstPolls;
    QTimer m_ticker;
    Supervisor m_supervisor;
};

} // namespace hw
