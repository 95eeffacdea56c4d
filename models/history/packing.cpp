#include "models/history/packing.h"

#include <zstd.h>

#include <algorithm>
#include <bit>
#include <memory>

namespace hw {

QByteArray pack(const QByteArray& bytes, const QByteArray& before) {
    const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
    // The window must reach back to the start of `before`, and only long-distance matching looks that far.
    const auto reach = static_cast<int>(std::bit_width(static_cast<size_t>(bytes.size() + before.size())));
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_windowLog, std::clamp(reach, 10, 27));
    if (before.size() > qsizetype{1} << 20) {
        ZSTD_CCtx_setParameter(context.get(), ZSTD_c_enableLongDistanceMatching, 1);
    } else if (bytes.size() <= qsizetype{1} << 20) {
        // Records repeat at short distances, so tables of a quarter of the usual size pack them as well.
        ZSTD_CCtx_setParameter(context.get(), ZSTD_c_hashLog, 15);
        ZSTD_CCtx_setParameter(context.get(), ZSTD_c_chainLog, 14);
    }
    ZSTD_CCtx_refPrefix(context.get(), before.constData(), before.size());
    QByteArray packed(static_cast<qsizetype>(ZSTD_compressBound(bytes.size())), Qt::Uninitialized);
    const size_t size =
        ZSTD_compress2(context.get(), packed.data(), packed.size(), bytes.constData(), bytes.size());
    return {packed.constData(), ZSTD_isError(size) ? 0 : static_cast<qsizetype>(size)};
}

quint64 unpackedSize(const QByteArray& packed) {
    const auto size = ZSTD_getFrameContentSize(packed.constData(), packed.size());
    return size == ZSTD_CONTENTSIZE_ERROR || size == ZSTD_CONTENTSIZE_UNKNOWN ? 0 : size;
}

std::optional<QByteArray> unpack(const QByteArray& packed, const QByteArray& before) {
    const auto size = ZSTD_getFrameContentSize(packed.constData(), packed.size());
    if (size > static_cast<quint64>(largestUnpacked))
        return std::nullopt;
    const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
    ZSTD_DCtx_refPrefix(context.get(), before.constData(), before.size());
    QByteArray bytes(static_cast<qsizetype>(size), Qt::Uninitialized);
    if (ZSTD_decompressDCtx(context.get(), bytes.data(), bytes.size(), packed.constData(), packed.size()) != size)
        return std::nullopt;
    return bytes;
}

} // namespace hw
