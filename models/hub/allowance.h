#pragma once

#include <algorithm>
#include <chrono>

namespace hw {

/// How often something may be done: so many times at once, and so many more with each second.
class Allowance {
public:
    struct Rate {
        double eachSecond = 0;
        double atOnce = 0;
    };

    explicit Allowance(Rate rate) : m_rate(rate), m_left(rate.atOnce) {}

    /// False if it has been used up.
    bool take() {
        const auto now = std::chrono::steady_clock::now();
        const double earned = std::chrono::duration<double>(now - m_counted).count() * m_rate.eachSecond;
        m_left = std::min(m_rate.atOnce, m_left + earned);
        m_counted = now;
        if (m_left < 1)
            return false;
        --m_left;
        return true;
    }

private:
    Rate m_rate;
    double m_left;
    std::chrono::steady_clock::time_point m_counted = std::chrono::steady_clock::now();
};

} // namespace hw
