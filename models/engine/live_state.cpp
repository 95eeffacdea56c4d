#include "models/engine/live_state.h"

#include "models/engine/incidents.h"
#include "models/engine/source_identity.h"

namespace hw {
namespace {

bool playTheSameRoles(const QList<Finding>& some, const QList<Finding>& others) {
    return std::ranges::equal(some, others, [](const Finding& a, const Finding& b) {
        return a.since == b.since && a.ended == b.ended && a.incident == b.incident &&
               a.diagnosis.role == b.diagnosis.role && a.diagnosis.cause == b.diagnosis.cause;
    });
}

} // namespace

QList<Verdict> LiveState::list(const QMap<QString, SourceStatus::Listing>& listings, Instant now) {
    const auto stays = [&listings](const QString& id, const SourceStatus& status) {
        return listings.contains(id) && sameServers(status.listing, listings[id]);
    };
    QList<Verdict> verdicts;
    for (const QString& id : m_situation.sources().keys()) {
        if (stays(id, m_situation.sources().constFind(id)->status))
            continue;
        Verdict& last = verdicts.emplaceBack(m_ledger.retire(id, now));
        if (!last.findings.isEmpty())
            Incidents(m_flows.map(), m_situation).join(last.findings);
        m_situation.remove(id);
        m_inherited.remove(id);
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
    m_flows.list(m_situation);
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
    Update inItsFlows = update;
    // Adding to the whole list would copy it, which is megabytes for a large source.
    inItsFlows.conditions = m_ledger.ofConcern(source, update.conditions);
    m_flows.judge(source, m_situation, rules, inItsFlows);
    Verdict verdict = m_ledger.judge(source, std::move(inItsFlows), rules);
    dropInherited(verdict);
    settle(verdict);
    return verdict;
}

std::optional<Verdict> LiveState::dismiss(const QString& findingKey, Instant now) {
    std::optional<Verdict> verdict = m_ledger.dismiss(findingKey, now);
    if (verdict)
        settle(*verdict);
    return verdict;
}

void LiveState::settle(Verdict& verdict) {
    m_flows.settle(verdict);
    if (!verdict.findings.isEmpty()) {
        QList<Finding> joined = verdict.findings;
        Incidents(m_flows.map(), m_situation, &verdict).join(joined);
        verdict.findings = joined;
        if (!playTheSameRoles(joined, m_situation.sources().value(verdict.source).open))
            m_findingsChanged = true;
    }
    m_situation.apply(verdict);
}

QList<Verdict> LiveState::regroup(Instant now) {
    if (!m_findingsChanged)
        return {};
    m_findingsChanged = false;
    QList<Verdict> verdicts;
    const Incidents incidents(m_flows.map(), m_situation);
    for (const Situation::Source& source : m_situation.sources()) {
        QList<Finding> findings = source.open;
        if (!incidents.join(findings))
            continue;
        const SourceStatus& status = source.status;
        const Update unchanged{.time = now,
                               .health = status.readable,
                               .problem = status.problem,
                               .listsAll = false,
                               .pipelines = source.pipelines};
        verdicts << Verdict{.source = status.source, .update = unchanged, .findings = findings, .status = status};
    }
    for (const Verdict& verdict : std::as_const(verdicts))
        m_situation.apply(verdict);
    return verdicts;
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
