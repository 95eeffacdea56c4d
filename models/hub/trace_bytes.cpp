#include "models/hub/trace_bytes.h"

#include <QDataStream>
#include <QIODevice>

namespace hw::hub {
namespace {

enum PointFlag : quint8 { AfterGap = 1, StillOpen = 2, Exact = 4 };
constexpr qsizetype bytesOfPoint = 17;

} // namespace

// Steps are unsigned, so that any of them may wrap.

QByteArray bytesOfTrace(const Trace& trace) {
    QByteArray bytes;
    bytes.reserve(trace.size() * bytesOfPoint);
    QDataStream out(&bytes, QIODevice::WriteOnly);
    quint64 lastTime = 0;
    for (const Point& point : trace) {
        const auto time = static_cast<quint64>(unixMs(point.time));
        out << time - lastTime;
        lastTime = time;
    }
    for (const Point& point : trace)
        out << static_cast<quint8>((point.afterGap ? AfterGap : 0) | (point.open ? StillOpen : 0) |
                                   (point.exact ? Exact : 0));
    quint64 lastExact = 0;
    for (const Point& point : trace) {
        if (!point.exact) {
            out << point.value;
            continue;
        }
        out << static_cast<quint64>(*point.exact) - lastExact;
        lastExact = static_cast<quint64>(*point.exact);
    }
    return bytes;
}

Trace traceInBytes(const QByteArray& bytes) {
    Trace trace(bytes.size() / bytesOfPoint);
    QDataStream in(bytes);
    const auto advance = [&in](quint64& sum) {
        quint64 step = 0;
        in >> step;
        sum += step;
        return static_cast<qint64>(sum);
    };
    quint64 time = 0;
    for (Point& point : trace)
        point.time = std::clamp(fromUnixMs(advance(time)), Instant(), endOfTime);
    for (Point& point : trace) {
        quint8 flags = 0;
        in >> flags;
        point.afterGap = (flags & AfterGap) != 0;
        point.open = (flags & StillOpen) != 0;
        if ((flags & Exact) != 0)
            point.exact = 0;
    }
    quint64 exact = 0;
    for (Point& point : trace) {
        if (point.exact) {
            point.exact = advance(exact);
            point.value = static_cast<double>(*point.exact);
        } else {
            in >> point.value;
        }
    }
    trace.removeIf([](const Point& point) { return !qIsFinite(point.value); });
    return trace;
}

} // namespace hw::hub
