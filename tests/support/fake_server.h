#pragma once

#include <QHash>
#include <QJsonValue>
#include <QSslConfiguration>
#include <QTcpServer>
#include <QUrlQuery>

namespace hw::test {

/// An HTTP server on loopback that can misbehave in any way. It runs on the test's own thread.
class FakeServer : public QObject {
public:
    struct Request {
        QByteArray method;
        QByteArray target; ///< As sent, with its query.
        QHash<QByteArray, QByteArray> headers;
        QByteArray body;

        QByteArray path() const { return target.split('?').first(); }
        QString query(const QString& key) const {
            return QUrlQuery(QString(target).section('?', 1)).queryItemValue(key);
        }
    };
    struct Reply {
        enum class Manner : std::uint8_t { Whole, Hang, Drip, CutShort, Reset, Endless };

        int status = 200;
        QByteArray body;
        QList<QByteArray> headers;
        Manner manner = Manner::Whole;
    };

    explicit FakeServer(const std::optional<QSslConfiguration>& tls = {});

    static Reply json(const QJsonValue& value, int status = 200);
    QString url() const;
    /// Refuses connections, or accepts them again on the same port.
    void setListening(bool listening);
    qsizetype count(const QByteArray& path) const;

    std::function<Reply(const Request&)> answer;
    /// While set, every request is reset in place of its answer.
    bool resetsConnections = false;
    QList<Request> requests;

private:
    void serve(QTcpSocket* socket);
    static void respond(QTcpSocket* socket, const Reply& reply);

    QTcpServer* m_server;
    quint16 m_port = 0;
    bool m_tls;
};

} // namespace hw::test
