#include "models/core/cbor_writer.h"

#include <QCborValue>
#include <QtEndian>

#include <algorithm>
#include <bit>

namespace hw::codec {
namespace {

/// Whole first bytes, from RFC 8949.
enum CborByte : std::uint8_t {
    OpenMap = 0xbf,
    False = 0xf4,
    True = 0xf5,
    Null = 0xf6,
    Double = 0xfb,
    Break = 0xff
};

} // namespace

char* CborWriter::extend(qsizetype count) {
    constexpr qsizetype usualRecord = 1000;
    if (m_size + count > m_buffer.size())
        m_buffer.resize(std::max(usualRecord, (m_size + count) * 3 / 2));
    return m_buffer.data() + std::exchange(m_size, m_size + count);
}

void CborWriter::byte(std::uint8_t value) {
    *extend(1) = static_cast<char>(value);
}

void CborWriter::head(Major major, quint64 argument) {
    // An argument under 24 is in the first byte. 24 to 27 there mean that 1, 2, 4 or 8 bytes follow.
    constexpr quint64 firstWidth = 24;
    const quint64 kind = static_cast<quint64>(major) << 5U;
    if (argument < firstWidth) {
        byte(static_cast<std::uint8_t>(kind + argument));
        return;
    }
    const quint64 width = std::bit_ceil(static_cast<quint64>(std::bit_width(argument) + 7) / 8);
    byte(static_cast<std::uint8_t>(kind + firstWidth + std::countr_zero(width)));
    for (quint64 left = width; left > 0; --left)
        byte(static_cast<std::uint8_t>(argument >> (8 * (left - 1))));
}

void CborWriter::integer(qint64 value) {
    if (value >= 0)
        head(Major::Unsigned, value);
    else
        head(Major::Negative, -1 - value);
}

void CborWriter::real(double value) {
    byte(Double);
    qToBigEndian(value, extend(sizeof value));
}

void CborWriter::boolean(bool value) {
    byte(value ? True : False);
}

void CborWriter::null() {
    byte(Null);
}

void CborWriter::text(QByteArrayView utf8) {
    head(Major::Text, utf8.size());
    std::ranges::copy(utf8, extend(utf8.size()));
}

void CborWriter::text(const QString& text) {
    // It is written as ASCII, which nearly all text is, and written again if it was not.
    const qsizetype start = m_size;
    head(Major::Text, text.size());
    char* out = extend(text.size());
    uint bits = 0;
    for (const QChar each : text) {
        bits |= each.unicode();
        *out++ = static_cast<char>(each.unicode());
    }
    if (bits > 0x7f) {
        m_size = start;
        this->text(QByteArrayView(text.toUtf8()));
    }
}

void CborWriter::raw(QByteArrayView bytes) {
    head(Major::Bytes, bytes.size());
    std::ranges::copy(bytes, extend(bytes.size()));
}

void CborWriter::json(const QJsonObject& object) {
    beginMap(object.size());
    for (auto member = object.begin(); member != object.end(); ++member) {
        text(member.key());
        QCborValue value = QCborValue::fromJsonValue(member.value());
        if (value.isInteger()) {
            integer(value.toInteger());
        } else if (value.isDouble()) {
            real(value.toDouble());
        } else if (value.isString()) {
            text(value.toString());
        } else if (value.isBool()) {
            boolean(value.toBool());
        } else if (value.isNull()) {
            null();
        } else {
            const QByteArray nested = value.toCbor();
            std::ranges::copy(nested, extend(nested.size()));
        }
    }
}

void CborWriter::beginArray(qsizetype items) {
    head(Major::Array, items);
}

void CborWriter::beginMap(qsizetype pairs) {
    head(Major::Map, pairs);
}

void CborWriter::beginOpenMap() {
    byte(OpenMap);
}

void CborWriter::endOpenMap() {
    byte(Break);
}

} // namespace hw::codec
