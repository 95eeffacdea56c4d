#pragma once

#include "models/hub/protocol.h"

#include <variant>

namespace hw::hub {

/// A Bulletin with its items read.
struct News {
    using Piece = std::variant<Verdict, Annotation, QList<Alert>>;

    Bulletin bulletin;
    /// These two are set if it begins afresh. There is a whole Verdict for each source.
    Happenings happenings;
    QList<Verdict> wholes;
    QList<Piece> pieces;
};

/// Reads one hub's bulletins in order, and keeps the place in its news.
///
/// What it lets through is bounded, whatever the hub sends: after so much, or after any damage, it forgets its
/// place. The next bulletin then begins afresh, and replaces all that came before.
class NewsReader {
public:
    explicit NewsReader(QList<RecordReader> systemReaders) : m_readers(std::move(systemReaders)) {}

    const Cursor& cursor() const { return m_cursor; }
    /// Nothing if the bulletin cannot be used.
    std::optional<News> read(const QByteArray& bytes);

private:
    std::optional<News> readWithin(Intake& intake, const QByteArray& bytes);
    bool readItem(Intake& intake, const Item& item, News& news);

    QList<RecordReader> m_readers;
    Cursor m_cursor;
    QHash<QString, QByteArray> m_baselines;
    qint64 m_readSinceAfresh = 0;
};

} // namespace hw::hub
