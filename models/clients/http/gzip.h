#pragma once

#include "models/clients/http/sieve.h"

#include <tl/expected.hpp>

namespace hw {

enum class GzipFault : std::uint8_t { Damaged, TooLarge };

/// The size that a gzip stream gives for its last member, which is nearly always the only one. It may be a lie.
qint64 statedSize(QByteArrayView packed);

/// Unpacks a whole gzip stream of at most `limit` bytes. Unlike Qt's own decoding, it notices one that is cut
/// short. If `sift` is set, the result is what that keeps.
tl::expected<QByteArray, GzipFault> gunzip(QByteArrayView packed, qint64 limit, const Sieve& sift);

} // namespace hw
