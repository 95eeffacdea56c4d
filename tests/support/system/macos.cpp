#include "tests/support/system/process_use.h"

#include <libproc.h>
#include <malloc/malloc.h>

namespace hw::test {

ProcessUse useOfProcess(qint64 id) {
    proc_taskinfo task{};
    if (proc_pidinfo(static_cast<int>(id), PROC_PIDTASKINFO, 0, &task, sizeof task) <= 0)
        return {};
    return {.megabytes = static_cast<qint64>(task.pti_resident_size / 1024 / 1024), .threads = task.pti_threadnum};
}

qint64 heapKilobytesInUse() {
    malloc_statistics_t allZones{};
    malloc_zone_statistics(nullptr, &allZones);
    return static_cast<qint64>(allZones.size_in_use / 1024);
}

} // namespace hw::test
