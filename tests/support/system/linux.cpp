#include "tests/support/system/process_use.h"

#include <QFile>

#include <malloc.h>

// NOLINTNEXTLINE(bugprone-reserved-identifier): the sanitizers' own name.
extern "C" __attribute__((weak)) size_t __sanitizer_get_current_allocated_bytes();

namespace hw::test {

ProcessUse useOfProcess(qint64 id) {
    QFile status(QString("/proc/%1/status").arg(id));
    if (!status.open(QIODevice::ReadOnly))
        return {};
    const QString text = QString(status.readAll()).simplified();
    const auto figure = [&text](const char* name) { return text.section(name, 1).section(' ', 1, 1).toLongLong(); };
    return {.megabytes = figure("VmHWM:") / 1024, .threads = figure("Threads:")};
}

qint64 heapKilobytesInUse() {
    if (__sanitizer_get_current_allocated_bytes != nullptr)
        return static_cast<qint64>(__sanitizer_get_current_allocated_bytes() / 1024);
    const auto heap = mallinfo2();
    return static_cast<qint64>((heap.uordblks + heap.hblkhd) / 1024);
}

} // namespace hw::test
