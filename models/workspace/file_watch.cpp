#include "models/workspace/file_watch.h"

#include <QDateTime>
#include <QTimer>

namespace hw {

FileWatch::FileWatch(const QString& path) {
    using Stamp = std::pair<QDateTime, qint64>;
    const auto look = [this, path, seen = Stamp(), read = Stamp(), round = -1]() mutable {
        // This is the stamp of a file that does not exist, so one that has not been saved yet is not read.
        if (const int latest = m_round; std::exchange(round, latest) != latest)
            read = Stamp({}, 0);
        const QFileInfo file(path);
        const Stamp stamp{file.lastModified(), file.size()};
        // A file that is still being written is left until it has stood still.
        const bool standsStill = stamp == seen;
        seen = stamp;
        if (!standsStill || stamp == read)
            return;
        read = stamp;
        postTo(this, [this, round, loaded = Workspace::load(path)] { announce(loaded, round); });
    };
    m_worker.post([context = m_worker.context(), look] {
        auto* timer = new QTimer(context);
        timer->callOnTimeout(timer, look);
        timer->start(500ms);
    });
}

void FileWatch::announce(const Result<Workspace>& loaded, int round) {
    if (round != m_round)
        return;
    if (loaded)
        emit edited(*loaded);
    else
        emit spoiled(loaded.error());
}

} // namespace hw
