#include "models/clients/http/flooded_sockets.h"

#ifdef Q_OS_LINUX
#include <QDir>
#include <QtEndian>

#include <linux/tcp.h>
#include <netinet/in.h>
#include <sys/socket.h>
#endif

namespace hw {

#ifdef Q_OS_LINUX
namespace {

bool isFlooded(int descriptor, int port, qint64 bytes) {
    constexpr quint32 latelyMs = 1000;
    tcp_info traffic{};
    socklen_t trafficSize = sizeof traffic;
    // An IPv4 address is shorter, and has its port in the same place.
    sockaddr_in6 peer{};
    socklen_t peerSize = sizeof peer;
    return getsockopt(descriptor, IPPROTO_TCP, TCP_INFO, &traffic, &trafficSize) == 0 &&
           getpeername(descriptor, reinterpret_cast<sockaddr*>(&peer), &peerSize) == 0 &&
           qFromBigEndian(peer.sin6_port) == port && static_cast<qint64>(traffic.tcpi_bytes_received) > bytes &&
           traffic.tcpi_last_data_recv < latelyMs;
}

} // namespace

void shutFloodedSockets(int port, qint64 bytes) {
    for (const QString& name : QDir("/proc/self/fd").entryList(QDir::System | QDir::NoDotAndDotDot)) {
        if (isFlooded(name.toInt(), port, bytes))
            shutdown(name.toInt(), SHUT_RDWR);
    }
}
#else
void shutFloodedSockets(int /*port*/, qint64 /*bytes*/) {}
#endif

} // namespace hw
