#include "models/history/sqlite_file.h"

#include "models/history/file_format.h"

#include <QFileInfo>
#include <QSqlError>
#include <QTemporaryFile>
#include <QUuid>

#include <filesystem>

namespace hw {
namespace {

/// A crash in the middle of a commit leaves a journal, which even a reader must roll back.
bool needsRollback(const QString& path) {
    return QFileInfo(path + "-journal").size() > 0 && QFileInfo(path).isWritable();
}

/// Must come before any connection. Qt 6.4 sets up its drivers at their first use, without a lock,
/// and if two threads do that at once the program never exits.
bool hasSqliteDriver() {
    static const bool available = QSqlDatabase::isDriverAvailable("QSQLITE");
    return available;
}

} // namespace

SqliteFile::SqliteFile(const QString& path, Access access)
    : m_path(path), m_access(access), m_sql(QSqlDatabase::addDatabase("QSQLITE", QUuid::createUuid().toString())) {
    m_sql.setDatabaseName(path.isEmpty() ? ":memory:" : QFileInfo(path).absoluteFilePath());
    // A writer must not keep polling waiting for a reader; its queue is tried again.
    m_sql.setConnectOptions(writable()            ? "QSQLITE_BUSY_TIMEOUT=500"
                            : needsRollback(path) ? "QSQLITE_BUSY_TIMEOUT=10000"
                                                  : "QSQLITE_BUSY_TIMEOUT=10000;QSQLITE_OPEN_READONLY");
    connect();
}

bool SqliteFile::connect() {
    if (!m_sql.open()) {
        noteFailure(m_sql.lastError());
        return false;
    }
    // A file from elsewhere could bring views and triggers, which run when tables are used.
    return runOnce({"PRAGMA trusted_schema = OFF", "PRAGMA cell_size_check = ON"});
}

bool SqliteFile::runOnce(const QStringList& statements) {
    return m_sql.isOpen() && std::ranges::all_of(statements, [this](const QString& statement) {
               QSqlQuery query(m_sql);
               if (query.exec(statement))
                   return true;
               noteFailure(query.lastError());
               return false;
           });
}

SqliteFile::~SqliteFile() {
    const QString name = m_sql.connectionName();
    m_statements.clear();
    m_sql = {};
    QSqlDatabase::removeDatabase(name);
}

Result<std::unique_ptr<SqliteFile>> SqliteFile::open(const QString& path, Access access) {
    if (!hasSqliteDriver())
        return fail(Failure::Kind::Storage, "Qt's SQLite plugin is not installed");
    if (!path.isEmpty()) {
        const QFileInfo file(path);
        const bool isNew = access == Access::Write && (!file.exists() || (file.isFile() && file.size() == 0));
        if (const auto usable = isNew ? create(path) : format::checkHeader(path); !usable)
            return fail(usable.error());
    }
    std::unique_ptr<SqliteFile> database(new SqliteFile(path, access));
    const auto ready = path.isEmpty() ? database->makeTables() : database->checkTables();
    if (!ready)
        return fail(ready.error());
    if (!path.isEmpty() && database->writable() && !database->runOnce(digest::logStatements()))
        return fail(database->lastFailure());
    return database;
}

Result<void> SqliteFile::create(const QString& path) {
    // It appears whole or not at all, and private to the user.
    QTemporaryFile draft(QFileInfo(path).absoluteFilePath() + ".XXXXXX");
    if (!draft.open())
        return fail(Failure::Kind::Storage, "cannot write " + path + ": " + draft.errorString());
    const QString name = draft.fileName();
    draft.close();
    if (const auto made = SqliteFile(name, Access::Write).makeTables(); !made)
        return fail(Failure::Kind::Storage, QString(made.error().message).replace(name, path));
    draft.setAutoRemove(false);
    draft.setFileName({});
    std::error_code error;
    std::filesystem::rename(QFileInfo(name).filesystemFilePath(), QFileInfo(path).filesystemFilePath(), error);
    if (!error)
        return {};
    QFile::remove(name);
    return fail(Failure::Kind::Storage, "cannot write " + path + ": " + QString::fromStdString(error.message()));
}

Result<void> SqliteFile::makeTables() {
    // An hour of a noisy series is about 5 KB. Such rows fill small pages, and leave part of each large one empty.
    const QStringList statements = QStringList{"PRAGMA page_size = 1024", "PRAGMA auto_vacuum = FULL", "BEGIN",
                                               QString("PRAGMA application_id = %1").arg(format::applicationId),
                                               QString("PRAGMA user_version = %1").arg(format::version)} +
                                   format::schema() +
                                   // The digests of empty tables are all zero.
                                   QStringList{"INSERT INTO meta VALUES ('digest', x'00')", "COMMIT"};
    if (!runOnce(statements))
        return fail(lastFailure());
    return {};
}

Result<void> SqliteFile::checkTables() {
    QStringList found;
    select("SELECT sql FROM sqlite_master WHERE sql IS NOT NULL ORDER BY rowid", {},
           [&](const QSqlQuery& row) { found << row.value(0).toString(); });
    if (m_error.isEmpty() && found != format::schema()) {
        m_damaged = true;
        m_error = "its tables are not those of its format";
    }
    if (!m_error.isEmpty())
        return fail(lastFailure());
    return {};
}

Failure SqliteFile::lastFailure() const {
    const QString name = m_path.isEmpty() ? "the history in memory" : m_path;
    if (m_damaged)
        return {Failure::Kind::Damaged, name + " is damaged" + (m_error.isEmpty() ? "" : ": " + m_error)};
    if (m_tooLarge)
        return {Failure::Kind::Invalid, name + " is too large to show: it passes the limits on an incident file"};
    return {Failure::Kind::Storage, QString("cannot %1 %2: %3").arg(writable() ? "write" : "read", name, m_error)};
}

void SqliteFile::noteFailure(const QSqlError& error) {
    constexpr int locked = 5;
    constexpr int corrupt = 11;
    constexpr int notADatabase = 26;
    const int code = error.nativeErrorCode().toInt() & 0xff;
    m_busy = code == locked;
    m_damaged = m_damaged || code == corrupt || code == notADatabase;
    m_error = error.databaseText();
}

QSqlQuery* SqliteFile::run(const char* sql, const QVariantList& values) {
    if (!m_sql.isOpen())
        return nullptr;
    const auto [statement, isNew] = m_statements.try_emplace(sql, m_sql);
    QSqlQuery& query = statement->second;
    query.setForwardOnly(true);
    if (!isNew || query.prepare(sql)) {
        for (int place = 0; place < values.size(); ++place)
            query.bindValue(place, values[place]);
        if (query.exec())
            return &query;
    }
    noteFailure(query.lastError());
    m_statements.erase(statement);
    return nullptr;
}

bool SqliteFile::selectWhile(const char* sql, const QVariantList& values,
                             const std::function<bool(const QSqlQuery&)>& visit) {
    QSqlQuery* query = run(sql, values);
    if (!query) {
        ++m_failedReads;
        return false;
    }
    bool wanted = true;
    while (wanted && query->next())
        wanted = visit(*query);
    // A read that fails part of the way ends as quietly as one that has no more rows.
    const QSqlError error = query->lastError();
    query->finish();
    if (!error.isValid())
        return true;
    noteFailure(error);
    ++m_failedReads;
    return false;
}

bool SqliteFile::select(const char* sql, const QVariantList& values,
                        const std::function<void(const QSqlQuery&)>& visit) {
    return selectWhile(sql, values, [&visit](const QSqlQuery& row) {
        visit(row);
        return true;
    });
}

QVariant SqliteFile::value(const char* sql, const QVariantList& values) {
    QVariant found;
    select(sql, values, [&](const QSqlQuery& row) { found = row.value(0); });
    return found;
}

void SqliteFile::readTogether(const std::function<void()>& work) {
    const bool begun = run("BEGIN") != nullptr;
    work();
    if (begun)
        run("ROLLBACK");
}

bool SqliteFile::readsAll(const std::function<void()>& work) {
    const qint64 failedBefore = m_failedReads;
    const qsizetype queuedBefore = m_queue.size();
    const qint64 bytesBefore = m_queuedBytes;
    work();
    if (m_failedReads == failedBefore)
        return true;
    m_queue.resize(queuedBefore);
    m_queuedBytes = bytesBefore;
    return false;
}

void SqliteFile::queue(const char* sql, const QVariantList& values) {
    constexpr int overhead = 200;
    if (!writable())
        return;
    m_queue.emplaceBack(sql, values);
    m_queuedBytes += overhead;
    for (const QVariant& value : values)
        m_queuedBytes += value.typeId() == QMetaType::QByteArray ? value.toByteArray().size() : 0;
}

Result<void> SqliteFile::transact(const std::function<bool()>& work) {
    if (!m_damaged && execute("BEGIN IMMEDIATE") && work() && execute("COMMIT"))
        return {};
    const Failure failure = lastFailure();
    if (m_sql.isOpen())
        QSqlQuery(m_sql).exec("ROLLBACK");
    // A disk that comes back does not revive the files that were open on it.
    if (!m_damaged && !m_busy && QFileInfo(m_path).isFile()) {
        m_statements.clear();
        m_sql.close();
        if (!connect() || !runOnce(digest::logStatements()))
            m_sql.close();
    }
    return fail(failure);
}

bool SqliteFile::runQueue() {
    // Each changed row is held in memory until the digests have taken it in.
    constexpr qsizetype statementsPerDigest = 64;
    for (qsizetype done = 1; done <= m_queue.size(); ++done) {
        const auto& [sql, values] = m_queue.at(done - 1);
        if (!execute(sql, values))
            return false;
        const bool isDue = done % statementsPerDigest == 0 || done == m_queue.size();
        if (isDue && !m_path.isEmpty() && !digest::update(*this))
            return false;
    }
    return true;
}

Result<void> SqliteFile::commit() {
    if (!writable() || (m_queue.isEmpty() && !m_damaged))
        return {};
    auto committed = transact([this] { return runQueue(); });
    if (!committed)
        return committed;
    dropQueue();
    // SQLite would keep the pages that were just written, which are seldom read again.
    std::ignore = runOnce({"PRAGMA shrink_memory"});
    return {};
}

void SqliteFile::ensureDigests() {
    bool kept = false;
    if (writable() && readsAll([&] { kept = digest::isKept(*this); }) && !kept)
        std::ignore = transact([this] { return digest::start(*this); });
}

void SqliteFile::stopWriting() {
    dropQueue();
    m_access = Access::Read;
}

void SqliteFile::dropQueue() {
    m_queue = {};
    m_queuedBytes = 0;
}

qint64 SqliteFile::usedBytes() {
    return value("PRAGMA page_count").toLongLong() * value("PRAGMA page_size").toLongLong();
}

void SqliteFile::check(digest::Tables tables) {
    readTogether([&] {
        const QVariant verdict = tables == digest::Tables::All ? value("PRAGMA integrity_check(1)") : QVariant();
        if (verdict.isValid() && verdict != "ok") {
            markDamaged();
        } else if (!digest::matches(*this, tables)) {
            markDamaged();
            m_error = "it does not hold what was written to it";
        }
    });
}

void SqliteFile::markDamaged() {
    m_damageSeen = true;
    m_damaged = true;
    m_error.clear();
    ++m_failedReads;
}

void SqliteFile::markTooLarge() {
    m_tooLarge = true;
    ++m_failedReads;
}

} // namespace hw
