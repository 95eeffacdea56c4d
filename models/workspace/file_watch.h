#pragma once

#include "models/core/worker.h"
#include "models/workspace/workspace.h"

#include <QObject>

namespace hw {

/// Notices edits to a workspace file, and reads it, off the calling thread. It looks twice a second, which works
/// with editors that replace the file and on network drives alike.
class FileWatch : public QObject {
    Q_OBJECT

public:
    explicit FileWatch(const QString& path);

signals:
    void edited(const hw::Workspace& workspace);
    void spoiled(const hw::Failure& failure);

private:
    void announce(const Result<Workspace>& loaded);

    Worker m_worker{"workspace"};
};

} // namespace hw
