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

void Backlog::send(const QString& source, qint64 bytes, const std::function<void(Recorder&)>& work) {
    m_waitingBytes += bytes;
    ++m_waiting[source];
    m_archive.tell(work, this, [this, source, bytes] {
        m_waitingBytes -= bytes;
        if (--m_waiting[source] == 0)
            m_waiting.remove(source);
        if (m_overflowing && m_waiting.isEmpty())
            catchUp();
    });
}

void Backlog::file(const Verdict& verdict) {
    if (hasRoomFor(verdict.source))
        send(verdict.source, roughBytesOf(verdict), [verdict](Recorder& recorder) { recorder.file(verdict); });
    else
        m_missed.add(verdict.findings, verdict.update.events);
}

void Backlog::keep(const Verdict& verdict) {
    if (m_overflowing)
        m_missed.add(verdict.findings, verdict.update.events);
    if (verdict.retired)
        m_memories.remove(verdict.source);
    // Only a person causes these, so they are few.
    if (verdict.retired || !m_overflowing)
        send(verdict.source, roughBytesOf(verdict), [verdict](Recorder& recorder) { recorder.keep(verdict); });
}

void Backlog::remember(const QString& source, const QByteArray& memory) {
    if (hasRoomFor(source))
        send(source, memory.size(), [source, memory](Recorder& recorder) { recorder.remember(source, memory); });
    else
        m_memories.insert(source, memory);
}

void Backlog::rememberAlerts(const QByteArray& memory) {
    m_alertsMemory = memory;
    if (hasRoomFor({}))
        send({}, memory.size(), [memory](Recorder& recorder) { recorder.rememberAlerts(memory); });
}

void Backlog::catchUp(const Happenings& missed) {
    m_overflowing = false;
    m_missed.absorb(missed);
    send({}, 0, [present = m_live.present(), all = m_missed, now = m_clock.now()](Recorder& recorder) {
        recorder.catchUp(present, all, now);
    });
    m_missed = {};
    const QHash<QString, QByteArray> memories = std::exchange(m_memories, {});
    send({}, 0, [memories, alerts = m_alertsMemory](Recorder& recorder) {
        for (auto memory = memories.begin(); memory != memories.end(); ++memory)
            recorder.remember(memory.key(), *memory);
        if (!alerts.isEmpty())
            recorder.rememberAlerts(alerts);
    });
}

void Backlog::reset() {
    m_overflowing = false;
    m_missed = {};
    m_memories.clear();
    m_alertsMemory.clear();
}

} // namespace hw
