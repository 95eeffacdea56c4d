#include "app/wiring/waiting.h"
#include "models/text/json.h"
#include "models/text/wording.h"
#include "tests/bench/benchmarks.h"
#include "tests/bench/fleet.h"

#include <QJsonArray>

namespace hw::bench {

void benchSources() {
    constexpr int count = 1000;
    constexpr int mostThreads = 32;
    const Fleet fleet({.loneBrokers = count});
    const QString recording = fleet.folder() + "/bench.highwater";
    Child recorder({"prlimit",
                    {"--nofile=1024:1024", HIGHWATER_PROGRAM, "record", "--workspace", fleet.workspacePath(),
                     "--output", recording, "--for", "32s"}});
    Usage most;
    for (const QDeadlineTimer end(30s); !end.hasExpired(); app::runFor(50ms)) {
        const Usage now = recorder.usage();
        most.threads = std::max(most.threads, now.threads);
        most.descriptors = std::max(most.descriptors, now.descriptors);
        most.peakMegabytes = now.peakMegabytes;
    }
    recorder.finish();

    const QByteArray report = Child({HIGHWATER_PROGRAM, {"report", recording, "--format", "json"}}).output();
    const QJsonArray sources = parseJson(report).value_or(QJsonValue())["sources"].toArray();
    const qsizetype read = std::count_if(sources.begin(), sources.end(),
                                         [](const QJsonValue& source) { return source["health"] == "ok"; });
    judge("Sources read, on 1,024 descriptors", grouped(read), grouped(count), read == count);
    judge("Threads", QString::number(most.threads), QString("at most %1").arg(mostThreads),
          most.threads <= mostThreads);
    remark(QString("at most %1 descriptors and %2 MB").arg(most.descriptors).arg(measured(most.peakMegabytes)));
}

} // namespace hw::bench
