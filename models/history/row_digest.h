#pragma once

#include <QStringList>

#include <cstdint>
#include <optional>

namespace hw {

class SqliteFile;

/// Finds damage that leaves SQLite's own structure sound. Each table has a digest, the sum of a hash of each row,
/// which is kept in `meta` and changes in the same transaction as the rows. Packed data is left out, since
/// Zstandard checks it whenever it is read.
///
/// A file has no digests while `meta` has a null `to`. Version 0.1, which keeps none, writes that row whenever it
/// opens a file for writing.
namespace digest {

enum class Tables : std::uint8_t { Small, All };

/// What makes a connection log the rows that it changes. Nothing of it is kept in the file.
QStringList logStatements();

bool isKept(SqliteFile& database);
/// These two belong inside a transaction, and are false if it must be rolled back. One takes in the logged rows,
/// and the other reads the whole file.
bool update(SqliteFile& database);
bool start(SqliteFile& database);
/// False only if the rows could be read, and are not those that were written.
bool matches(SqliteFile& database, Tables tables);

/// Checks the tables that are not small, a little at a time. Until it has ended, none of the rows that they had at
/// its beginning may be changed, and new rows must have higher ids.
class Sweep {
public:
    /// Nothing if the file has no digests, or writes are waiting.
    static std::optional<Sweep> begin(SqliteFile& database);

    /// Reads about that many bytes. False once it has ended, and marked any damage. A failed read ends it too.
    bool step(SqliteFile& database, qint64 bytes);

private:
    struct Part {
        size_t table = 0;
        qint64 nextId = 0;
        qint64 lastId = 0;
        /// Of the rows that are still to be read.
        quint64 sum = 0;
    };

    QList<Part> m_parts;
};

} // namespace digest
} // namespace hw
