#pragma once

#include <QtGlobal>

/// What a process takes of the machine. One file for each operating system defines it.
namespace hw::test {

struct ProcessUse {
    /// The most that has been resident. macOS gives only the present figure.
    qint64 megabytes = 0;
    qint64 threads = 0;
};

/// Zeros once the process has ended.
ProcessUse useOfProcess(qint64 id);

/// What this process has allocated and not freed.
qint64 heapKilobytesInUse();

} // namespace hw::test
