#include "models/clients/http/reply_budget.h"

#include <algorithm>

namespace hw {

ReplyBudget& ReplyBudget::ofProcess() {
    static ReplyBudget budget(Sizes{});
    return budget;
}

bool ReplyBudget::holdsMuch() {
    const QMutexLocker lock(&m_mutex);
    return m_leadingClaims > 0 || m_pooled > m_sizes.modest;
}

ReplyBudget::Claim::~Claim() {
    finish();
    const QMutexLocker lock(&m_budget.m_mutex);
    m_budget.m_pooled -= m_pooled;
    if (m_hasLed)
        --m_budget.m_leadingClaims;
}

void ReplyBudget::Claim::finish() {
    const QMutexLocker lock(&m_budget.m_mutex);
    leaveQueue();
    if (m_budget.m_leader == this)
        m_budget.m_leader = nullptr;
}

void ReplyBudget::Claim::leaveQueue() {
    if (m_place)
        m_budget.m_queue.erase(*m_place);
    m_place.reset();
}

bool ReplyBudget::Claim::growTo(qint64 bytes) {
    const Sizes& sizes = m_budget.m_sizes;
    m_largest = std::max(m_largest, bytes);
    const qint64 more = bytes - sizes.small - m_pooled;
    if (more <= 0)
        return true;

    const QMutexLocker lock(&m_budget.m_mutex);
    if (m_budget.m_leader == this)
        return true;
    const bool asExpected = m_expected && bytes <= *m_expected;
    const bool modest = asExpected && *m_expected <= sizes.modest;
    if (m_budget.m_pooled + more <= sizes.pool + (modest ? sizes.keptForModest : 0)) {
        m_budget.m_pooled += more;
        m_pooled += more;
        leaveQueue();
        return true;
    }
    if (!m_place) {
        // A reply of unknown size goes after the modest ones, and before those that are known to be large.
        m_place.emplace(asExpected ? *m_expected : std::max(bytes, sizes.modest), ++m_budget.m_arrivals);
        m_budget.m_queue.insert(*m_place);
    }
    const bool isNext =
        m_budget.m_leadingClaims > 0 ? m_budget.m_leadingOwner == m_owner : *m_budget.m_queue.begin() == *m_place;
    if (m_budget.m_leader || !isNext)
        return false;
    m_hasLed = true;
    ++m_budget.m_leadingClaims;
    m_budget.m_leadingOwner = m_owner;
    m_budget.m_leader = this;
    leaveQueue();
    return true;
}

} // namespace hw
