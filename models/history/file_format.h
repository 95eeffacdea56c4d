#pragma once

#include "models/core/result.h"

#include <QStringList>

/// What makes a SQLite file a history file. A workspace's store and an incident file are the same format, which
/// docs/developers/history-format.md describes.
namespace hw::format {

inline constexpr int version = 1;
inline constexpr int applicationId = 0x48695772; // "HiWr"

/// The statements that make the tables, as SQLite keeps them.
QStringList schema();

/// Judges a file by its first bytes, without SQLite, which might change it. A foreign or newer file fails as
/// Invalid, and one that is no database at all as Damaged.
Result<void> checkHeader(const QString& path);

/// Whether the file bears Highwater's mark, whatever state the rest of it is in.
bool isOurs(const QString& path);

/// Gives a row if the file has a value that is longer than any that Highwater writes.
inline constexpr auto overlongValue =
    "SELECT 1 FROM meta WHERE length(key) > 4096 OR length(value) > 4096 "
    "UNION ALL SELECT 1 FROM blocks WHERE length(source) > 4096 "
    "UNION ALL SELECT 1 FROM segments WHERE length(source) > 4096 "
    "UNION ALL SELECT 1 FROM chunks WHERE length(data) > 2000000 "
    "UNION ALL SELECT 1 FROM rounds WHERE length(source) > 4096 OR length(data) > 32000000 "
    "UNION ALL SELECT 1 FROM frames WHERE length(data) > 64000000 "
    "UNION ALL SELECT 1 FROM entries WHERE length(kind) + length(key) + length(about) + length(data) > 16000000 "
    "LIMIT 1";

/// Rows that belong to a block or a segment have its id in their upper half, so that they lie together.
constexpr qint64 rowId(qint64 owner, qint64 number) {
    return static_cast<qint64>(static_cast<quint64>(owner) << 32U | static_cast<quint32>(number));
}
inline constexpr qint64 lastNumber = 0xffffffff;

} // namespace hw::format
