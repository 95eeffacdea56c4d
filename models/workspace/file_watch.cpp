#include "models/workspace/file_watch.h"

#include <QDateTime>
#include <QTimer>

namespace hw {

FileWatch::FileWatch(const QString& path) {
    using Stamp = std::pair<QDateTime, qint64>;
    const auto look = [this, path, seen = Stamp(), read = Stamp({}, 0)]() mutable {
        const QFileInfo file(path);
        const Stamp stamp{file.lastModified(), file.size()};
        // A file that is still being written is left until it has stood still.
        const bool standsStill = stamp == seen;
        seen = stamp;
        if (!standsStill || stamp == read)
            return;
        read = stamp;
        postTo(this, [this, loaded = Workspace::load(path)] { announce(loaded); });
    };
    m_worker.post([context = m_worker.context(), look] {
        auto* timer = new QTimer(context);
        timer->callOnTimeout(timer, look);
        timer->start(500ms);
    });
}

void FileWatch::announce(const Result<Workspace>& loaded) {
    if (loaded)
        emit edited(*loaded);
    else
        emit spoiled(loaded.error());
}

} // namespace hw
