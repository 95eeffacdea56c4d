#pragma once

#include <QByteArray>

#include <tl/expected.hpp>

#include <functional>

namespace hw {

enum class GzipFault : std::uint8_t { Damaged, TooLarge };

/// The size that a gzip stream gives for its last member, which is nearly always the only one. It may be a lie.
qint64 statedSize(QByteArrayView packed);

/// Unpacks a whole gzip stream of at most `limit` bytes. Unlike Qt's own decoding, it notices one that is cut
/// short. `sift`, if set, is handed the result after each member.
tl::expected<QByteArray, GzipFault> gunzip(QByteArrayView packed, qint64 limit,
                                           const std::function<void(QByteArray&)>& sift);

} // namespace hw
