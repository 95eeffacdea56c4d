#include "models/history/record_budget.h"

#include "models/history/stored_verdict.h"

#include <QCborStreamReader>

namespace hw {
namespace {

/// A list's item can become a whole struct, so that even one record must not have too many.
constexpr qint64 mostItemBytes = 8'000'000;

/// The least that the record's items take in memory. It stops counting past the most that is allowed.
qint64 itemBytesIn(const QByteArray& bytes) {
    constexpr qint64 inAMap = 8;
    constexpr qint64 inAList = 32;
    QCborStreamReader reader(bytes);
    qint64 total = 0;
    while (reader.lastError() == QCborError::NoError && total <= mostItemBytes) {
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

/// Its length once HTML or JSON has escaped it.
qint64 escapedLength(const QByteArray& bytes) {
    constexpr qint64 addedByAnEscape = 5;
    const auto isEscaped = [](char each) {
        return static_cast<unsigned char>(each) < ' ' || each == '"' || each == '&' || each == '<' || each == '>';
    };
    return bytes.size() + addedByAnEscape * std::ranges::count_if(bytes, isEscaped);
}

} // namespace

RecordBudget::RecordBudget(qint64 size, const QList<RecordReader>& systemReaders)
    : m_left(size), m_readers(systemReaders) {}

std::optional<Record> RecordBudget::read(const Record& stored, int times) {
    const qint64 itemBytes = spent() ? 0 : itemBytesIn(stored.bytes());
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
