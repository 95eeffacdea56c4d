#pragma once

#include <QHash>

#include <utility>

namespace hw {

/// What was worked out in the last poll, for things that a server lists again at every poll and hardly ever
/// changes.
template <class Key, class Value>
class Memo {
public:
    /// Forgets what the last poll did not ask for.
    void beginPoll() { m_last = std::exchange(m_current, {}); }

    Value get(const Key& key, const auto& workOut) {
        if (const auto known = m_current.constFind(key); known != m_current.cend())
            return *known;
        return *m_current.insert(key, m_last.contains(key) ? m_last.take(key) : workOut());
    }

private:
    QHash<Key, Value> m_last;
    QHash<Key, Value> m_current;
};

} // namespace hw
