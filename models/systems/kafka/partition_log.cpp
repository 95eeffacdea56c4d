#include "models/systems/kafka/partition_log.h"

#include <cmath>

namespace hw::kafka {

void PartitionLog::follow(qint64 newEnd, std::optional<qint64> newStart, Instant time) {
    constexpr double smoothedOverSeconds = 15;
    constexpr double peakFadesOverSeconds = 300;
    if (newEnd < end)
        *this = {};
    if (m_readAt && time > *m_readAt) {
        const double seconds = toSeconds(time - *m_readAt);
        const double lately = static_cast<double>(newEnd - end) / seconds;
        const double weight = rate == 0 ? 1 : 1 - std::exp(-seconds / smoothedOverSeconds);
        rate += (lately - rate) * weight;
        fastest = std::max(rate, fastest * std::exp(-seconds / peakFadesOverSeconds));
    }
    // Kafka cuts whole segments, so what is left after a cut may be a segment more than retention.bytes.
    if (m_startIsCurrent && newStart > start)
        surelyKept = std::max<qint64>(0, end - *newStart - (*newStart - *start));
    m_startIsCurrent = newStart.has_value();
    start = std::max(start, newStart);
    end = slowest = newEnd;
    ends.add(time, newEnd);
    current = true;
    m_readAt = time;
}

void followPartitions(const ClusterReading& reading, PartitionLogs& logs) {
    for (auto log = logs.begin(); log != logs.end();) {
        log->ends.forgetBefore(log->slowest);
        log->current = false;
        // One whose leader is away for a while keeps what is known of it.
        const bool mayReturn = reading.layout.find(log.key()) != nullptr;
        log = mayReturn ? std::next(log) : logs.erase(log);
    }
    for (auto end = reading.ends.begin(); end != reading.ends.end(); ++end) {
        const auto start = reading.starts.constFind(end.key());
        logs[end.key()].follow(*end, start == reading.starts.cend() ? std::nullopt : std::optional(*start),
                               reading.endsAt);
    }
}

} // namespace hw::kafka
