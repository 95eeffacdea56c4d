#include "models/engine/live_state.h"

#include "models/engine/source_identity.h"

namespace hw {

QList<Verdict> LiveState::list(const QMap<QString, SourceStatus::Listing>& listings, Instant now) {
    const auto stays = [&listings](const QString& id, const SourceStatus& status) {
        return listings.contains(id) && sameServers(status.listing, listings[id]);
    };
    QList<Verdict> verdicts;
    for (const QString& id : m_sources.keys()) {
        if (stays(id, m_sources[id].status))
            continue;
        m_sources.remove(id);
        verdicts << m_ledger.retire(id, now);
    }
    for (const QString& id : m_left.keys()) {
        if (stays(id, m_left[id].status))
            continue;
        m_ledger.resume(m_left.take(id), now);
        verdicts << m_ledger.retire(id, now);
    }

    for (auto listing = listings.begin(); listing != listings.end(); ++listing) {
        if (!m_sources.contains(listing.key()))
            verdicts << admit(listing.key(), *listing, now);
        m_ledger.list(listing.key(), *listing);
        m_sources[listing.key()].status.listing = *listing;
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
    takeIn(resumed);
    for (const Record& record : std::as_const(resumed.update.records))
        m_sources[id].inherited.insert(record.identity());
    return resumed;
}

Verdict LiveState::judge(const QString& source, const Update& update, const Rules& rules) {
    Verdict verdict = m_ledger.judge(source, update, rules);
    dropInherited(m_sources[source], verdict);
    takeIn(verdict);
    return verdict;
}

std::optional<Verdict> LiveState::dismiss(const QString& findingKey, Instant now) {
    std::optional<Verdict> verdict = m_ledger.dismiss(findingKey, now);
    if (verdict)
        takeIn(*verdict);
    return verdict;
}

/// A new tracker does not know what the last one sent, and so cannot say that it has gone.
void LiveState::dropInherited(Source& source, Verdict& verdict) {
    if (source.inherited.isEmpty())
        return;
    for (const Record& record : std::as_const(verdict.update.records))
        source.inherited.remove(record.identity());
    if (!verdict.update.listsAll || verdict.update.health == Health::Unknown)
        return;
    for (const auto& [kind, key] : std::as_const(source.inherited))
        verdict.update.records << Record::stored(kind, key, {});
    source.inherited.clear();
}

void LiveState::takeIn(const Verdict& verdict) {
    Source& source = m_sources[verdict.source];
    source.time = verdict.update.time;
    source.status = verdict.status;
    source.pipelines = verdict.update.pipelines;
    source.open = verdict.findings;
    source.open.removeIf([](const Finding& finding) { return finding.ended.has_value(); });
    for (const Record& record : verdict.update.records) {
        if (record.removed())
            source.records.remove(record.identity());
        else
            source.records.insert(record.identity(), record);
    }
}

QList<Verdict> LiveState::present() const {
    QList<Verdict> verdicts;
    for (auto source = m_sources.begin(); source != m_sources.end(); ++source)
        verdicts << Verdict{
            .source = source.key(),
            .update = {.time = source->time, .pipelines = source->pipelines, .records = source->records.values()},
            .findings = source->open,
            .status = source->status};
    std::ranges::stable_sort(verdicts, {}, [](const Verdict& verdict) { return verdict.status.listing.order; });
    return verdicts;
}

} // namespace hw
