#include "models/history/record_budget.h"

#include "models/history/stored_verdict.h"

#include <QCborStreamReader>

namespace hw {
namespace {

/// A list's item can become a whole struct, so that even one record must not have too many.
constexpr qint64 mostItemBytes = 8'000'000;
constexpr qint64 leastListItem = 32;

/// Its length once HTML or JSON has escaped it.
qint64 escapedLength(const QByteArray& bytes) {
    constexpr qint64 addedByAnEscape = 5;
    const auto isEscaped = [](char each) {
        return static_cast<unsigned char>(each) < ' ' || each == '"' || each == '&' || each == '<' || each == '>';
    };
    return bytes.size() + addedByAnEscape * std::ranges::count_if(bytes, isEscaped);
}

} // namespace

qint64 itemBytesIn(const QByteArray& bytes, qint64 inAList, qint64 most) {
    constexpr qint64 inAMap = 8;
    QCborStreamReader reader(bytes);
    qint64 total = 0;
    while (reader.lastError() == QCborError::NoError && total <= most) {
        if (!reader.hasNext()) {
            if (reader.containerDepth() == 0 || !reader.leaveContainer())
                break;
            continue;
        }
        total += reader.parentContainerType() == QCborStreamReader::Map ? inAMap : inAList;
        if (reader.isContainer())
            reader.enterContainer();
        else
            reader.next();
    }
    return total;
}

RecordBudget::RecordBudget(qint64 size, const QList<RecordReader>& systemReaders)
    : m_left(size), m_readers(systemReaders) {}

std::optional<Record> RecordBudget::read(const Record& stored, int times) {
    const qint64 itemBytes = spent() ? 0 : itemBytesIn(stored.bytes(), leastListItem, mostItemBytes);
    if (itemBytes > mostItemBytes)
        m_left = -1;
    if (spent())
        return std::nullopt;
    std::optional<Record> typed = withType(stored, m_readers);
    if (typed)
        m_left -= itemBytes + times * escapedLength(typed->bytes());
    if (spent())
        return std::nullopt;
    return typed;
}

} // namespace hw
