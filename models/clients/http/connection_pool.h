#pragma once

#include "models/clients/http/http_message.h"

#include <QDeadlineTimer>
#include <QNetworkRequest>

#include <memory>
#include <vector>

class QNetworkReply;

namespace hw {

/// The connections of all HTTP clients on one thread. Each of Qt's network managers costs a thread and a
/// descriptor, so clients share them, and the pools of all threads stay within the process's limit on descriptors.
///
/// A manager reuses a connection whatever TLS settings it was made with. So within one manager a server is only
/// ever reached with one set of them, and a request with others goes through another manager. A manager has
/// one proxy.
class ConnectionPool {
    class Route;
    struct Manager;

public:
    /// The right to have one request in flight. It must not outlive its pool.
    class Turn {
    public:
        Turn(Manager& manager, Route& route);
        ~Turn();
        Q_DISABLE_COPY_MOVE(Turn)

        /// Sends `outgoing`, as a POST if `request` is one.
        QNetworkReply* send(QNetworkRequest outgoing, const HttpRequest& request);

    private:
        Manager& m_manager;
        Route& m_route;
    };

    ConnectionPool();
    ~ConnectionPool();
    Q_DISABLE_COPY_MOVE(ConnectionPool)

    /// It lasts for as long as any client on this thread holds it.
    static std::shared_ptr<ConnectionPool> ofThisThread();
    /// Null while too many requests are in flight, to that server or in all.
    std::unique_ptr<Turn> takeTurn(const HttpRequest& request);

private:
    void dropIdleRoutes();

    std::vector<std::unique_ptr<Manager>> m_managers;
    QDeadlineTimer m_nextSweep;
};

} // namespace hw
