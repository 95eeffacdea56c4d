#pragma once

#include "models/engine/engine.h"
#include "models/history/history.h"

namespace hw {

/// Bounds what waits between the Engine and the disk. None of its calls waits.
///
/// Once too much is waiting it overflows: polls are no longer sent, and only their findings and events, and the
/// newest memories, are held back. When all that was sent has been stored, those follow, with the whole present
/// state. So an overflow costs the samples and states of its own time, and nothing else.
class Backlog : public QObject {
    Q_OBJECT

public:
    Backlog(History& history, const Engine& engine, const Clock& clock, qint64 capacityBytes)
        : m_history(history), m_engine(engine), m_clock(clock), m_capacity(capacityBytes) {}

    /// A poll's Verdict, with its samples.
    void recordPoll(const Verdict& verdict);
    /// Any other Verdict.
    void record(const Verdict& verdict);
    void remember(const QString& source, const QByteArray& memory);
    void rememberAlerts(const QByteArray& memory);
    /// Sends what is held back, and `missed`, without waiting for room.
    void catchUp(const Happenings& missed = {});
    /// Gives up what is held back, since it was for another file.
    void reset();

    bool overflowing() const { return m_overflowing; }

private:
    bool hasRoomFor(const QString& source);
    void countUntilStored(const QString& source, qint64 bytes, const QFuture<void>& stored);

    History& m_history;
    const Engine& m_engine;
    const Clock& m_clock;
    qint64 m_capacity;
    /// What has been sent and not yet stored: roughly its size, and how many pieces each source has in it.
    qint64 m_waitingBytes = 0;
    QHash<QString, int> m_waiting;
    bool m_overflowing = false;
    Happenings m_missed;
    QHash<QString, QByteArray> m_memories;
    /// Always the newest, since alerts may not change again before another file needs it.
    QByteArray m_alertsMemory;
};

} // namespace hw
