#include "models/alerts/delivery_line.h"

#include <algorithm>

namespace hw {
namespace {

constexpr Duration longestRetryWait = 1min;

} // namespace

bool DeliveryLine::ready(Instant now) const {
    // A longer wait than any that is set means that the clock was put back.
    return !m_busy && (now >= m_nextTry || m_nextTry - now > longestRetryWait);
}

qsizetype DeliveryLine::batchSize(qsizetype waiting, const std::function<qsizetype(qsizetype)>& bytesOf) const {
    qsizetype count = 1;
    qsizetype bytes = bytesOf(0);
    while (count < std::min(waiting, m_largestBatch)) {
        bytes += bytesOf(count);
        if (bytes > mostBytes)
            break;
        ++count;
    }
    return count;
}

void DeliveryLine::begin(qsizetype batch) {
    m_busy = true;
    m_batch = batch;
}

bool DeliveryLine::finish(const Result<void>& result, Instant now) {
    constexpr int mostRefusals = 3;
    m_busy = false;
    if (result) {
        m_failures = m_refusals = 0;
        m_failure.clear();
        m_delivered += m_batch;
        // Slowly, so that a receiver with a low limit is not asked to refuse every other post.
        m_largestBatch = std::min(mostAlerts, m_largestBatch + 1 + m_largestBatch / 8);
        return true;
    }

    m_failure = result.error().message;
    const bool bodyRefused = result.error().kind == Failure::Kind::Rejected;
    if (bodyRefused && m_batch > 1) {
        m_largestBatch = m_batch / 2;
        return false;
    }
    m_nextTry = now + std::min<Duration>(2s * (1 << std::min(m_failures, 5)), longestRetryWait);
    ++m_failures;
    if (bodyRefused)
        ++m_refusals;
    if (m_refusals < mostRefusals)
        return false;
    m_refusals = 0;
    return true;
}

void DeliveryLine::dropRefused() {
    ++m_lost;
    m_failures = 0;
    m_failure.clear();
}

void DeliveryLine::reset() {
    const qsizetype batch = underWay();
    *this = {};
    if (batch > 0)
        begin(batch);
}

} // namespace hw
