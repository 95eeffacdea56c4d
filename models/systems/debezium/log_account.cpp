#include "models/systems/debezium/log_account.h"

namespace hw::debezium {

void LogAccount::Side::add(const Trouble& trouble, Instant time) {
    // A retry loop may announce a fresh start before each failure, so a relapse continues the episode.
    const Duration longestLull = over ? 30s : 5min;
    if (!episode || time - episode->last > longestLull)
        episode = Episode{.first = time};
    if (over || trouble.kind <= episode->trouble.kind || time - troubleSeen > 1min) {
        episode->trouble = trouble;
        troubleSeen = time;
    }
    episode->last = time;
    over = false;
}

void LogAccount::add(const LogClue& clue, Instant now) {
    const Instant time = now - clue.age;
    switch (clue.kind) {
    case LogClue::Kind::Trouble: (clue.trouble.atDatabase() ? m_database : m_kafka).add(clue.trouble, time); break;
    case LogClue::Kind::Delivered:
        m_lastCommit = time;
        m_kafka.over = true;
        break;
    case LogClue::Kind::Streaming: m_database.over = true; break;
    case LogClue::Kind::Failed:
        // Each cause in a trace comes as a clue, and the most telling stays.
        if (m_failedAt != time || clue.trouble.kind <= m_failure.kind)
            m_failure = clue.trouble;
        m_failedAt = time;
        break;
    case LogClue::Kind::Ended: m_endedAt = time; break;
    case LogClue::Kind::Stopped: *this = {}; break;
    case LogClue::Kind::Refused:
    case LogClue::Kind::Statement: break;
    }
}

} // namespace hw::debezium
