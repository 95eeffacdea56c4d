#pragma once

#include <QSslConfiguration>
#include <QThread>

#include <atomic>
#include <optional>

class QTcpSocket;

namespace hw::test {

/// Servers on loopback that answer every request with the same chunked reply, as fast as it is taken, and keep the
/// connection open. They run on a thread of their own, so that they go on while the test's thread is busy.
class FloodServer {
public:
    struct Plan {
        int status = 200;
        /// The body is said to be packed.
        bool gzip = false;
        /// What the body begins with.
        QByteArray opening;
        /// Then comes this, repeated until it has at least `size` bytes.
        QByteArray unit = " ";
        qint64 size = 0;
        /// What follows that.
        QByteArray ending;
        /// Between a request and the start of its reply.
        std::chrono::milliseconds delay{};
        int ports = 1;
        std::optional<QSslConfiguration> tls;
    };

    explicit FloodServer(Plan plan);
    ~FloodServer();
    Q_DISABLE_COPY_MOVE(FloodServer)

    QString url(int index = 0) const;
    /// The bytes of all bodies so far.
    qint64 sent() const { return m_sent; }

private:
    void listen();
    void serve(QTcpSocket* socket);

    const Plan m_plan;
    QList<quint16> m_ports;
    std::atomic<qint64> m_sent = 0;
    QThread m_thread;
    QObject* m_context;
};

} // namespace hw::test
