#include "models/hub/protocol.h"

#include "models/history/packing.h"
#include "models/history/record_budget.h"
#include "models/history/stored_verdict.h"
#include "models/hub/trace_bytes.h"

namespace hw::hub {
namespace {

/// A list's item of one byte can become a struct of this size.
constexpr qint64 weightOfListItem = 600;

struct SentEvent {
    Event event;

    void fields(auto& field) { field("event", event)("learned", event.learned); }
};

struct SentRecord {
    QString kind;
    QString key;
    codec::Blob body;

    void fields(auto& field) { field("kind", kind)("key", key)("body", body); }
};

struct SentVerdict {
    static constexpr int version = 1;

    Verdict verdict;
    QList<SentEvent> events;
    QList<SentRecord> records;

    void fields(auto& field) {
        field("source", verdict.source)("time", verdict.update.time)("retired", verdict.retired);
        field("status", verdict.status)("pipelines", verdict.update.pipelines)("findings", verdict.findings);
        field("events", events)("records", records);
    }
};

struct SentHappenings {
    static constexpr int version = 1;

    QList<Finding> findings;
    QList<SentEvent> events;
    QList<Annotation> annotations;
    bool partial = false;

    void fields(auto& field) {
        field("findings", findings)("events", events)("annotations", annotations)("partial", partial);
    }
};

struct SentAlerts {
    static constexpr int version = 1;

    QList<Alert> alerts;

    void fields(auto& field) { field("alerts", alerts); }
};

struct SentAnswer {
    static constexpr int version = 1;

    Answer answer;
    QList<codec::Blob> verdicts;
    QList<SentEvent> events;
    QList<codec::Blob> traces;
    codec::Blob exportPart;

    void fields(auto& field) {
        field("verdicts", verdicts)("findings", answer.recalled.findings)("events", events);
        field("stopped_at", answer.recalled.stoppedAt)("traces", traces)("omissions", answer.omissions);
        field("export", answer.exportId)("export_bytes", answer.exportBytes)("export_part", exportPart);
    }
};

QList<SentEvent> sentEvents(const QList<Event>& events) {
    QList<SentEvent> sent;
    for (const Event& event : events)
        sent << SentEvent{event};
    return sent;
}

QList<Event> receivedEvents(const QList<SentEvent>& sent) {
    QList<Event> events;
    for (const SentEvent& each : sent)
        events << each.event;
    return events;
}

} // namespace

QByteArray encodeVerdict(const Verdict& verdict) {
    SentVerdict sent{.verdict = verdict, .events = sentEvents(verdict.update.events)};
    for (const Record& record : verdict.update.records)
        sent.records << SentRecord{.kind = record.kind(), .key = record.key(), .body = {record.bytes()}};
    return codec::encode(sent);
}

QByteArray encodeHappenings(const Happenings& happenings) {
    return codec::encode(SentHappenings{.findings = happenings.findings().values(),
                                        .events = sentEvents(happenings.events()),
                                        .annotations = happenings.annotations().all().values(),
                                        .partial = happenings.partial()});
}

QByteArray encodeAlerts(const QList<Alert>& alerts) {
    return codec::encode(SentAlerts{alerts});
}

QByteArray encodeAnswer(const Answer& answer) {
    SentAnswer sent{
        .answer = answer, .events = sentEvents(answer.recalled.events), .exportPart = {answer.exportPart}};
    for (const Verdict& verdict : answer.verdicts)
        sent.verdicts << codec::Blob{encodeVerdict(verdict)};
    for (const Trace& trace : answer.traces)
        sent.traces << codec::Blob{bytesOfTrace(trace)};
    return pack(codec::encode(sent));
}

template <class T>
std::optional<T> Intake::decoded(const QByteArray& bytes) {
    // Text takes twice its bytes once it is read.
    m_left -= 2 * bytes.size();
    if (m_left >= 0)
        m_left -= itemBytesIn(bytes, weightOfListItem, m_left);
    return m_left < 0 ? std::nullopt : codec::decode<T>(bytes);
}

std::optional<QByteArray> Intake::unpacked(const QByteArray& packed, const QByteArray& before) {
    m_left -= static_cast<qint64>(std::min<quint64>(unpackedSize(packed), largestUnpacked));
    return m_left < 0 ? std::nullopt : unpack(packed, before);
}

std::optional<Question> Intake::question(const QByteArray& bytes) {
    return decoded<Question>(bytes);
}

std::optional<Bulletin> Intake::bulletin(const QByteArray& bytes) {
    return decoded<Bulletin>(bytes);
}

std::optional<Annotation> Intake::annotation(const QByteArray& bytes) {
    return decoded<Annotation>(bytes);
}

std::optional<QList<Alert>> Intake::alerts(const QByteArray& bytes) {
    const std::optional<SentAlerts> sent = decoded<SentAlerts>(bytes);
    return sent ? std::optional(sent->alerts) : std::nullopt;
}

std::optional<Verdict> Intake::verdict(const QByteArray& bytes) {
    const std::optional<SentVerdict> sent = decoded<SentVerdict>(bytes);
    if (!sent)
        return std::nullopt;
    Verdict verdict = sent->verdict;
    verdict.status.source = verdict.source;
    verdict.update.events = receivedEvents(sent->events);
    for (Finding& finding : verdict.findings)
        finding.source = verdict.source;
    for (const SentRecord& record : sent->records) {
        const Record stored = Record::stored(record.kind, record.key, record.body.bytes);
        m_left -= itemBytesIn(record.body.bytes, weightOfListItem, m_left);
        if (m_left < 0)
            return std::nullopt;
        // A record of a kind that only a newer hub knows is left out.
        if (const std::optional<Record> typed = stored.removed() ? stored : withType(stored, m_readers))
            verdict.update.records << *typed;
    }
    return verdict;
}

std::optional<Happenings> Intake::happenings(const QByteArray& bytes) {
    const std::optional<SentHappenings> sent = decoded<SentHappenings>(bytes);
    if (!sent)
        return std::nullopt;
    Happenings happenings;
    happenings.add(sent->findings, receivedEvents(sent->events));
    for (const Annotation& annotation : sent->annotations)
        happenings.annotations().add(annotation);
    if (sent->partial)
        happenings.markPartial();
    return happenings;
}

std::optional<Answer> Intake::answer(const QByteArray& packed) {
    const std::optional<QByteArray> bytes = unpacked(packed);
    const std::optional<SentAnswer> sent = bytes ? decoded<SentAnswer>(*bytes) : std::nullopt;
    if (!sent)
        return std::nullopt;
    Answer answer = sent->answer;
    answer.recalled.events = receivedEvents(sent->events);
    answer.exportPart = sent->exportPart.bytes;
    for (const codec::Blob& trace : sent->traces)
        answer.traces << traceInBytes(trace.bytes);
    for (const codec::Blob& each : sent->verdicts) {
        const std::optional<Verdict> read = verdict(each.bytes);
        if (!read)
            return std::nullopt;
        answer.verdicts << *read;
    }
    return answer;
}

} // namespace hw::hub
