#include "models/history/backlog.h"

namespace hw {
namespace {

qint64 roughBytesOf(const Verdict& verdict) {
    constexpr qint64 perVerdict = 2000;
    constexpr qint64 perSample = 150;
    constexpr qint64 perRecord = 1500;
    const Update& update = verdict.update;
    qint64 samples = update.samples.size();
    for (const PastRound& round : update.past)
        samples += round.samples.size();
    const qint64 records =
        update.pipelines.size() + update.records.size() + update.events.size() + verdict.findings.size();
    return perVerdict + perSample * samples + perRecord * records;
}

} // namespace

bool Backlog::hasRoomFor(const QString& source) {
    // However large a source is, a sound disk may be a few of its polls behind.
    constexpr int alwaysAllowed = 4;
    if (m_waitingBytes > m_capacity && m_waiting.value(source) >= alwaysAllowed)
        m_overflowing = true;
    return !m_overflowing;
}

void Backlog::countUntilStored(const QString& source, qint64 bytes, const QFuture<void>& stored) {
    m_waitingBytes += bytes;
    ++m_waiting[source];
    whenFinished(stored, this, [this, source, bytes] {
        m_waitingBytes -= bytes;
        if (--m_waiting[source] == 0)
            m_waiting.remove(source);
        if (m_overflowing && m_waiting.isEmpty())
            catchUp();
    });
}

void Backlog::recordPoll(const Verdict& verdict) {
    if (hasRoomFor(verdict.source))
        countUntilStored(verdict.source, roughBytesOf(verdict), m_history.recordPoll(verdict));
    else
        m_missed.add(verdict.findings, verdict.update.events);
}

void Backlog::record(const Verdict& verdict) {
    if (m_overflowing)
        m_missed.add(verdict.findings, verdict.update.events);
    if (verdict.retired)
        m_memories.remove(verdict.source);
    // Only a person causes these, so they are few.
    if (verdict.retired || !m_overflowing)
        countUntilStored(verdict.source, roughBytesOf(verdict), m_history.record(verdict));
}

void Backlog::remember(const QString& source, const QByteArray& memory) {
    if (hasRoomFor(source))
        countUntilStored(source, memory.size(), m_history.remember(source, memory));
    else
        m_memories.insert(source, memory);
}

void Backlog::rememberAlerts(const QByteArray& memory) {
    m_alertsMemory = memory;
    if (hasRoomFor({}))
        countUntilStored({}, memory.size(), m_history.rememberAlerts(memory));
}

void Backlog::catchUp(const Happenings& missed) {
    m_overflowing = false;
    m_missed.absorb(missed);
    countUntilStored({}, 0, m_history.catchUp(m_engine.situation().verdicts(), m_missed, m_clock.now()));
    m_missed = {};
    for (auto memory = m_memories.cbegin(); memory != m_memories.cend(); ++memory)
        m_history.remember(memory.key(), *memory);
    m_memories.clear();
    if (!m_alertsMemory.isEmpty())
        m_history.rememberAlerts(m_alertsMemory);
}

void Backlog::reset() {
    m_overflowing = false;
    m_missed = {};
    m_memories.clear();
    m_alertsMemory.clear();
}

} // namespace hw
