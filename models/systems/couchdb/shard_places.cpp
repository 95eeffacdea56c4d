#include "models/systems/couchdb/shard_places.h"

#include <QtEndian>

#include <libdeflate.h>

namespace hw::couchdb {
namespace {

/// Reads as much of Erlang's external term format as a sequence uses. It is a list of {node, range, place}, where
/// the place is a number, or a tuple that begins with one.
class TermReader {
public:
    explicit TermReader(QByteArrayView bytes) : m_rest(bytes) {}

    std::optional<ShardPlaces> shardPlaces() {
        ShardPlaces places;
        for (qint64 count = number(1) == List ? number(4) : 0; count > 0 && !m_failed; --count) {
            m_failed = number(1) != Tuple || number(1) != 3;
            const QByteArrayView start = m_rest;
            firstNumberOfTerm(0);
            firstNumberOfTerm(0);
            const QByteArray copy = start.chopped(m_rest.size()).toByteArray();
            const std::optional<qint64> place = firstNumberOfTerm(0);
            m_failed = m_failed || !place;
            places.insert(copy, place.value_or(0));
        }
        return m_failed || places.isEmpty() ? std::nullopt : std::optional(places);
    }

private:
    enum Tag : std::uint8_t {
        SmallInteger = 97,
        Integer = 98,
        Atom = 100,
        Tuple = 104,
        Nil = 106,
        ByteList = 107,
        List = 108,
        Binary = 109,
        BigInteger = 110,
        SmallAtom = 115,
        Utf8Atom = 118,
        SmallUtf8Atom = 119
    };

    QByteArrayView take(qint64 count) {
        m_failed = m_failed || count > m_rest.size();
        const QByteArrayView taken = m_rest.first(m_failed ? 0 : count);
        m_rest = m_rest.sliced(taken.size());
        return taken;
    }

    qint64 number(int bytes) {
        qint64 value = 0;
        for (const char byte : take(bytes))
            value = value * 256 + static_cast<quint8>(byte);
        return value;
    }

    qint64 bigInteger() {
        const qint64 length = number(1);
        m_failed = m_failed || number(1) != 0 || length > 7;
        const QByteArray digits = take(length).toByteArray().leftJustified(sizeof(qint64), '\0');
        return qFromLittleEndian<qint64>(digits.constData());
    }

    std::optional<qint64> firstNumberOf(qint64 terms, int depth) {
        std::optional<qint64> first;
        for (qint64 at = 0; at < terms && !m_failed; ++at) {
            if (const auto found = firstNumberOfTerm(depth + 1); at == 0)
                first = found;
        }
        return first;
    }

    std::optional<qint64> firstNumberOfTerm(int depth) {
        constexpr int deepest = 4;
        switch (depth > deepest ? 0 : number(1)) {
        case SmallInteger: return number(1);
        case Integer: return number(4);
        case BigInteger: return bigInteger();
        case Tuple: return firstNumberOf(number(1), depth);
        case List: return firstNumberOf(number(4) + 1, depth);
        case Nil: break;
        case SmallAtom:
        case SmallUtf8Atom: take(number(1)); break;
        case Atom:
        case Utf8Atom:
        case ByteList: take(number(2)); break;
        case Binary: take(number(4)); break;
        default: m_failed = true;
        }
        return std::nullopt;
    }

    QByteArrayView m_rest;
    bool m_failed = false;
};

/// Empty if the bytes are not zlib's form of that many.
QByteArray inflated(const QByteArray& packed, qsizetype length) {
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> decompressor(
        libdeflate_alloc_decompressor(), &libdeflate_free_decompressor);
    QByteArray bytes(length, Qt::Uninitialized);
    const libdeflate_result result = libdeflate_zlib_decompress(decompressor.get(), packed.constData(),
                                                                packed.size(), bytes.data(), bytes.size(), nullptr);
    return result == LIBDEFLATE_SUCCESS ? bytes : QByteArray();
}

} // namespace

std::optional<ShardPlaces> shardPlacesIn(const Sequence& sequence) {
    constexpr char compressed = 80;
    constexpr qsizetype longestToken = 16'000;
    constexpr quint32 longestTerm = 1 << 20;
    if (sequence.number && sequence.token == QString::number(*sequence.number))
        return ShardPlaces{{QByteArray(), *sequence.number}};
    if (sequence.token.size() > longestToken)
        return std::nullopt;
    const QByteArray encoded = sequence.token.section('-', 1).toLatin1();
    QByteArray term = QByteArray::fromBase64(encoded, QByteArray::Base64UrlEncoding).mid(1);
    if (term.startsWith(compressed) && term.size() > 5) {
        const auto length = qFromBigEndian<quint32>(term.constData() + 1);
        term = length > longestTerm ? QByteArray() : inflated(term.mid(5), length);
    }
    return TermReader(term).shardPlaces();
}

} // namespace hw::couchdb
