#include "models/engine/live_state.h"

#include "models/engine/source_identity.h"

namespace hw {

QList<Verdict> LiveState::list(const QMap<QString, SourceStatus::Listing>& listings, Instant now) {
    const auto stays = [&listings](const QString& id, const SourceStatus& status) {
        return listings.contains(id) && sameServers(status.listing, listings[id]);
    };
    QList<Verdict> verdicts;
    for (const QString& id : m_situation.sources().keys()) {
        if (stays(id, m_situation.sources().constFind(id)->status))
            continue;
        m_situation.remove(id);
        m_inherited.remove(id);
        verdicts << m_ledger.retire(id, now);
    }
    for (const QString& id : m_left.keys()) {
        if (stays(id, m_left[id].status))
            continue;
        m_ledger.resume(m_left.take(id), now);
        verdicts << m_ledger.retire(id, now);
    }

    for (auto listing = listings.begin(); listing != listings.end(); ++listing) {
        if (!m_situation.sources().contains(listing.key()))
            verdicts << admit(listing.key(), *listing, now);
        m_ledger.list(listing.key(), *listing);
        m_situation.list(listing.key(), *listing);
    }
    return verdicts;
}

Verdict LiveState::admit(const QString& id, const SourceStatus::Listing& listing, Instant now) {
    Verdict last{.source = id, .status = {.source = id, .listing = listing}};
    // The ledger is given the earlier listing first, so that it knows of an edit that was made meanwhile.
    if (m_left.contains(id))
        last = m_left.take(id);
    Verdict resumed = m_ledger.resume(last, now);
    resumed.status.listing = listing;
    m_situation.apply(resumed);
    for (const Record& record : std::as_const(resumed.update.records))
        m_inherited[id].insert(record.identity());
    return resumed;
}

Verdict LiveState::judge(const QString& source, const Update& update, const Rules& rules) {
    Verdict verdict = m_ledger.judge(source, update, rules);
    dropInherited(verdict);
    m_situation.apply(verdict);
    return verdict;
}

std::optional<Verdict> LiveState::dismiss(const QString& findingKey, Instant now) {
    std::optional<Verdict> verdict = m_ledger.dismiss(findingKey, now);
    if (verdict)
        m_situation.apply(*verdict);
    return verdict;
}

/// A new tracker does not know what the last one sent, and so cannot say that it has gone.
void LiveState::dropInherited(Verdict& verdict) {
    const auto inherited = m_inherited.find(verdict.source);
    if (inherited == m_inherited.end())
        return;
    for (const Record& record : std::as_const(verdict.update.records))
        inherited->remove(record.identity());
    if (!verdict.update.listsAll || verdict.update.health == Health::Unknown)
        return;
    for (const auto& [kind, key] : std::as_const(*inherited))
        verdict.update.records << Record::stored(kind, key, {});
    m_inherited.erase(inherited);
}

} // namespace hw
