#include "tests/support/system/process_use.h"

#include <qt_windows.h>

// These need windows.h before them.
#include <malloc.h>
#include <psapi.h>
#include <tlhelp32.h>

namespace hw::test {
namespace {

qint64 threadsOf(DWORD id) {
    const HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
    PROCESSENTRY32W entry{.dwSize = sizeof(PROCESSENTRY32W)};
    qint64 threads = 0;
    for (BOOL more = Process32FirstW(snapshot, &entry); more; more = Process32NextW(snapshot, &entry)) {
        if (entry.th32ProcessID == id)
            threads = entry.cntThreads;
    }
    CloseHandle(snapshot);
    return threads;
}

} // namespace

ProcessUse useOfProcess(qint64 id) {
    const HANDLE process = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, static_cast<DWORD>(id));
    if (!process)
        return {};
    PROCESS_MEMORY_COUNTERS memory{};
    GetProcessMemoryInfo(process, &memory, sizeof memory);
    CloseHandle(process);
    return {.megabytes = static_cast<qint64>(memory.PeakWorkingSetSize / 1024 / 1024),
            .threads = threadsOf(static_cast<DWORD>(id))};
}

qint64 heapKilobytesInUse() {
    const auto heap = reinterpret_cast<HANDLE>(_get_heap_handle());
    qint64 bytes = 0;
    PROCESS_HEAP_ENTRY entry{};
    HeapLock(heap);
    while (HeapWalk(heap, &entry)) {
        if (entry.wFlags & PROCESS_HEAP_ENTRY_BUSY)
            bytes += entry.cbData;
    }
    HeapUnlock(heap);
    return bytes / 1024;
}

} // namespace hw::test
