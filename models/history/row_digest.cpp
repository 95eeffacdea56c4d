#include "models/history/row_digest.h"

#include "models/history/sqlite_file.h"

#include <QCryptographicHash>
#include <QtEndian>

#include <array>
#include <optional>

namespace hw::digest {
namespace {

struct Table {
    const char* name;
    const char* columns;
};

/// In the order of their digests.
constexpr std::array<Table, 9> allTables{{{"meta", "key, value"},
                                          {"series", "id, source, pipeline, name, used"},
                                          {"blocks", "id, source, first, last, coarse"},
                                          {"chunks", "id, data"},
                                          {"rounds", "id, source, time, data"},
                                          {"segments", "id, source, first, last, coarse"},
                                          {"frames", "id, time"},
                                          {"entries", "kind, key, first, last, about, data"},
                                          {"memories", "owner"}}};
constexpr size_t metaTable = 0;
constexpr size_t chunksTable = 3;
constexpr size_t framesTable = 6;
constexpr int mostColumns = 6;
constexpr qsizetype sumsBytes = allTables.size() * sizeof(quint64);

using Sums = std::array<quint64, allTables.size()>;

/// The table's columns, each after `prefix`, and then as many nulls as make the number the same for every table.
QString paddedColumns(const Table& table, const QString& prefix = {}) {
    QStringList columns = QString(table.columns).split(", ");
    for (QString& column : columns)
        column.prepend(prefix);
    while (columns.size() < mostColumns)
        columns << "NULL";
    return columns.join(", ");
}

quint64 hashOf(size_t table, const QSqlQuery& row) {
    if (table == metaTable && row.value(0).toString() == "digest")
        return 0;
    QCryptographicHash hash(QCryptographicHash::Md5);
    for (int column = 0; column < mostColumns; ++column) {
        const QVariant value = row.value(column);
        if (value.isNull()) {
            hash.addData(QByteArrayView("-"));
            continue;
        }
        const QByteArray bytes = value.toByteArray();
        const QByteArray head = QByteArray::number(value.typeId()) + ' ' + QByteArray::number(bytes.size()) + ' ';
        hash.addData(head);
        hash.addData(bytes);
    }
    return qFromBigEndian<quint64>(hash.resultView().data());
}

std::optional<quint64> sumOf(SqliteFile& database, size_t table) {
    static const QByteArrayList queries = [] {
        QByteArrayList all;
        for (const Table& each : allTables)
            all << QString("SELECT %1 FROM %2").arg(paddedColumns(each), each.name).toUtf8();
        return all;
    }();
    quint64 sum = 0;
    const auto add = [&](const QSqlQuery& row) { sum += hashOf(table, row); };
    if (!database.select(queries.at(static_cast<qsizetype>(table)).constData(), {}, add))
        return std::nullopt;
    return sum;
}

std::optional<Sums> storedSums(SqliteFile& database) {
    const QVariant stored = database.value("SELECT value FROM meta WHERE key = 'digest' AND NOT EXISTS "
                                           "(SELECT 1 FROM meta WHERE key = 'to' AND value IS NULL)");
    if (!stored.isValid())
        return std::nullopt;
    const QByteArray bytes = stored.toByteArray().leftJustified(sumsBytes, '\0');
    Sums sums{};
    qFromBigEndian<quint64>(bytes.constData(), std::ssize(sums), sums.data());
    return sums;
}

bool storeSums(SqliteFile& database, const Sums& sums) {
    QByteArray bytes(sumsBytes, '\0');
    qToBigEndian<quint64>(sums.data(), std::ssize(sums), bytes.data());
    return database.execute("INSERT OR REPLACE INTO meta VALUES ('digest', ?)", {bytes});
}

bool clearLog(SqliteFile& database) {
    return database.execute("DELETE FROM changed_rows");
}

} // namespace

QStringList logStatements() {
    // Without recursive triggers, a row that REPLACE deletes would not be logged. Without the vacuum, the log would
    // keep the memory of the largest transaction that there has been.
    QStringList statements{"PRAGMA temp_store = MEMORY", "PRAGMA temp.auto_vacuum = FULL",
                           "PRAGMA recursive_triggers = ON",
                           "CREATE TEMP TABLE changed_rows (a, b, c, d, e, f, place, added)"};
    for (size_t place = 0; place < allTables.size(); ++place) {
        const Table& table = allTables.at(place);
        const QString log = "INSERT INTO changed_rows VALUES (%1, " + QString::number(place) + ", %2);";
        const QString added = log.arg(paddedColumns(table, "new."), "1");
        const QString removed = log.arg(paddedColumns(table, "old."), "0");
        const QString trigger = "CREATE TEMP TRIGGER %1_%2 AFTER %2 ON main.%1 BEGIN %3 END";
        statements << trigger.arg(table.name, "INSERT", added) << trigger.arg(table.name, "DELETE", removed)
                   << trigger.arg(table.name, "UPDATE", removed + added);
    }
    return statements;
}

bool isKept(SqliteFile& database) {
    return storedSums(database).has_value();
}

bool update(SqliteFile& database) {
    std::optional<Sums> sums;
    const auto takeIn = [&](const QSqlQuery& row) {
        const size_t table = row.value(mostColumns).toUInt();
        if (row.value(mostColumns + 1).toBool())
            sums->at(table) += hashOf(table, row);
        else
            sums->at(table) -= hashOf(table, row);
    };
    const bool read = database.readsAll([&] {
        sums = storedSums(database);
        if (sums)
            database.select("SELECT * FROM changed_rows", {}, takeIn);
    });
    return read && (!sums || storeSums(database, *sums)) && clearLog(database);
}

bool start(SqliteFile& database) {
    if (!database.execute("DELETE FROM meta WHERE key = 'to' AND value IS NULL"))
        return false;
    Sums sums{};
    for (size_t table = 0; table < sums.size(); ++table) {
        const auto sum = sumOf(database, table);
        if (!sum)
            return false;
        sums.at(table) = *sum;
    }
    return storeSums(database, sums) && clearLog(database);
}

bool matches(SqliteFile& database, Tables tables) {
    const auto stored = storedSums(database);
    if (!stored)
        return true;
    for (size_t table = 0; table < stored->size(); ++table) {
        if (tables == Tables::Small && (table == chunksTable || table == framesTable))
            continue;
        if (const auto sum = sumOf(database, table); sum && *sum != stored->at(table))
            return false;
    }
    return true;
}

std::optional<Sweep> Sweep::begin(SqliteFile& database) {
    const auto stored = storedSums(database);
    const QVariant lastChunk = database.value("SELECT max(id) FROM chunks");
    const QVariant lastFrame = database.value("SELECT max(id) FROM frames");
    if (!stored || !lastChunk.isValid() || !lastFrame.isValid() || database.queuedBytes() > 0)
        return std::nullopt;
    Sweep sweep;
    sweep.m_parts = {{.table = chunksTable, .lastId = lastChunk.toLongLong(), .sum = stored->at(chunksTable)},
                     {.table = framesTable, .lastId = lastFrame.toLongLong(), .sum = stored->at(framesTable)}};
    return sweep;
}

bool Sweep::step(SqliteFile& database, qint64 bytes) {
    constexpr qint64 bytesOfARow = 500;
    constexpr auto chunks =
        "SELECT id, data, NULL, NULL, NULL, NULL FROM chunks WHERE id BETWEEN ? AND ? ORDER BY id";
    constexpr auto frames =
        "SELECT id, time, NULL, NULL, NULL, NULL FROM frames WHERE id BETWEEN ? AND ? ORDER BY id";
    Part& part = m_parts.first();
    const auto takeOff = [&](const QSqlQuery& row) {
        part.sum -= hashOf(part.table, row);
        part.nextId = row.value(0).toLongLong() + 1;
        bytes -= bytesOfARow + row.value(1).toByteArray().size();
        return bytes > 0;
    };
    if (!database.selectWhile(part.table == chunksTable ? chunks : frames, {part.nextId, part.lastId}, takeOff))
        return false;
    if (bytes <= 0)
        return true;
    if (part.sum != 0)
        database.markDamaged();
    m_parts.removeFirst();
    return !m_parts.isEmpty() && !database.damaged();
}

} // namespace hw::digest
