#include "models/clients/http/gzip.h"

#include "models/core/per_thread.h"

#include <QtEndian>

#include <libdeflate.h>

#include <algorithm>
#include <memory>

namespace hw {
namespace {

/// Adds each member to `text`, and then calls `unpacked`.
tl::expected<void, GzipFault> unpackMembers(QByteArrayView packed, qint64 limit, QByteArray& text,
                                            const std::function<void()>& unpacked) {
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> unpacker(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    Q_CHECK_PTR(unpacker);
    constexpr qint64 usualRatio = 16;
    for (qint64 room = std::max<qint64>(statedSize(packed), packed.size() * usualRatio); !packed.isEmpty();) {
        room = std::min(room, limit);
        const qsizetype size = text.size();
        text.resize(size + room);
        size_t taken = 0;
        size_t made = 0;
        const auto result = libdeflate_gzip_decompress_ex(unpacker.get(), packed.data(), packed.size(),
                                                          text.data() + size, room, &taken, &made);
        if (result == LIBDEFLATE_INSUFFICIENT_SPACE && room < limit) {
            text.resize(size);
            room *= 2;
            continue;
        }
        if (result != LIBDEFLATE_SUCCESS)
            return tl::unexpected(result == LIBDEFLATE_INSUFFICIENT_SPACE ? GzipFault::TooLarge
                                                                          : GzipFault::Damaged);
        text.resize(size + static_cast<qsizetype>(made));
        limit -= static_cast<qint64>(made);
        packed = packed.sliced(static_cast<qsizetype>(taken));
        unpacked();
    }
    return {};
}

tl::expected<QByteArray, GzipFault> gunzipSifted(QByteArrayView packed, qint64 limit, const Sieve& sift) {
    // Pages that are new to the process cost as much as the unpacking does, so each thread uses the same again.
    constexpr qsizetype largestReused = qsizetype{8} * 1024 * 1024;
    static const PerThread<QByteArray> scratch;
    QByteArray& text = scratch.here();
    QByteArray kept;
    // This is nearly always enough, and it saves moving what is kept as it grows.
    kept.reserve(std::min(2 * packed.size(), largestReused));
    const auto done = unpackMembers(packed, limit, text, [&] {
        sift(text, kept);
        text.resize(0);
    });
    text.resize(0);
    if (text.capacity() > largestReused)
        text = QByteArray();
    return done.map([&kept] { return kept; });
}

} // namespace

qint64 statedSize(QByteArrayView packed) {
    return packed.size() < 4 ? 0 : qFromLittleEndian<quint32>(packed.last(4).data());
}

tl::expected<QByteArray, GzipFault> gunzip(QByteArrayView packed, qint64 limit, const Sieve& sift) {
    if (sift)
        return gunzipSifted(packed, limit, sift);
    QByteArray text;
    if (const auto done = unpackMembers(packed, limit, text, [] {}); !done)
        return tl::unexpected(done.error());
    text.squeeze();
    return text;
}

} // namespace hw
