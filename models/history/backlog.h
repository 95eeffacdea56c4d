#pragma once

#include "models/core/happenings.h"
#include "models/engine/live_state.h"
#include "models/history/history.h"

namespace hw {

/// The bounded way from the live Verdicts to the History. None of its calls waits.
///
/// Once too much is waiting for the disk it overflows: polls are no longer sent, and only their findings and
/// events, and the newest memories, are held back. When all that was sent has been stored, those follow, with the
/// whole present state. So an overflow costs the samples and states of its own time, and nothing else.
class Backlog : public QObject {
    Q_OBJECT

public:
    Backlog(History& archive, const LiveState& live, const Clock& clock)
        : m_archive(archive), m_live(live), m_clock(clock) {}

    /// A poll's Verdict, with its samples.
    void file(const Verdict& verdict);
    /// Any other Verdict.
    void keep(const Verdict& verdict);
    void remember(const QString& source, const QByteArray& memory);
    void rememberAlerts(const QByteArray& memory);
    /// Sends what is held back, and `missed`, without waiting for room.
    void catchUp(const Happenings& missed = {});
    /// Gives up what is held back, since it was for another store.
    void reset();

    bool overflowing() const { return m_overflowing; }
    void setCapacity(qint64 bytes) { m_capacity = bytes; }

private:
    bool hasRoomFor(const QString& source);
    void send(const QString& source, qint64 bytes, const std::function<void(Recorder&)>& work);

    History& m_archive;
    const LiveState& m_live;
    const Clock& m_clock;
    qint64 m_capacity = qint64{64} * 1024 * 1024;
    /// What has been sent and not yet stored: roughly its size, and how many pieces each source has in it.
    qint64 m_waitingBytes = 0;
    QHash<QString, int> m_waiting;
    bool m_overflowing = false;
    Happenings m_missed;
    QHash<QString, QByteArray> m_memories;
    /// Always the newest, since alerts may not change again before another store needs it.
    QByteArray m_alertsMemory;
};

} // namespace hw
