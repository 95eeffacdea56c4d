#include "models/clients/http/login_policy.h"

#include "models/text/wording.h"

namespace hw {
namespace {

Duration waitAfterRefusals(int refusals, bool hasWorked) {
    constexpr Duration longest = 30min;
    if (!hasWorked)
        return refusals == 1 ? 10min : longest;
    switch (refusals) {
    case 1: return 30s;
    case 2: return 2min;
    case 3: return 8min;
    default: return longest;
    }
}

} // namespace

void LoginPolicy::follow(const QString& secret) {
    if (secret == m_secret)
        return;
    *this = {};
    m_secret = secret;
}

bool LoginPolicy::mayTry(const QString& secret, Instant now) const {
    // A clock that was set back must not lengthen the wait.
    return secret != m_secret || !m_wait || now < m_wait->from || now >= m_wait->to;
}

void LoginPolicy::accepted(const QString& secret, Instant now) {
    follow(secret);
    m_hasWorked = true;
    // A request that was sent before a refusal can be answered after it, and does not cancel the wait.
    if (!mayTry(secret, now))
        return;
    m_wait.reset();
    m_refusals = 0;
}

void LoginPolicy::refused(const QString& secret, Instant now) {
    follow(secret);
    // Requests that were under way together are one refusal.
    if (!mayTry(secret, now))
        return;
    ++m_refusals;
    m_wait = TimeRange{now, now + waitAfterRefusals(m_refusals, m_hasWorked)};
}

QString LoginPolicy::outlook() const {
    if (!m_wait)
        return "It will be tried again";
    return "It is tried again at " + timeText(m_wait->to, Zone::Utc) + " UTC, or as soon as you change it";
}

} // namespace hw
