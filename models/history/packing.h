#pragma once

#include <QByteArray>

#include <optional>

/// Zstandard, with a checksum. Bytes that resemble `before` pack into little more than their differences from it.
namespace hw {

/// Nothing in a history file unpacks to more.
inline constexpr qsizetype largestUnpacked = qsizetype{256} * 1024 * 1024;

QByteArray pack(const QByteArray& bytes, const QByteArray& before = {});
/// What the bytes say that they unpack to; 0 if they are damaged.
quint64 unpackedSize(const QByteArray& packed);
/// Nothing if the bytes are damaged or too large.
std::optional<QByteArray> unpack(const QByteArray& packed, const QByteArray& before = {});

} // namespace hw
