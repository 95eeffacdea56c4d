#include "models/history/chunk.h"

#include <QtEndian>

#include <algorithm>
#include <bit>
#include <cmath>

namespace hw::chunk {
namespace {

using Mode = Context::Mode;

double scaleOf(Mode mode) {
    return mode == Mode::Thousandths ? 1000 : 1;
}

double doubleFrom(quint64 bits, Mode mode) {
    return mode == Mode::Float ? std::bit_cast<double>(bits)
                               : static_cast<double>(static_cast<qint64>(bits)) / scaleOf(mode);
}

/// The bits that give back exactly `value` in this mode, if there are any.
std::optional<quint64> bitsOf(double value, Mode mode) {
    const auto own = std::bit_cast<quint64>(value);
    if (mode == Mode::Float)
        return own;
    if (std::isnan(value) || std::abs(value) > 9e15)
        return std::nullopt;
    const auto bits = static_cast<quint64>(std::llround(value * scaleOf(mode)));
    return std::bit_cast<quint64>(doubleFrom(bits, mode)) == own ? std::optional(bits) : std::nullopt;
}

/// Within a chunk, a double's mode only ever widens, so that it does not change at every other sample.
std::pair<Mode, quint64> packed(const Entry& entry, Mode current) {
    if (const auto* integer = std::get_if<qint64>(&entry.value))
        return {Mode::Integer, static_cast<quint64>(*integer)};
    for (const Mode mode : {Mode::Whole, Mode::Thousandths}) {
        if (const auto bits = mode < current ? std::nullopt : bitsOf(entry.number(), mode))
            return {mode, *bits};
    }
    return {Mode::Float, std::bit_cast<quint64>(entry.number())};
}

void enter(Context& context, Mode mode) {
    if (context.mode != mode)
        context = {mode, context.nextIndex};
}

/// After a chunk's first value, which is no step, the next is predicted to repeat it.
void advance(Context& context, quint64 bits) {
    context.step = context.previous == 0 ? 0 : bits - context.previous;
    context.previous = bits;
    ++context.nextIndex;
}

} // namespace

void Writer::put(quint64 bits, int count) {
    while (count > 0) {
        if (m_spareBits == 0) {
            m_bytes.push_back(0);
            m_spareBits = 8;
        }
        const int taken = std::min<int>(count, m_spareBits);
        count -= taken;
        m_spareBits = static_cast<std::uint8_t>(m_spareBits - taken);
        m_bytes.back() |= static_cast<std::uint8_t>((bits >> count & ((1U << taken) - 1)) << m_spareBits);
    }
}

void Writer::append(const Entry& entry) {
    Context& context = m_context;
    const auto [mode, bits] = packed(entry, context.mode);
    if (const quint64 skipped = entry.index - context.nextIndex;
        skipped != 0 || entry.afterGap || mode != context.mode) {
        const auto digits = static_cast<int>(std::bit_width(skipped + 1));
        put(0b111, 3);
        put(entry.afterGap ? 1 : 0, 1);
        put(static_cast<quint64>(mode), 2);
        put(0, digits - 1);
        put(skipped + 1, digits);
        context.nextIndex = entry.index;
        enter(context, mode);
    }

    const quint64 surprise = bits - context.previous - context.step;
    const quint64 difference =
        mode == Mode::Float ? bits ^ context.previous : (surprise << 1) ^ (0 - (surprise >> 63));
    advance(context, bits);
    if (difference == 0) {
        put(0, 1);
        return;
    }
    constexpr int costOfNewRun = 13;
    const int shift = mode == Mode::Float ? std::countr_zero(difference) : 0;
    const int width = static_cast<int>(std::bit_width(difference)) - shift;
    if (shift >= context.shift && shift + width <= context.shift + context.width &&
        context.width - width < costOfNewRun / 2) {
        put(0b10, 2);
    } else {
        context.shift = static_cast<std::uint8_t>(shift);
        context.width = static_cast<std::uint8_t>(width);
        put(0b110, 3);
        put(width - 1, 6);
        put(shift, mode == Mode::Float ? 6 : 0);
    }
    put(difference >> context.shift, context.width);
}

QByteArray Writer::bytes() const {
    Writer ended = *this;
    ended.put(1, 1);
    return QByteArrayView(ended.m_bytes).toByteArray();
}

Reader::Reader(QByteArray bytes, quint64 limit)
    : m_bytes(std::move(bytes)), m_limit(limit), m_end(m_bytes.size() * 8) {
    // The last set bit marks the end.
    m_end -= m_bytes.isEmpty() ? 0 : std::countr_zero(static_cast<std::uint8_t>(m_bytes.back())) + 1;
    // An item begins before the end and has at most 79 bits, which are fetched eight bytes at a time.
    constexpr qsizetype padding = 10 + 8;
    m_bytes.append(padding, '\0');
}

inline quint64 Reader::peek() const {
    return qFromBigEndian<quint64>(m_bytes.constData() + (m_at >> 3)) << (m_at & 7);
}

inline quint64 Reader::takeFew(int count) {
    // In two steps, since a shift by 64 is undefined.
    const quint64 bits = peek() >> 1 >> (63 - count);
    m_at += count;
    return bits;
}

inline quint64 Reader::take(int count) {
    constexpr int half = 32;
    if (count <= half)
        return takeFew(count);
    const quint64 high = takeFew(count - half);
    return high << half | takeFew(half);
}

inline int Reader::takeKind() {
    const int ones = std::min(3, std::countl_one(peek()));
    // Fewer than three ones end with a zero.
    m_at += std::min(3, ones + 1);
    return ones;
}

bool Reader::takeJump() {
    const bool gap = take(1) == 1;
    enter(m_context, static_cast<Mode>(take(2)));
    int digits = 0;
    while (digits < 33 && take(1) == 0)
        ++digits;
    m_context.nextIndex += (quint64{1} << digits | take(digits)) - 1;
    return gap;
}

std::optional<Entry> Reader::next() {
    Context& context = m_context;
    bool afterGap = false;
    while (m_at < m_end && m_entries < mostEntries) {
        const int kind = takeKind();
        if (kind == 3) {
            afterGap = takeJump();
            continue;
        }
        if (kind == 2) {
            context.width = static_cast<std::uint8_t>(take(6) + 1);
            context.shift = context.mode == Mode::Float ? static_cast<std::uint8_t>(take(6)) : 0;
        }
        const quint64 difference = kind == 0 ? 0 : take(context.width) << context.shift;
        const quint64 bits = context.mode == Mode::Float
                                 ? context.previous ^ difference
                                 : context.previous + context.step + ((difference >> 1) ^ (0 - (difference & 1)));
        if (m_at > m_end || context.nextIndex >= m_limit)
            break;
        const auto index = static_cast<quint32>(context.nextIndex);
        advance(context, bits);
        ++m_entries;
        if (context.mode == Mode::Integer)
            return Entry{index, afterGap, static_cast<qint64>(bits)};
        return Entry{index, afterGap, doubleFrom(bits, context.mode)};
    }
    return std::nullopt;
}

std::vector<Entry> read(const QByteArray& bytes, quint64 limit) {
    std::vector<Entry> entries;
    entries.reserve(std::min<quint64>(limit, 8 * bytes.size()));
    Reader reader(bytes, limit);
    while (const std::optional<Entry> entry = reader.next())
        entries.push_back(*entry);
    return entries;
}

} // namespace hw::chunk
