#include "models/history/file_keeper.h"

#include "models/core/user_folders.h"
#include "models/history/file_format.h"
#include "models/history/link_count.h"
#include "models/text/wording.h"

#include <QCryptographicHash>
#include <QDir>
#include <QElapsedTimer>
#include <QOperatingSystemVersion>

namespace hw {
namespace {

/// Null if another process holds it. One that cannot be made at all, as on a full disk, holds nobody back.
std::unique_ptr<QLockFile> takeLock(const QString& path) {
    auto lock = std::make_unique<QLockFile>(path + ".lock");
    lock->setStaleLockTime(0);
    if (lock->tryLock() || lock->error() != QLockFile::LockFailedError)
        return lock;
    // The process that the file names says little in a container. This fails while any holder lives.
    lock->removeStaleLockFile();
    lock->tryLock();
    // Nor does one that is left on a disk that has turned read-only.
    const bool held = !lock->isLocked() && lock->error() == QLockFile::LockFailedError &&
                      QFileInfo(QFileInfo(path).absolutePath()).isWritable();
    return held ? nullptr : std::move(lock);
}

QString unsavedMarkOf(const QString& path) {
    return path + ".unsaved";
}

void makePrivateFolderFor(const QString& path) {
    if (const QString folder = QFileInfo(path).absolutePath(); !QFileInfo::exists(folder) && QDir().mkpath(folder))
        QFile::setPermissions(folder, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
}

/// The lock and SQLite's journal both go by the file's name, so neither holds under another.
Result<void> checkHasOneName(const QString& path) {
    if (!QFileInfo(path).isFile() || hardLinkCount(path) <= 1)
        return {};
    return invalid(path + " has a hard link, through which another Highwater could be writing it: remove the link");
}

/// A file that the disk will not give up is not known to be damaged.
bool isDamagedAtSecondLook(const QString& path) {
    const auto database = SqliteFile::open(path, SqliteFile::Access::Read);
    if (!database)
        return database.error().kind == Failure::Kind::Damaged;
    (*database)->check(digest::Tables::All);
    return (*database)->damaged();
}

} // namespace

QString realPath(const QString& path) {
    constexpr int mostLinks = 40;
    QFileInfo file(path);
    for (int links = 0; links < mostLinks; ++links) {
        if (file.dir().exists())
            file = QFileInfo(QDir(file.dir().canonicalPath()).filePath(file.fileName()));
        if (!file.isSymbolicLink())
            break;
        file = QFileInfo(file.symLinkTarget());
    }
    return file.absoluteFilePath();
}

QString HistoryPlan::pathFor(const QString& workspace) {
    // The file may not exist yet, and must have the same store once it does.
    const QFileInfo file(workspace);
    const QString folder = file.dir().exists() ? file.dir().canonicalPath() : file.absolutePath();
    QString identity = file.exists() ? file.canonicalFilePath() : QDir(folder).filePath(file.fileName());
    // There, a path names the same file in any letter case.
    if (QOperatingSystemVersion::currentType() == QOperatingSystemVersion::Windows)
        identity = identity.toLower();
    return QString("%1/history/%2-%3.highwater")
        .arg(dataFolder(), QFileInfo(identity).completeBaseName().left(40),
             QCryptographicHash::hash(identity.toUtf8(), QCryptographicHash::Sha256).toHex().left(12));
}

FileKeeper::FileKeeper(HistoryPlan plan)
    : m_plan(std::move(plan)),
      m_path(m_plan.path.isEmpty() ? QString() : realPath(m_plan.path)),
      m_limits(m_plan.limits) {}

Result<std::unique_ptr<FileKeeper>> FileKeeper::open(const HistoryPlan& plan) {
    using enum HistoryPlan::Kind;
    std::unique_ptr<FileKeeper> store(new FileKeeper(plan));
    store->lockWorkspace();
    if (plan.kind == Memory || (plan.kind == Own && !store->m_first)) {
        store->fallBackOnMemory({});
        return store;
    }
    if (plan.kind == Recording && !QFileInfo(store->m_path).dir().exists())
        return invalid("cannot write " + plan.path + ": its folder does not exist");
    store->m_markedUnsaved = QFileInfo::exists(unsavedMarkOf(store->m_path));
    const auto opened = plan.kind == Incident ? store->openFile() : store->openForWriting();
    if (opened)
        return store;
    if (plan.kind == Incident || (plan.kind == Recording && opened.error().kind == Failure::Kind::Invalid))
        return fail(opened.error());
    store->fallBackOnMemory(opened.error().message);
    return store;
}

void FileKeeper::lockWorkspace() {
    if (m_plan.workspace.isEmpty())
        return;
    const QString own = HistoryPlan::pathFor(m_plan.workspace);
    makePrivateFolderFor(own);
    m_workspaceLock = takeLock(realPath(own));
    m_first = m_workspaceLock != nullptr;
}

bool FileKeeper::couldBeFirst() const {
    return !m_first && takeLock(realPath(HistoryPlan::pathFor(m_plan.workspace)));
}

Result<void> FileKeeper::lockFile() {
    // The workspace's own store has the workspace's lock.
    const bool locked = (m_fileLock && m_fileLock->isLocked()) ||
                        (m_workspaceLock && m_workspaceLock->isLocked() &&
                         realPath(m_path) == realPath(HistoryPlan::pathFor(m_plan.workspace)));
    if (locked)
        return {};
    m_fileLock = takeLock(m_path);
    if (!m_fileLock)
        return invalid("another Highwater is writing " + m_plan.path);
    return {};
}

Result<void> FileKeeper::openForWriting() {
    if (m_plan.kind == HistoryPlan::Kind::Own)
        makePrivateFolderFor(m_path);
    if (auto ours = lockFile().and_then([this] { return checkHasOneName(m_path); }); !ours)
        return ours;
    const auto seemsDamaged = [](const Result<void>& result) {
        return !result && result.error().kind == Failure::Kind::Damaged;
    };
    auto opened = openFile();
    // SQLite also calls a file damaged when the disk fails a read.
    if (seemsDamaged(opened))
        opened = openFile();
    if (!seemsDamaged(opened))
        return opened;
    if (m_plan.kind == HistoryPlan::Kind::Recording && !format::isOurs(m_path))
        return invalid(opened.error().message);
    return setAside().and_then([this] { return openFile(); });
}

/// Changes nothing of this unless it succeeds.
Result<void> FileKeeper::openFile() {
    // Checking all of a large store at once would hold up the first polls.
    constexpr qint64 largestChecked = qint64{64} * 1024 * 1024;
    const bool reading = m_plan.kind == HistoryPlan::Kind::Incident;
    auto opened = SqliteFile::open(m_path, reading ? SqliteFile::Access::Read : SqliteFile::Access::Write);
    if (!opened)
        return fail(opened.error());
    SqliteFile& database = **opened;
    const bool checksAll = reading || QFileInfo(m_path).size() < largestChecked;
    if (reading && database.value(format::overlongValue).isValid())
        database.markTooLarge();
    else
        database.check(checksAll ? digest::Tables::All : digest::Tables::Small);
    const QVariant simulated = database.value("SELECT value FROM meta WHERE key = 'simulated'");
    if (database.failedReads() > 0)
        return fail(database.lastFailure());
    if (!reading && simulated.isValid() && simulated.toBool() != m_plan.simulated)
        return invalid(m_plan.path + (m_plan.simulated
                                          ? " holds real data, which the demo's must not be mixed with"
                                          : " holds the demo's data, which real data must not be mixed with"));
    auto history = std::make_unique<HistoryFile>(std::move(*opened));
    if (database.failedReads() > 0) {
        database.stopWriting();
        return fail(database.lastFailure());
    }
    if (!checksAll)
        history->checkLargeTables();
    m_history = std::move(history);
    m_onDisk = true;
    m_fault.clear();
    setLimits(m_limits);
    m_history->setMeta("name", m_plan.name);
    m_history->setMeta("simulated", m_plan.simulated);
    // An excerpt that is recorded onto no longer ends where it was cut.
    database.queue("DELETE FROM meta WHERE key = 'to' AND value IS NOT NULL");
    return {};
}

void FileKeeper::setLimits(HistoryLimits limits) {
    constexpr qint64 mostInMemory = qint64{96} * 1024 * 1024;
    m_limits = limits;
    if (!m_onDisk)
        limits.bytes = std::min(limits.bytes, mostInMemory);
    m_history->setLimits(limits);
}

void FileKeeper::markUnsaved(bool unsaved) {
    if (unsaved == m_markedUnsaved || m_plan.kind == HistoryPlan::Kind::Incident || m_path.isEmpty())
        return;
    QFile mark(unsavedMarkOf(m_path));
    m_markedUnsaved = unsaved && mark.open(QIODevice::WriteOnly);
    if (!unsaved)
        mark.remove();
}

void FileKeeper::renewLocks() {
    for (QLockFile* lock : {m_workspaceLock.get(), m_fileLock.get()}) {
        if (!lock || QFileInfo::exists(lock->fileName()))
            continue;
        if (lock == m_workspaceLock.get())
            makePrivateFolderFor(lock->fileName());
        lock->unlock();
        lock->tryLock();
    }
}

bool FileKeeper::needsRepair() const {
    if (m_plan.kind == HistoryPlan::Kind::Incident)
        return false;
    if (m_history->database().damaged())
        return true;
    return m_onDisk ? QFileInfo(m_path).size() == 0 : !m_fault.isEmpty() && m_nextTry.hasExpired();
}

bool FileKeeper::repair() {
    bool damaged = m_history->database().damaged();
    const bool inDoubt = m_history->database().damageInDoubt();
    if (!m_onDisk && damaged) {
        fallBackOnMemory(m_fault);
        return true;
    }
    const bool wasOnDisk = m_onDisk;
    if (wasOnDisk) {
        m_history->database().stopWriting();
        m_history.reset();
    }
    QElapsedTimer trying;
    trying.start();
    if (inDoubt)
        damaged = isDamagedAtSecondLook(m_path);
    const auto opened = (damaged ? setAside() : Result<void>()).and_then([this] { return openForWriting(); });
    if (opened)
        return true;
    // Trying takes no more than a twentieth of the time.
    m_nextTry.setRemainingTime(20 * trying.elapsed());
    m_fault = opened.error().message;
    if (wasOnDisk)
        fallBackOnMemory(m_fault);
    return wasOnDisk;
}

Result<void> FileKeeper::setAside() {
    const QString aside = m_path + timeText(Clock().now(), Zone::Utc, "'.damaged-'yyyyMMdd-HHmmss-zzz");
    if (!QDir().rename(m_path, aside))
        return fail(Failure::Kind::Storage, m_plan.path + " is damaged, and cannot be moved aside");
    QDir().rename(m_path + "-journal", aside + "-journal");
    m_setAsideAs = aside;
    return {};
}

void FileKeeper::fallBackOnMemory(const QString& fault) {
    m_onDisk = false;
    m_fault = fault;
    auto database = SqliteFile::open({}, SqliteFile::Access::Write);
    if (!database)
        qFatal("Highwater cannot run: %s", qPrintable(database.error().message));
    m_history = std::make_unique<HistoryFile>(std::move(*database));
    m_history->setMeta("name", m_plan.name);
    m_history->setMeta("simulated", m_plan.simulated);
    setLimits(m_limits);
}

} // namespace hw
