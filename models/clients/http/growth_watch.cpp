#include "models/clients/http/growth_watch.h"

#include "models/clients/http/reply_budget.h"

#include <QDeadlineTimer>
#include <QFile>

#include <algorithm>
#include <atomic>

#ifdef __GLIBC__
#include <malloc.h>

/// Null unless the program has jemalloc's heap.
extern "C" __attribute__((weak)) int mallctl(const char* name, void* oldValue, size_t* oldSize, void* newValue,
                                             size_t newSize);
#endif
#ifdef Q_OS_MACOS
#include <libproc.h>
#include <unistd.h>
#endif
#ifdef Q_OS_WIN
#include <qt_windows.h>

// It needs windows.h before it.
#include <psapi.h>
#endif

namespace hw {
namespace {

/// Memory that was freed but is still resident would hide the same growth the next time.
std::atomic<bool> trimIsDue = false;

void trimHeap() {
#ifdef __GLIBC__
    // This number stands for all arenas.
    if (mallctl)
        mallctl("arena.4096.purge", nullptr, nullptr, nullptr, 0);
    else
        malloc_trim(0);
#endif
}

/// Zero where the system does not say.
qint64 measureResidentBytes() {
#if defined(Q_OS_WIN)
    PROCESS_MEMORY_COUNTERS memory{};
    GetProcessMemoryInfo(GetCurrentProcess(), &memory, sizeof memory);
    return static_cast<qint64>(memory.WorkingSetSize);
#elif defined(Q_OS_MACOS)
    proc_taskinfo task{};
    proc_pidinfo(getpid(), PROC_PIDTASKINFO, 0, &task, sizeof task);
    return static_cast<qint64>(task.pti_resident_size);
#else
    QFile status("/proc/self/status");
    if (!status.open(QIODevice::ReadOnly))
        return 0;
    return QString(status.readAll()).section("VmRSS:", 1).section("kB", 0, 0).trimmed().toLongLong() * 1024;
#endif
}

/// Many requests may ask at once, so an answer is kept for a moment.
qint64 residentBytes() {
    constexpr int freshForMs = 10;
    thread_local QDeadlineTimer fresh;
    thread_local qint64 bytes = 0;
    if (!fresh.hasExpired())
        return bytes;
    fresh.setRemainingTime(freshForMs);
    bytes = measureResidentBytes();
    return bytes;
}

} // namespace

bool GrowthWatch::exceeds(qint64 bytes) {
    if (!m_least && trimIsDue.exchange(false))
        trimHeap();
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
