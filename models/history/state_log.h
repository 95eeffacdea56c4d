#pragma once

#include "models/core/record.h"
#include "models/history/sqlite_file.h"

#include <QMap>

namespace hw {

/// What was known of each source at every poll, as records. A segment begins with a frame of all of them, and each
/// later frame has those that changed.
class StateLog {
public:
    using Records = QHash<std::pair<QString, QString>, Record>;
    struct State {
        QString source;
        Instant time;
        /// It is from a segment with one frame a minute.
        bool coarse = false;
        Records records;
        /// A frame could not be read, so that the records are older than they should be, or missing.
        bool broken = false;
    };

    explicit StateLog(SqliteFile& database);

    /// A segment ends when its frames unpack to this many bytes, or to several times its first one's if that is
    /// more.
    void setSegmentBytes(qint64 bytes) { m_segmentBytes = bytes; }
    void append(const QString& source, Instant time, const QList<Record>& changes);
    /// What has been appended for the source since this was made.
    Records held(const QString& source) const { return m_writers.value(source).records; }
    /// The sources that it holds records of.
    QStringList sources() const { return m_writers.keys(); }
    /// Those that the file has any segment of.
    QStringList storedSources() { return segmentsAt(std::nullopt).keys(); }
    bool isOpen(qint64 segment) const;
    /// The source's next frame begins a segment, or every source's does.
    void restart(const QString& source);
    void restart();

    /// Each source as its last frame up to `time` left it, or as the last frame that was written did. The records
    /// are as stored, without their types. If they are too many to hold, there is none, and the SqliteFile says so.
    QList<State> at(std::optional<Instant> time);

    /// Leaves a segment with each minute's last frame, and those in which a record came or went.
    void coarsen(qint64 segment);
    /// Copies a segment's frames within `range`, after one with all that was known at its start.
    void copy(qint64 segment, TimeRange range, StateLog& target);
    static void remove(SqliteFile& database, qint64 segment);

private:
    struct Writer {
        Records records;
        qint64 segment = 0;
        qint64 frames = 0;
        TimeRange times;
        qint64 bytes = 0;
        qint64 firstFrameBytes = 0;
        QByteArray lastFrame;
    };
    /// False ends the reading.
    using Visitor = std::function<bool(Instant, const QList<Record>&)>;

    void write(Writer& writer, Instant time, const QList<Record>& records);
    QMap<QString, std::pair<qint64, bool>> segmentsAt(std::optional<Instant> time);
    /// False if a frame could not be read.
    bool read(qint64 segment, Instant upTo, const Visitor& visit);

    SqliteFile& m_database;
    QHash<QString, Writer> m_writers;
    qint64 m_lastSegment;
    qint64 m_segmentBytes = qint64{32} * 1024 * 1024;
};

} // namespace hw
