#pragma once

#include "models/hub/doorman.h"
#include "models/hub/news_log.h"
#include "models/hub/past_service.h"

#include <QTimer>

namespace hw::hub {

/// Serves a Feed to other Highwaters, and its Board to scripts and to Prometheus. It is a front like any other: it
/// knows no engine, no workspace and no password, and so can give none away.
///
/// A client asks for the news after its cursor, and is answered as soon as there is some, or at the next tick.
class Hub : public QObject {
public:
    /// `board` must follow `feed`, and never show the past.
    Hub(Feed& feed, const Board& board);

    /// Gives the address at which it listens. The file of users is read again whenever it changes.
    Result<QUrl> listen(const HttpServer::Place& place, const QString& usersFile);

private:
    struct Waiting {
        Cursor cursor;
        bool inAHurry = false;
        User user;
        HttpServer::Respond respond;
    };
    /// A reply that takes long to make, and so is shared for a moment.
    struct Kept {
        HttpServer::Reply reply;
        QDeadlineTimer expiry;
    };

    void followUsers(const QString& path, const Users& first);
    void showFlaws(const Users& users);
    void answer(const Doorman::Admitted& who, const QByteArray& body, const HttpServer::Respond& respond);
    HttpServer::Reply reportFor(Route route);
    void awaitNews(const Waiting& client);
    void sendNews(const Waiting& client);
    void sendAllNews();
    void annotate(const QList<Annotation>& asked, const User& user, const HttpServer::Respond& respond);
    HttpServer::Reply passOn(const Question& question, const User& user);

    Feed& m_feed;
    const Board& m_board;
    Doorman m_doorman;
    NewsLog m_log;
    PastService m_past;
    QList<Waiting> m_waiting;
    /// The first gathers news that comes in quick succession. The second answers those who wait if no tick does.
    QTimer m_soon;
    QTimer m_atLatest;
    QMap<Route, Kept> m_kept;
    /// These two call into the rest, so they end first.
    Worker m_usersWatch{"hub users"};
    HttpServer m_server{HttpServer::Limits()};
};

} // namespace hw::hub
