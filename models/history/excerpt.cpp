#include "models/history/excerpt.h"

#include <QFileInfo>

#include <filesystem>

namespace hw {

Excerpt::Excerpt(TimeRange range, QString path)
    : m_range(range), m_path(std::move(path)), m_folder(QFileInfo(m_path).absoluteFilePath() + ".XXXXXX") {}

Result<std::unique_ptr<Excerpt>> Excerpt::begin(HistoryFile& history, TimeRange range, const QString& path) {
    std::unique_ptr<Excerpt> excerpt(new Excerpt(range, path));
    if (!excerpt->m_folder.isValid())
        return invalid("cannot write " + path + ": " + excerpt->m_folder.errorString());
    auto target = SqliteFile::open(excerpt->m_folder.filePath("draft"), SqliteFile::Access::Write);
    if (!target)
        return fail(target.error());
    excerpt->m_target = std::make_unique<HistoryFile>(std::move(*target));

    history.series().sealAll();
    if (const auto committed = history.database().commit(); !committed)
        return fail(committed.error());
    const qint64 failedBefore = history.database().failedReads();
    const auto into = [](QList<qint64>& ids) {
        return [&ids](const QSqlQuery& row) { ids << row.value(0).toLongLong(); };
    };
    history.database().select("SELECT id FROM blocks WHERE last >= ? AND first <= ?",
                              {sqlTime(range.from), sqlTime(range.to)}, into(excerpt->m_blocks));
    // A file that is open only for reading keeps its unfinished blocks as they are.
    history.database().select("SELECT DISTINCT id >> 32 FROM rounds WHERE time BETWEEN ? AND ?",
                              {sqlTime(range.from), sqlTime(range.to)}, into(excerpt->m_blocks));
    // Each source's last segment before the range says what was known at its start.
    history.database().select("SELECT id FROM segments WHERE first <= ? AND (last >= ? OR id IN "
                              "(SELECT max(id) FROM segments WHERE first <= ? GROUP BY source)) ORDER BY id",
                              {sqlTime(range.to), sqlTime(range.from), sqlTime(range.from)},
                              into(excerpt->m_segments));
    if (history.database().failedReads() != failedBefore)
        return fail(history.database().lastFailure());
    if (excerpt->m_segments.isEmpty())
        return invalid("nothing was recorded in that range");
    return excerpt;
}

Result<bool> Excerpt::step(HistoryFile& history) {
    const qint64 failedBefore = history.database().failedReads();
    if (!m_blocks.isEmpty())
        history.series().copy(m_blocks.takeFirst(), m_range, m_target->database());
    else if (!m_segments.isEmpty())
        history.states().copy(m_segments.takeFirst(), m_range, m_target->states());
    else
        return finish(history).map([] { return true; });
    if (history.database().failedReads() != failedBefore)
        return fail(history.database().lastFailure());
    return m_target->database().commit().map([] { return false; });
}

Result<void> Excerpt::finish(HistoryFile& history) {
    constexpr qint64 worthACommit = qint64{8} * 1024 * 1024;
    const qint64 failedBefore = history.database().failedReads();
    Result<void> written;
    history.entries({}, m_range, HistoryFile::Order::OldestFirst, [&](const HistoryFile::Entry& entry) {
        m_target->put(entry);
        if (m_target->database().queuedBytes() > worthACommit)
            written = m_target->database().commit();
        return written.has_value();
    });
    if (!written)
        return written;
    for (const char* key : {"name", "simulated"})
        m_target->setMeta(key, history.meta(key));
    if (history.database().failedReads() != failedBefore)
        return fail(history.database().lastFailure());
    m_target->setMeta("from", sqlTime(m_range.from));
    m_target->setMeta("to", sqlTime(m_range.to));
    if (auto committed = m_target->database().commit(); !committed)
        return committed;
    m_target.reset();
    std::error_code error;
    std::filesystem::rename(QFileInfo(m_folder.filePath("draft")).filesystemFilePath(),
                            QFileInfo(m_path).filesystemFilePath(), error);
    if (error)
        return invalid("cannot write " + m_path + ": " + QString::fromStdString(error.message()));
    return {};
}

} // namespace hw
