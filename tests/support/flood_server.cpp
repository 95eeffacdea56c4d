#include "tests/support/flood_server.h"

#include "app/platform/platform.h"

#include <QSslServer>
#include <QTcpSocket>

#include <algorithm>
#include <memory>
#include <thread>

namespace hw::test {

FloodServer::FloodServer(Plan plan) : m_plan(std::move(plan)), m_context(new QObject) {
    app::platform::raiseDescriptorLimit();
    m_context->moveToThread(&m_thread);
    QObject::connect(&m_thread, &QThread::finished, m_context, &QObject::deleteLater);
    m_thread.start();
    QMetaObject::invokeMethod(m_context, [this] { listen(); }, Qt::BlockingQueuedConnection);
}

FloodServer::~FloodServer() {
    m_thread.quit();
    m_thread.wait();
}

QString FloodServer::url(int index) const {
    return QString("%1://127.0.0.1:%2").arg(m_plan.tls ? "https" : "http").arg(m_ports[index]);
}

void FloodServer::listen() {
    while (m_ports.size() < m_plan.ports) {
        QTcpServer* server = m_plan.tls ? new QSslServer(m_context) : new QTcpServer(m_context);
        if (m_plan.tls)
            qobject_cast<QSslServer*>(server)->setSslConfiguration(*m_plan.tls);
        if (!server->listen(QHostAddress::LocalHost))
            qFatal("cannot listen: %s", qPrintable(server->errorString()));
        m_ports << server->serverPort();
        QObject::connect(server, &QTcpServer::pendingConnectionAvailable, server,
                         [this, server] { serve(server->nextPendingConnection()); });
    }
}

void FloodServer::serve(QTcpSocket* socket) {
    constexpr qint64 chunkSize = qint64{256} * 1024;
    const auto left = std::make_shared<qint64>(0);
    const QByteArray chunk =
        m_plan.unit.repeated(std::max<qint64>(1, std::min(chunkSize, m_plan.size) / m_plan.unit.size()));
    const auto pour = [this, socket, left, chunk] {
        if (*left <= 0 || socket->bytesToWrite() > 0)
            return;
        QByteArray data = *left == m_plan.size ? m_plan.opening + chunk : chunk;
        *left -= chunk.size();
        m_sent += chunk.size();
        if (*left <= 0)
            data += m_plan.ending;
        socket->write(QByteArray::number(data.size(), 16) + "\r\n" + data + (*left > 0 ? "\r\n" : "\r\n0\r\n\r\n"));
    };
    const auto answer = [this, socket, left] {
        if (!socket->readAll().contains("\r\n\r\n"))
            return;
        std::this_thread::sleep_for(m_plan.delay);
        *left = m_plan.size;
        socket->write("HTTP/1.1 " + QByteArray::number(m_plan.status) + " X\r\n" +
                      (m_plan.gzip ? "Content-Encoding: gzip\r\n" : "") + "Transfer-Encoding: chunked\r\n\r\n");
    };
    QObject::connect(socket, &QTcpSocket::bytesWritten, socket, pour);
    QObject::connect(socket, &QTcpSocket::readyRead, socket, answer);
    QObject::connect(socket, &QTcpSocket::disconnected, socket, &QObject::deleteLater);
    answer();
}

} // namespace hw::test
