#pragma once

#include "models/board/board.h"
#include "models/hub/protocol.h"

#include <QDeadlineTimer>

#include <deque>

namespace hw::hub {

/// A Feed's recent news, numbered and packed once for all clients. Nothing is kept for any one of them: a client
/// whose place has left the log starts afresh, from a picture of the Board.
///
/// News that changes the list of sources or the whole past begins another run, so that every client starts afresh.
class NewsLog : public QObject {
    Q_OBJECT

public:
    static constexpr Duration keptFor = 1min;
    static constexpr qint64 mostBytes = qint64{32} * 1024 * 1024;
    static constexpr qsizetype mostRecordsAtFirst = 1000;

    /// `board` must already follow `feed`, so that it has each piece of news before this does.
    NewsLog(Feed& feed, const Board& board);

    bool hasNewsAfter(const Cursor& cursor) const;
    /// Its cursor, and what a client at `cursor` lacks.
    Bulletin after(const Cursor& cursor);
    /// The verdicts without the detail behind them. Nothing where the whole picture is quick to send as well.
    std::optional<Bulletin> outline() const;

signals:
    void grew();

private:
    struct Entry {
        Item item;
        QDeadlineTimer expiry;
    };

    void beginRun();
    bool hasReaders();
    void addVerdict(const Verdict& verdict);
    void add(const Item& item);
    bool reaches(const Cursor& cursor) const;
    Bulletin picture() const;

    const Board& m_board;
    /// That of the newest entry.
    Cursor m_end;
    std::deque<Entry> m_entries;
    qint64 m_bytes = 0;
    /// By source: its last Verdict's bytes, against which the next is packed.
    QHash<QString, QByteArray> m_baselines;
    /// Clients that come back together share one picture.
    std::optional<Bulletin> m_picture;
    QDeadlineTimer m_pictureExpiry;
    QDeadlineTimer m_readersGone;
};

} // namespace hw::hub
