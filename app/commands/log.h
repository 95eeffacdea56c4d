#pragma once

#include <QString>

/// Lines for standard error that are written from a thread of their own, so that a log reader that stalls cannot
/// stop the polling or the paging. If many are waiting, further ones are counted and left out.
namespace hw::app {

/// One must exist for as long as the two functions below may be called.
class Log {
public:
    /// With `verbose`, the logging categories are turned on.
    explicit Log(bool verbose);
    /// Gives the lines that are waiting two seconds to be written.
    ~Log();
    Q_DISABLE_COPY_MOVE(Log)
};

void warnWithoutWaiting(const QString& message);
/// One line with the time and the category, and with secrets masked.
void logVerbosely(const QString& category, const QString& message);

} // namespace hw::app
