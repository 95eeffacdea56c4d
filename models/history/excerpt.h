#pragma once

#include "models/history/history_file.h"

#include <QTemporaryDir>

namespace hw {

/// Copies a range of a HistoryFile into an incident file, a little at a time so that polling goes on. Trackers'
/// memories and undelivered alerts stay behind. The file appears whole, or not at all, as when a read fails.
class Excerpt {
public:
    static Result<std::unique_ptr<Excerpt>> begin(HistoryFile& history, TimeRange range, const QString& path);

    /// True once the file is in place.
    Result<bool> step(HistoryFile& history);

private:
    Excerpt(TimeRange range, QString path);

    Result<void> finish(HistoryFile& history);

    TimeRange m_range;
    QString m_path;
    QTemporaryDir m_folder;
    std::unique_ptr<HistoryFile> m_target;
    QList<qint64> m_blocks;
    QList<qint64> m_segments;
};

} // namespace hw
