#include "app/commands/log.h"

#include "app/commands/console.h"
#include "models/text/redaction.h"

#include <QDateTime>
#include <QLoggingCategory>
#include <QThreadPool>

#include <atomic>

namespace hw::app {
namespace {

/// A message handler can capture nothing, so this is reached through a function. It is never destroyed, since its
/// thread may be stuck in a write when the program ends.
struct Writer {
    QThreadPool thread;
    std::atomic<int> waiting = 0;
    std::atomic<int> leftOut = 0;
};

Writer& writer() {
    static auto* const instance = new Writer;
    return *instance;
}

} // namespace

Log::Log(bool verbose) {
    writer().thread.setMaxThreadCount(1);
    if (verbose)
        QLoggingCategory::setFilterRules("highwater.*.info=true");
}

Log::~Log() {
    writer().thread.waitForDone(2000);
}

void warnWithoutWaiting(const QString& message) {
    constexpr int mostWaiting = 10'000;
    if (writer().waiting >= mostWaiting) {
        ++writer().leftOut;
        return;
    }
    ++writer().waiting;
    writer().thread.start([message] {
        warn(message);
        --writer().waiting;
        if (const int leftOut = writer().leftOut.exchange(0); leftOut > 0)
            warn(QString("standard error was not being read, so lines were left out: %1").arg(leftOut));
    });
}

void logVerbosely(const QString& category, const QString& message) {
    constexpr qsizetype longest = 1000;
    warnWithoutWaiting(QString("%1 %2: %3")
                           .arg(QDateTime::currentDateTimeUtc().toString(Qt::ISODateWithMs),
                                category.section('.', -1), excerpt(message, longest)));
}

} // namespace hw::app
