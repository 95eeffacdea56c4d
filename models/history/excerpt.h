#pragma once

#include "models/history/history.h"

#include <QTemporaryDir>

namespace hw {

/// Copies a range of a History into an incident file, a little at a time so that polling goes on. Trackers'
/// memories and undelivered alerts stay behind. The file appears whole, or not at all, as when a read fails.
class Excerpt {
public:
    static Result<std::unique_ptr<Excerpt>> begin(History& history, TimeRange range, const QString& path);

    /// True once the file is in place.
    Result<bool> step(History& history);

private:
    Excerpt(TimeRange range, QString path);

    Result<void> finish(History& history);

    TimeRange m_range;
    QString m_path;
    QTemporaryDir m_folder;
    std::unique_ptr<History> m_target;
    QList<qint64> m_blocks;
    QList<qint64> m_segments;
};

} // namespace hw
