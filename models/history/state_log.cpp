#include "models/history/state_log.h"

#include "models/history/file_format.h"
#include "models/history/packing.h"

#include <QSet>
#include <QtEndian>

#include <array>

namespace hw {
namespace {

/// Later than any time that the codec reads.
constexpr Instant afterEverything = fromUnixMs(qint64{1} << 47);

/// What a file that is only read, and so may come from anywhere, can ask for.
constexpr quint64 largestForeignFrame = quint64{48} * 1024 * 1024;
constexpr qint64 largestForeignMoment = qint64{128} * 1024 * 1024;
constexpr qsizetype mostForeignSources = 10'000;

/// Roughly the memory that it takes.
qint64 heldBytes(const Record& record) {
    constexpr qint64 overhead = 300;
    return overhead + 2 * (record.kind().size() + record.key().size()) + record.bytes().size();
}

void addToFrame(QByteArray& frame, const Record& record) {
    for (const QByteArray& part : {record.kind().toUtf8(), record.key().toUtf8(), record.bytes()}) {
        const quint32 size = qToBigEndian(static_cast<quint32>(part.size()));
        frame.append(reinterpret_cast<const char*>(&size), sizeof size).append(part);
    }
}

std::optional<QList<Record>> recordsIn(QByteArrayView frame) {
    constexpr qsizetype mostRecords = 300'000;
    constexpr qsizetype sizeBytes = sizeof(quint32);
    QList<Record> records;
    while (!frame.isEmpty()) {
        std::array<QByteArrayView, 3> parts;
        for (QByteArrayView& part : parts) {
            const qsizetype size =
                frame.size() < sizeBytes ? frame.size() : qsizetype{qFromBigEndian<quint32>(frame.data())};
            if (size > frame.size() - sizeBytes || records.size() == mostRecords)
                return std::nullopt;
            part = frame.sliced(sizeBytes, size);
            frame = frame.sliced(sizeBytes + size);
        }
        records << Record::stored(QString::fromUtf8(parts[0]), QString::fromUtf8(parts[1]), parts[2].toByteArray());
    }
    return records;
}

/// By how much `changes` make `records` grow, at most.
qint64 growthOf(const StateLog::Records& records, const QList<Record>& changes) {
    QSet<std::pair<QString, QString>> replaced;
    qint64 growth = 0;
    for (const Record& record : changes) {
        growth += record.removed() ? 0 : heldBytes(record);
        const auto before = records.constFind(record.identity());
        if (before == records.cend() || replaced.contains(before.key()))
            continue;
        replaced.insert(before.key());
        growth -= heldBytes(*before);
    }
    return growth;
}

/// True if a record came or went.
bool applyChanges(const QList<Record>& changes, StateLog::Records& records) {
    bool cameOrWent = false;
    for (const Record& record : changes) {
        const qsizetype before = records.size();
        if (record.removed())
            records.remove(record.identity());
        else
            records.insert(record.identity(), record);
        cameOrWent = cameOrWent || records.size() != before;
    }
    return cameOrWent;
}

/// In one order from frame to frame, which packs better.
QList<Record> inOrder(const StateLog::Records& records) {
    QList<Record> list = records.values();
    std::ranges::sort(list, [](const Record& a, const Record& b) {
        return std::tie(a.kind(), a.key()) < std::tie(b.kind(), b.key());
    });
    return list;
}

} // namespace

StateLog::StateLog(SqliteFile& database)
    : m_database(database),
      m_lastSegment(database.value("SELECT max(id) & 0x7fffffff FROM segments").toLongLong()) {}

void StateLog::append(const QString& source, Instant time, const QList<Record>& changes) {
    constexpr int worthANewStart = 8;
    Writer& writer = m_writers[source];
    applyChanges(changes, writer.records);
    if (writer.segment != 0 && time >= writer.times.to && time - writer.times.from < 1h &&
        writer.bytes <
            std::clamp<qint64>(worthANewStart * writer.firstFrameBytes, m_segmentBytes, 2 * largestUnpacked)) {
        write(writer, time, changes);
    } else {
        writer = {.records = writer.records, .segment = ++m_lastSegment, .times = {time, time}};
        m_database.queue("INSERT INTO segments VALUES (?, ?, ?, ?, 0)",
                         {writer.segment, source, sqlTime(time), sqlTime(time)});
        write(writer, time, inOrder(writer.records));
        writer.firstFrameBytes = writer.bytes;
    }
    if (writer.records.isEmpty())
        m_writers.remove(source);
}

void StateLog::write(Writer& writer, Instant time, const QList<Record>& records) {
    // A large state goes in several frames of one time, so that it is never encoded all at once.
    constexpr qsizetype fullFrame = qsizetype{3} * 1024 * 1024;
    auto record = records.begin();
    bool isWhole = true;
    do {
        QByteArray frame;
        // Room that is not used costs nothing, but a frame that grows is copied to fresh pages several times.
        frame.reserve(std::min<qsizetype>(2 * fullFrame, 1024 * (records.end() - record)));
        for (; record != records.end() && frame.size() < fullFrame; ++record)
            addToFrame(frame, *record);
        m_database.queue("INSERT INTO frames VALUES (?, ?, ?)", {format::rowId(writer.segment, writer.frames++),
                                                                 sqlTime(time), pack(frame, writer.lastFrame)});
        writer.bytes += frame.size();
        // A frame packs well against the one before it only if that had the same records, which parts do not.
        isWhole = isWhole && record == records.end();
        writer.lastFrame = isWhole ? std::move(frame) : QByteArray();
        writer.lastFrame.squeeze();
    } while (record != records.end());
    m_database.queue("UPDATE segments SET last = ? WHERE id = ?", {sqlTime(time), writer.segment});
    writer.times.to = time;
}

bool StateLog::isOpen(qint64 segment) const {
    return std::ranges::any_of(m_writers, [segment](const Writer& writer) { return writer.segment == segment; });
}

void StateLog::restart(const QString& source) {
    if (const auto writer = m_writers.find(source); writer != m_writers.end())
        writer->segment = 0;
}

void StateLog::restart() {
    for (Writer& writer : m_writers)
        writer.segment = 0;
}

bool StateLog::read(qint64 segment, Instant upTo, const Visitor& visit) {
    const qint64 failedBefore = m_database.failedReads();
    // Several times what a writer puts into one, so that a small file cannot ask for hours of work.
    qint64 allowance = 4 * largestUnpacked;
    QByteArray previous;
    const auto readFrame = [&](const QSqlQuery& row) {
        const QByteArray packed = row.value(1).toByteArray();
        if (!m_database.writable() && unpackedSize(packed) > largestForeignFrame) {
            m_database.markTooLarge();
            return false;
        }
        const auto frame = allowance > 0 ? unpack(packed, previous) : std::nullopt;
        previous = frame.value_or(QByteArray());
        const auto records = frame ? recordsIn(*frame) : std::nullopt;
        if (!records) {
            m_database.markDamaged();
            return false;
        }
        allowance -= frame->size();
        return visit(timeIn(row.value(0)), *records);
    };
    m_database.selectWhile("SELECT time, data FROM frames WHERE id BETWEEN ? AND ? AND time <= ? ORDER BY id",
                           {format::rowId(segment, 0), format::rowId(segment, format::lastNumber), sqlTime(upTo)},
                           readFrame);
    return m_database.failedReads() == failedBefore;
}

/// By source, the segment's id and whether it is coarse.
QMap<QString, std::pair<qint64, bool>> StateLog::segmentsAt(std::optional<Instant> time) {
    // After the clock was set back two segments can cover one time, and then the one written last counts.
    QMap<QString, std::pair<qint64, bool>> newest;
    const auto note = [&](const QSqlQuery& row) {
        newest.insert(row.value(0).toString(), {row.value(1).toLongLong(), row.value(2).toBool()});
        if (m_database.writable() || newest.size() <= mostForeignSources)
            return true;
        m_database.markTooLarge();
        return false;
    };
    const qint64 failedBefore = m_database.failedReads();
    if (time)
        m_database.selectWhile("SELECT source, id, coarse FROM segments WHERE first <= ? ORDER BY min(last, ?), id",
                               {sqlTime(*time), sqlTime(*time)}, note);
    else
        m_database.selectWhile("SELECT source, id, coarse FROM segments ORDER BY id", {}, note);
    if (m_database.failedReads() != failedBefore)
        newest.clear();
    return newest;
}

QList<StateLog::State> StateLog::at(std::optional<Instant> time) {
    std::ignore = m_database.commit();
    const auto segments = segmentsAt(time);
    QList<State> states;
    qint64 held = 0;
    for (auto each = segments.cbegin(); each != segments.cend(); ++each) {
        State state{.source = each.key(), .coarse = each->second};
        const auto apply = [&](Instant when, const QList<Record>& changes) {
            held += m_database.writable() ? 0 : growthOf(state.records, changes);
            if (held > largestForeignMoment)
                return false;
            state.time = when;
            applyChanges(changes, state.records);
            return true;
        };
        state.broken = !read(each->first, time.value_or(afterEverything), apply);
        if (held > largestForeignMoment || (state.broken && m_database.tooLarge())) {
            m_database.markTooLarge();
            return {};
        }
        if (!state.records.isEmpty() || state.broken)
            states << state;
    }
    return states;
}

void StateLog::coarsen(qint64 segment) {
    using std::chrono::floor;
    using std::chrono::minutes;
    m_database.queue("DELETE FROM frames WHERE id BETWEEN ? AND ?",
                     {format::rowId(segment, 0), format::rowId(segment, format::lastNumber)});
    m_database.queue("UPDATE segments SET coarse = 1 WHERE id = ?", {segment});
    Writer writer{.segment = segment};
    Records pending;
    Instant latest;
    const auto writePending = [&] {
        if (!pending.isEmpty())
            write(writer, latest, inOrder(std::exchange(pending, {})));
    };
    read(segment, afterEverything, [&](Instant time, const QList<Record>& changes) {
        if (floor<minutes>(time) != floor<minutes>(latest))
            writePending();
        latest = time;
        for (const Record& record : changes)
            pending.insert(record.identity(), record);
        if (applyChanges(changes, writer.records))
            writePending();
        return true;
    });
    writePending();
}

void StateLog::copy(qint64 segment, TimeRange range, StateLog& target) {
    const QString source = m_database.value("SELECT source FROM segments WHERE id = ?", {segment}).toString();
    Records before;
    Instant beforeTime;
    const auto writeBefore = [&] {
        if (!before.isEmpty())
            target.append(source, beforeTime, inOrder(std::exchange(before, {})));
    };
    const qint64 firstCopied = target.m_lastSegment + 1;
    target.m_writers.clear();
    read(segment, range.to, [&](Instant time, const QList<Record>& changes) {
        if (time <= range.from) {
            applyChanges(changes, before);
            beforeTime = time;
            return true;
        }
        writeBefore();
        target.append(source, time, changes);
        return true;
    });
    writeBefore();
    target.m_database.queue(
        "UPDATE segments SET coarse = ? WHERE id >= ?",
        {m_database.value("SELECT coarse FROM segments WHERE id = ?", {segment}).toBool(), firstCopied});
}

void StateLog::remove(SqliteFile& database, qint64 segment) {
    database.queue("DELETE FROM segments WHERE id = ?", {segment});
    database.queue("DELETE FROM frames WHERE id BETWEEN ? AND ?",
                   {format::rowId(segment, 0), format::rowId(segment, format::lastNumber)});
}

} // namespace hw
