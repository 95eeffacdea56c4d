#pragma once

#include "models/core/clock.h"

#include <QString>

#include <optional>

namespace hw {

/// When a password that a server refused is sent again. Every client follows this, so that a passing refusal heals
/// with nobody there, and a wrong password is not sent often enough to lock its account.
///
/// One that has worked is tried again after 30 s, 2 min, 8 min and then every 30 min. One that never has is tried
/// after 10 min and then every 30 min. A changed password starts afresh.
class LoginPolicy {
public:
    bool mayTry(const QString& secret, Instant now) const;
    void accepted(const QString& secret, Instant now);
    void refused(const QString& secret, Instant now);
    /// A person asked for another try.
    void allowNow() { m_wait.reset(); }

    /// "It is tried again at 14:02:30 UTC, or as soon as you change it"
    QString outlook() const;

private:
    void follow(const QString& secret);

    QString m_secret;
    bool m_hasWorked = false;
    int m_refusals = 0;
    /// From the last refusal to the next try.
    std::optional<TimeRange> m_wait;
};

} // namespace hw
