#include "models/history/history_alarm.h"

#include "models/core/shared_catalogue.h"

namespace hw {
namespace {

Finding ownFinding(const Rule& rule, Instant since, Instant now) {
    return {.rule = rule.id,
            .since = since,
            .timing = rule.timing,
            .opened = now,
            .sourceName = "Highwater",
            .subject = "history",
            .ruleTitle = rule.title};
}

void endOwnFinding(Finding& finding, Instant ended, Instant now) {
    finding.ended = std::max(finding.since, ended);
    finding.closed = now;
}

} // namespace

Verdict HistoryAlarm::judge(const HistoryTrouble& trouble, Instant now) {
    judgeStoring(trouble, now);
    judgeDamage(trouble, now);
    Verdict verdict{.update = {.time = now}};
    for (std::optional<Finding>* finding : {&m_notStored, &m_setAside}) {
        if (!*finding)
            continue;
        verdict.findings << **finding;
        if ((*finding)->ended)
            finding->reset();
    }
    return verdict;
}

Finding HistoryAlarm::lostEnd(Instant lastStored, Instant now) {
    Finding finding = ownFinding(shared_rules::notStored, lastStored, now);
    finding.diagnosis = {.severity = shared_rules::notStored.severity,
                         .summary = "Highwater stopped while it was not saving its history",
                         .evidence =
                             "The history has no record of the findings and alerts after the last saved poll.",
                         .nextStep = "Look for the alerts of that period in the systems that received them."};
    endOwnFinding(finding, now, now);
    return finding;
}

void HistoryAlarm::judgeStoring(const HistoryTrouble& trouble, Instant now) {
    if (trouble.kind != HistoryTrouble::Kind::NotStored) {
        m_failingSince.reset();
        m_storingSince = std::min(now, m_storingSince.value_or(now));
        if (m_notStored && now - *m_storingSince >= clearAfter)
            endOwnFinding(*m_notStored, *m_storingSince, now);
        return;
    }
    m_storingSince.reset();
    m_failingSince = std::min(now, m_failingSince.value_or(now));
    if (!m_notStored && now - *m_failingSince >= trouble.patience)
        m_notStored = ownFinding(shared_rules::notStored, *m_failingSince, now);
    if (m_notStored)
        m_notStored->diagnosis = {
            .severity = shared_rules::notStored.severity,
            .summary = "Highwater is not saving its history",
            .evidence = trouble.detail + " Charts and states for this period may be missing from the history.",
            .nextStep = "Check the space and the health of the disk that holds the history file."};
}

void HistoryAlarm::judgeDamage(const HistoryTrouble& trouble, Instant now) {
    if (m_setAside && std::chrono::abs(now - m_setAside->opened) >= setAsideLasts) {
        endOwnFinding(*m_setAside, now, now);
        return;
    }
    if (trouble.kind != HistoryTrouble::Kind::SetAside || trouble.detail == m_lastSetAside)
        return;
    m_lastSetAside = trouble.detail;
    if (!m_setAside)
        m_setAside = ownFinding(shared_rules::setAside, now, now);
    m_setAside->diagnosis = {.severity = shared_rules::setAside.severity,
                             .summary = "Highwater's history file was damaged",
                             .evidence = trouble.detail,
                             .nextStep = "Check the health of the disk that holds the history file."};
}

} // namespace hw
