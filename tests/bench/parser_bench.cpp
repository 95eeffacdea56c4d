#include "models/systems/cockroach/scrape.h"
#include "models/text/wording.h"
#include "tests/bench/benchmarks.h"
#include "tests/bench/child.h"
#include "tests/bench/node_metrics.h"

#include <QElapsedTimer>

#include <cstring>

namespace hw::bench {
namespace {

qsizetype countLines(const QByteArray& text) {
    qsizetype lines = 0;
    const char* at = text.constBegin();
    for (; (at = static_cast<const char*>(std::memchr(at, '\n', text.constEnd() - at))) != nullptr; ++at)
        ++lines;
    return lines;
}

} // namespace

void benchParser() {
    const Instant now = Clock().now();
    QByteArrayList payloads;
    for (int turn = 0; turn < 4; ++turn) {
        const Instant time = now + 5s * turn;
        payloads << otherNodeMetrics(0, time) + changefeedMetrics(1, 10, time) + otherNodeMetrics(1, time);
    }
    std::vector<double> scanning;
    std::vector<double> parsing;
    qsizetype lines = 0;
    for (int run = 0; run < 1000; ++run) {
        // Each of the two gets a payload that the other has not just brought into the cache.
        const QByteArray& scanned = payloads[run % 4];
        const QByteArray& parsed = payloads[(run + 2) % 4];
        QElapsedTimer timer;
        timer.start();
        lines = countLines(scanned);
        scanning.push_back(static_cast<double>(scanned.size()) * 1000 / static_cast<double>(timer.nsecsElapsed()));
        timer.start();
        if (const auto scrape = cockroach::Scrape::parse(parsed, now); !scrape || scrape->families.size() < 20)
            abandon("the payload was not parsed");
        parsing.push_back(static_cast<double>(parsed.size()) * 1000 / static_cast<double>(timer.nsecsElapsed()));
    }
    const double ours = percentile(parsing, 0.5);
    const double theirs = percentile(scanning, 0.5);
    judge("Speed against memchr",
          QString("%1 (%2 against %3 MB/s)").arg(measured(ours / theirs), measured(ours), measured(theirs)),
          "at least 1/3", ours >= theirs / 3);
    remark(QString("%1 bytes in %2 lines, of which %3 are kept")
               .arg(grouped(payloads[0].size()), grouped(lines),
                    grouped(countLines(changefeedMetrics(1, 10, now)) - changefeedMetrics(1, 10, now).count("\n#") -
                            1)));
}

} // namespace hw::bench
