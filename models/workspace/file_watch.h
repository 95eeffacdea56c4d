#pragma once

#include "models/core/worker.h"
#include "models/workspace/workspace.h"

#include <QObject>

#include <atomic>

namespace hw {

/// Notices edits to a workspace file, and reads it, off the calling thread. It looks twice a second, which works
/// with editors that replace the file and on network drives alike.
class FileWatch : public QObject {
    Q_OBJECT

public:
    explicit FileWatch(const QString& path);

    /// Drops a reading that is on its way, which may be older than what the caller has, and reads the file again.
    void startOver() { ++m_round; }

signals:
    void edited(const hw::Workspace& workspace);
    void spoiled(const hw::Failure& failure);

private:
    void announce(const Result<Workspace>& loaded, int round);

    std::atomic<int> m_round = 0;
    Worker m_worker{"workspace"};
};

} // namespace hw
