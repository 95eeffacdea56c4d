#include "models/clients/kafka/listener_probe.h"

#include <QDataStream>
#include <QDeadlineTimer>
#include <QNetworkProxy>
#include <QSslSocket>
#include <QtEndian>

namespace hw {
namespace {

constexpr qint32 correlationId = 0x48570001;
constexpr qint64 largestReply = 4096;

/// A SaslHandshake of version 1, with no client id, for a mechanism named "?".
QByteArray handshake() {
    constexpr qint32 length = 13;
    constexpr qint16 saslHandshake = 17;
    QByteArray bytes;
    QDataStream(&bytes, QIODevice::WriteOnly)
        << length << saslHandshake << qint16{1} << correlationId << qint16{-1} << qint16{1} << qint8{'?'};
    return bytes;
}

std::optional<QStringList> mechanismsIn(const QByteArray& reply) {
    QDataStream in(reply);
    qint32 length = 0;
    qint32 answersTo = 0;
    qint16 error = 0;
    qint32 count = 0;
    in >> length >> answersTo >> error >> count;
    if (answersTo != correlationId)
        return std::nullopt;
    QStringList mechanisms;
    while (mechanisms.size() < count && !in.atEnd()) {
        quint16 size = 0;
        in >> size;
        mechanisms << QString::fromLatin1(in.device()->read(size));
    }
    return mechanisms;
}

} // namespace

std::optional<QStringList> askForMechanisms(const QString& host, quint16 port, bool overTls) {
    constexpr int patienceMs = 2500;
    const QDeadlineTimer deadline(patienceMs);
    const auto left = [&deadline] { return static_cast<int>(deadline.remainingTime()); };
    QSslSocket socket;
    socket.setProxy(QNetworkProxy::NoProxy);
    socket.setPeerVerifyMode(QSslSocket::VerifyNone);
    socket.setReadBufferSize(largestReply);
    if (overTls)
        socket.connectToHostEncrypted(host, port);
    else
        socket.connectToHost(host, port);
    if (!(overTls ? socket.waitForEncrypted(left()) : socket.waitForConnected(left())))
        return std::nullopt;
    socket.write(handshake());
    QByteArray reply;
    const auto isWhole = [&reply] {
        return reply.size() >= 4 &&
               reply.size() - 4 >= std::min<qint64>(qFromBigEndian<qint32>(reply.constData()), largestReply);
    };
    while (!isWhole() && !deadline.hasExpired() && socket.waitForReadyRead(left()))
        reply += socket.read(largestReply);
    return mechanismsIn(reply + socket.read(largestReply));
}

} // namespace hw
