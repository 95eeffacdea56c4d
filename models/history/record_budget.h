#pragma once

#include "models/core/record.h"

#include <QList>

namespace hw {

/// What the items of some CBOR take in memory, if each item of a list takes `inAList`. It stops counting past
/// `most`.
qint64 itemBytesIn(const QByteArray& bytes, qint64 inAList, qint64 most);

/// Gives stored records their types, within a bound on the memory that they take, both as values and as the text
/// of a report. A few stored bytes can stand for a great many, so what counts is a record's size once it is read.
class RecordBudget {
public:
    RecordBudget(qint64 size, const QList<RecordReader>& systemReaders);

    /// Nothing if no reader knows the record, or if the budget is spent. A record that a report repeats is charged
    /// several `times`.
    std::optional<Record> read(const Record& stored, int times = 1);
    bool spent() const { return m_left < 0; }

private:
    qint64 m_left;
    QList<RecordReader> m_readers;
};

} // namespace hw
