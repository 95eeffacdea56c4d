#include "models/clients/http/growth_watch.h"

#include "models/clients/http/reply_budget.h"

#include <QDeadlineTimer>
#include <QFile>

#include <algorithm>
#include <atomic>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace hw {
namespace {

/// Memory that was freed but is still resident would hide the same growth the next time.
std::atomic<bool> trimIsDue = false;

/// Zero where the system does not say. Many requests may ask at once, so an answer is kept for a moment.
qint64 residentBytes() {
    constexpr int freshForMs = 10;
    thread_local QDeadlineTimer fresh;
    thread_local qint64 bytes = 0;
    if (!fresh.hasExpired())
        return bytes;
    fresh.setRemainingTime(freshForMs);
    QFile status("/proc/self/status");
    if (status.open(QIODevice::ReadOnly))
        bytes = QString(status.readAll()).section("VmRSS:", 1).section("kB", 0, 0).trimmed().toLongLong() * 1024;
    return bytes;
}

} // namespace

bool GrowthWatch::exceeds(qint64 bytes) {
#ifdef __GLIBC__
    if (!m_least && trimIsDue.exchange(false))
        malloc_trim(0);
#endif
    const qint64 resident = residentBytes();
    if (!m_least || ReplyBudget::ofProcess().holdsMuch())
        m_least = resident;
    m_least = std::min(*m_least, resident);
    if (resident - *m_least <= bytes)
        return false;
    trimIsDue = true;
    return true;
}

} // namespace hw
