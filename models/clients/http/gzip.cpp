#include "models/clients/http/gzip.h"

#include <QtEndian>

#include <libdeflate.h>

#include <algorithm>
#include <memory>

namespace hw {

qint64 statedSize(QByteArrayView packed) {
    return packed.size() < 4 ? 0 : qFromLittleEndian<quint32>(packed.last(4).data());
}

tl::expected<QByteArray, GzipFault> gunzip(QByteArrayView packed, qint64 limit, const Sieve& sift) {
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> unpacker(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    Q_CHECK_PTR(unpacker);
    constexpr qint64 usualRatio = 16;
    QByteArray text;
    QByteArray kept;
    for (qint64 room = std::max<qint64>(statedSize(packed), packed.size() * usualRatio); !packed.isEmpty();) {
        room = std::min(room, limit);
        const qsizetype size = text.size();
        // Growing from nothing would round the size up, to where the system must give new pages each time.
        if (size == 0)
            text.reserve(room);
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
        if (sift) {
            sift(text, kept);
            text.resize(0);
        }
    }
    if (sift)
        return kept;
    text.squeeze();
    return text;
}

} // namespace hw
