#pragma once

#include "models/core/clock.h"
#include "models/core/result.h"
#include "models/history/row_digest.h"

#include <QSqlDatabase>
#include <QSqlQuery>
#include <QVariant>

#include <algorithm>
#include <functional>
#include <map>
#include <memory>

namespace hw {

/// One history file, or the same in memory. Writes wait in a queue and go to the disk in one transaction, and they
/// go on waiting, within a bound, for as long as the disk refuses them. It belongs to one thread.
///
/// A read that fails is never mistaken for one that found nothing: work that deletes or replaces what it has read
/// goes through `readsAll`. Once the file is known to be damaged, nothing more is written to it.
class SqliteFile {
public:
    enum class Access : std::uint8_t { Read, Write };

    /// Writing creates a file that is missing or empty; an empty `path` is memory. A foreign or newer file fails as
    /// Invalid, a damaged one as Damaged, and one that the disk withholds as Storage. None is changed.
    static Result<std::unique_ptr<SqliteFile>> open(const QString& path, Access access);
    ~SqliteFile();
    Q_DISABLE_COPY_MOVE(SqliteFile)

    /// Every `sql` is a literal, since its statement is kept under its address.
    void queue(const char* sql, const QVariantList& values = {});
    Result<void> commit();
    /// Runs a statement at once. It is for the work that a commit does besides the queue's.
    bool execute(const char* sql, const QVariantList& values = {}) { return run(sql, values) != nullptr; }

    /// Sees only what has been committed. `visit` must not commit, nor run the same statement. False if the read
    /// failed, which may be after some of the rows.
    bool select(const char* sql, const QVariantList& values, const std::function<void(const QSqlQuery&)>& visit);
    /// The same, until `visit` returns false.
    bool selectWhile(const char* sql, const QVariantList& values,
                     const std::function<bool(const QSqlQuery&)>& visit);
    /// The first column of the last row; invalid if there is none.
    QVariant value(const char* sql, const QVariantList& values = {});

    /// Runs the selects of `work` under one lock, where each would take its own. It must not commit.
    void readTogether(const std::function<void()>& work);
    /// Runs `work`, which must not commit. If one of its reads fails or meets damage, this takes back all that it
    /// queued, and is false.
    bool readsAll(const std::function<void()>& work);
    /// How many reads have failed or met damage so far.
    qint64 failedReads() const { return m_failedReads; }
    Failure lastFailure() const;
    /// The last failure was only that another program had the file locked.
    bool busy() const { return m_busy; }

    bool writable() const { return m_access == Access::Write; }
    /// Gives up the queue, and takes no more writes.
    void stopWriting();
    qint64 queuedBytes() const { return m_queuedBytes; }
    /// Gives up what is queued, after which writers must start afresh.
    void dropQueue();
    qint64 usedBytes();

    /// Looks for damage in those tables. With all of them, it reads the whole file.
    void check(digest::Tables tables);
    /// Gives digests to a file that has none yet, for which it reads the whole file.
    void ensureDigests();
    bool damaged() const { return m_damaged; }
    /// Only SQLite says that it is damaged, as it also does when the disk fails a read.
    bool damageInDoubt() const { return m_damaged && !m_damageSeen; }
    void markDamaged();
    /// A file that is only read asked for more memory than it may have, so something of it was left out.
    bool tooLarge() const { return m_tooLarge; }
    void markTooLarge();

private:
    SqliteFile(const QString& path, Access access);

    static Result<void> create(const QString& path);
    Result<void> makeTables();
    Result<void> checkTables();
    bool connect();
    bool runOnce(const QStringList& statements);
    Result<void> transact(const std::function<bool()>& work);
    bool runQueue();
    QSqlQuery* run(const char* sql, const QVariantList& values = {});
    void noteFailure(const QSqlError& error);

    QString m_path;
    Access m_access;
    QSqlDatabase m_sql;
    std::map<const char*, QSqlQuery> m_statements;
    QList<std::pair<const char*, QVariantList>> m_queue;
    qint64 m_queuedBytes = 0;
    QString m_error;
    qint64 m_failedReads = 0;
    bool m_busy = false;
    bool m_damaged = false;
    bool m_damageSeen = false;
    bool m_tooLarge = false;
};

inline QVariant sqlTime(Instant time) {
    return qint64{unixMs(time)};
}
/// Within what sums of times can take, whatever the file says.
inline Instant timeIn(const QVariant& stored) {
    return fromUnixMs(std::clamp<qint64>(stored.toLongLong(), 0, qint64{1} << 47));
}
/// Qt would store a null string as NULL, which equals nothing.
inline QVariant sqlText(const QString& text) {
    return text.isNull() ? QStringLiteral("") : text;
}

} // namespace hw
