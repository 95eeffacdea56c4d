#include "models/engine/ledger.h"

#include "models/engine/coincidence.h"
#include "models/engine/shared_rules.h"

namespace hw {

Verdict outOfSight(Verdict verdict, const QString& cause) {
    verdict.status.readable = verdict.update.health = Health::Unknown;
    verdict.status.problem = verdict.update.problem = cause;
    for (PipelineSummary& summary : verdict.update.pipelines)
        summary = shared_rules::lostFromSight(summary, cause);
    for (Finding& finding : verdict.findings) {
        finding.outOfSight = true;
        finding.clearing = false;
    }
    return verdict;
}

SourceLedger& Ledger::pageOf(const QString& source) {
    return m_sources.try_emplace(source, source).first->second;
}

void Ledger::list(const QString& source, const SourceStatus::Listing& listing) {
    pageOf(source).list(listing);
}

QList<Condition> Ledger::ofConcern(const QString& source, const QList<Condition>& conditions) {
    return pageOf(source).ofConcern(conditions);
}

Verdict Ledger::judge(const QString& source, Update update, const Rules& rules) {
    SourceLedger& page = pageOf(source);
    page.judge(update, rules);
    page.forEachOpenFinding([&](Finding& finding, const PipelineSummary& pipeline) {
        if (finding.opened == update.time) {
            finding.series = pipeline.glance.series;
            finding.seriesTitle = pipeline.glance.seriesTitle;
        }
        if (!finding.coincidence)
            finding.coincidence = coincidenceWith(finding, pipeline.reliesOn + page.status().listing.reliesOn);
    });
    return page.takeVerdict(std::move(update));
}

std::optional<Coincidence> Ledger::coincidenceWith(const Finding& finding, const QStringList& reliesOn) const {
    if (reliesOn.isEmpty())
        return std::nullopt;
    QList<const Finding*> others;
    for (const auto& [source, page] : m_sources) {
        if (source != finding.source && sharesAServer(page.status().listing.servers, reliesOn))
            others << page.recentFindings();
    }
    return coincidenceAmong(others, finding);
}

std::optional<Verdict> Ledger::dismiss(const QString& findingKey, Instant now) {
    for (auto& [source, page] : m_sources) {
        if (!page.dismiss(findingKey, now))
            continue;
        const SourceStatus& status = page.status();
        return page.takeVerdict(
            {.time = now, .health = status.readable, .problem = status.problem, .listsAll = false});
    }
    return std::nullopt;
}

Verdict Ledger::resume(Verdict last, Instant now) {
    last = outOfSight(std::move(last), "it has not been read since Highwater started");
    last.update.time = now;
    last.status.source = last.source;
    last.status.lastPoll.reset();
    m_sources.insert_or_assign(last.source, SourceLedger(last, now));
    return last;
}

Verdict Ledger::retire(const QString& source, Instant now) {
    SourceLedger& page = pageOf(source);
    page.withdrawAll(now);
    Verdict verdict = page.takeVerdict({.time = now});
    verdict.retired = true;
    m_sources.erase(source);
    return verdict;
}

} // namespace hw
