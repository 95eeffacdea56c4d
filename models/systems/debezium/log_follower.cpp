#include "models/systems/debezium/log_follower.h"

#include "models/core/rotatable_file.h"

#include <QDateTime>

namespace hw::debezium {
namespace {

constexpr qint64 headSize = 512;
constexpr qint64 chunkSize = qint64{1024} * 1024;
constexpr int chunksPerRead = 64;

} // namespace

bool LogFollower::replaced() const {
    QFile atPath;
    return !openRotatable(atPath, m_path) || atPath.size() < m_file.pos() ||
           !atPath.read(headSize).startsWith(m_head);
}

void LogFollower::readOpenFile() {
#ifdef Q_OS_WIN
    // Wine's C library reads no more of a file once it has met the end, until it is told to seek.
    m_file.seek(m_file.pos());
#endif
    m_caughtUp = false;
    for (int chunk = 0; chunk < chunksPerRead && !m_caughtUp; ++chunk) {
        const QByteArray bytes = m_file.read(chunkSize);
        m_caughtUp = bytes.size() < chunkSize;
        if (m_head.isEmpty()) {
            const auto encoding = QStringConverter::encodingForData(bytes).value_or(QStringConverter::Utf8);
            m_decoder = encoding == QStringConverter::Utf8 ? QStringDecoder() : QStringDecoder(encoding);
        }
        m_head += bytes.left(headSize - m_head.size());
        const QByteArray utf8 = m_decoder.isValid() ? QString(m_decoder(bytes)).toUtf8() : bytes;
        // The last line may still be being written, so it waits for its newline.
        QList<QByteArray> lines = (m_partialLine + utf8).split('\n');
        m_partialLine = lines.takeLast().right(chunkSize);
        for (const QByteArray& line : std::as_const(lines)) {
            m_scanner.addLine(line.contains(Notification::logMarker) ? QString::fromUtf8(line) : QString());
            m_clues.addLine(line);
        }
    }
}

LogClues LogFollower::takeClues() {
    // QFile keeps the times that it first saw, until it is asked for the size.
    std::ignore = m_file.size();
    const QDateTime written = m_file.fileTime(QFileDevice::FileModificationTime);
    const Duration sinceWritten(std::max<qint64>(0, written.msecsTo(QDateTime::currentDateTimeUtc())));
    LogClues found = m_clues.take();
    for (LogClue& clue : found.clues)
        clue.age += sinceWritten;
    return found;
}

Result<Harvest> LogFollower::read() {
    Harvest harvest;
    if (m_file.isOpen() && replaced()) {
        // A rotated file is still open, and its last lines are read first. A truncated one has nothing more to
        // give.
        const qint64 place = m_file.pos();
        m_caughtUp = true;
        if (m_file.seek(0) && m_file.read(m_head.size()) == m_head && m_file.seek(place))
            readOpenFile();
        harvest = m_scanner.take(false);
        if (m_caughtUp)
            m_file.close();
    }
    if (harvest.notifications.isEmpty() || QFile::exists(m_path)) {
        if (!m_file.isOpen()) {
            if (const auto opened = openRotatable(m_file, m_path); !opened)
                return invalid(QString("cannot read the log %1: %2").arg(m_path, opened.error().message));
            m_scanner = TextScanner(true);
            m_head.clear();
            m_partialLine.clear();
        }
        readOpenFile();
        harvest.append(m_scanner.take(false));
    }
    return harvest;
}

} // namespace hw::debezium
