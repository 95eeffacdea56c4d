#pragma once

#include "models/history/history_file.h"

#include <QDeadlineTimer>
#include <QLockFile>

namespace hw {

/// Where a history is to be kept.
struct HistoryPlan {
    enum class Kind : std::uint8_t {
        Memory,    ///< Nothing outlasts the program.
        Own,       ///< A workspace's store. Whatever is wrong with it, monitoring goes on.
        Recording, ///< An incident file to append to. Monitoring goes on unless the file is refused.
        Incident,  ///< An incident file to look at.
    };

    Kind kind = Kind::Memory;
    QString path;
    /// The file of the workspace that is watched, if there is one. Only its first instance stores and alerts.
    QString workspace;
    QString name;
    bool simulated = false;
    HistoryLimits limits;

    /// A workspace's store, in the platform's data folder.
    static QString pathFor(const QString& workspace);
};

/// The file that `path` leads to through any symbolic links, whether or not it exists yet.
QString realPath(const QString& path);

/// A HistoryFile opened by its plan, with the locks that make it this instance's. It always has a HistoryFile:
/// where the planned file cannot be had, one in memory, and then `fault` says why.
class FileKeeper {
public:
    /// An Incident fails if it cannot be read. A Recording fails only as a mistake: its folder is missing, or the
    /// file is foreign, newer, of the other sort of data, has a hard link, or is being written.
    static Result<std::unique_ptr<FileKeeper>> open(const HistoryPlan& plan);

    HistoryFile& history() { return *m_history; }
    const HistoryPlan& plan() const { return m_plan; }
    bool first() const { return m_first; }
    /// It was not the first, but the instance that was has gone.
    bool couldBeFirst() const;
    bool onDisk() const { return m_onDisk; }
    /// Empty unless the history is in memory against the plan.
    const QString& fault() const { return m_fault; }
    /// The name that a damaged file was last given; empty if there has been none.
    const QString& setAsideAs() const { return m_setAsideAs; }

    void setLimits(HistoryLimits limits);
    /// While writes fail, an empty file beside the history says so, for which even a full disk has room. One that
    /// is there at the start shows that the last run's end was lost.
    void markUnsaved(bool unsaved);
    bool markedUnsaved() const { return m_markedUnsaved; }
    /// Takes the locks that a full disk had no room for, or that were deleted with their folder.
    void renewLocks();
    /// Whether its file is damaged, has gone or been emptied, or could not be had and is due to be tried again.
    bool needsRepair() const;
    /// Tries to put that right. True if `history` is another since.
    bool repair();

private:
    explicit FileKeeper(HistoryPlan plan);

    void lockWorkspace();
    Result<void> lockFile();
    Result<void> openFile();
    Result<void> openForWriting();
    Result<void> setAside();
    void fallBackOnMemory(const QString& fault);

    HistoryPlan m_plan;
    /// Where the plan's path leads.
    QString m_path;
    std::unique_ptr<QLockFile> m_workspaceLock;
    std::unique_ptr<QLockFile> m_fileLock;
    std::unique_ptr<HistoryFile> m_history;
    HistoryLimits m_limits;
    bool m_first = true;
    bool m_onDisk = false;
    bool m_markedUnsaved = false;
    QString m_fault;
    QString m_setAsideAs;
    QDeadlineTimer m_nextTry;
};

} // namespace hw
