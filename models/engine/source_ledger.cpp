#include "models/engine/source_ledger.h"

#include "models/engine/shared_rules.h"

namespace hw {
namespace {

using enum Finding::Outcome;

bool isGone(const PipelineSummary& pipeline) {
    return pipeline.state == shared_rules::goneState;
}

/// These are judged after the others, since they depend on them.
bool isLastResort(const QString& rule) {
    return rule == shared_rules::unknown.id || rule == shared_rules::degraded.id;
}

/// Whether the finding tells a person of that health. An unknown state is taken to be part of any trouble that is
/// going on, but not of something that is over.
bool explains(const Finding& finding, Health health) {
    if (finding.diagnosis.severity >= health)
        return true;
    return health == Health::Unknown && !finding.outOfSight && !finding.diagnosis.dismissible;
}

bool isHiddenBySource(const PipelineSummary& pipeline, const Update& update) {
    if (pipeline.health != Health::Unknown || update.health == Health::Ok)
        return false;
    if (pipeline.outOfSight || update.health == Health::Unknown)
        return true;
    return std::ranges::any_of(update.unread,
                               [&](const UnreadPart& part) { return part.pipelines.contains(pipeline.id); });
}

FindingCase::Waits waitsFor(const Rules& rules) {
    return {.toOpen = rules.openAfter, .toClear = rules.clearAfter, .oneOff = rules.oneOff};
}

} // namespace

SourceLedger::SourceLedger(const Verdict& last, Instant now) : m_status(last.status) {
    m_expectsAnotherList = !last.status.lastGood || now - *last.status.lastGood > shared_rules::goneShownFor;
    m_pipelines.replace(last.update.pipelines);
    for (const Finding& finding : last.findings)
        m_cases.insert({finding.pipeline, finding.rule}, FindingCase(finding, now));
}

void SourceLedger::list(const SourceStatus::Listing& listing) {
    if (listing.addresses != m_status.listing.addresses)
        m_expectsAnotherList = true;
    m_status.listing = listing;
}

void SourceLedger::judge(Update& update, const Rules& rules) {
    m_routing = rules.routing;
    m_turnedOff.clear();
    keepAnnouncedParts(update);
    noteReading(update);
    mergePipelines(update);
    labelPipelines(rules);
    dropGoneIfTurnedOff(rules);

    shared_rules::judgeSource(m_status, m_pipelines.all().size(), update);
    judgeGone(update);
    applyDismissals(update);
    advanceSystemsRules(update, rules);
    withdrawOvertaken(update.time);
    withdrawReplaced(update.time);
    settleDepartures(update);
    judgeUnexplained(update, rules);
    update.conditions.clear();
}

void SourceLedger::keepAnnouncedParts(Update& update) const {
    const auto standing = m_cases.constFind({{}, shared_rules::partlyReadable.id});
    if (standing == m_cases.cend() || !standing->isOpen())
        return;
    for (const UnreadPart& part : std::exchange(update.unreadAndExplained, {})) {
        if (shared_rules::namesPart(standing->finding.diagnosis, part))
            update.addUnread(part);
    }
}

void SourceLedger::noteReading(Update& update) {
    m_status.readable = update.health;
    m_status.problem = update.problem;
    m_status.remark = update.remark;
    m_status.lastPoll = update.time;
    m_status.provisional = update.provisional;
    if (!update.identity.isEmpty()) {
        m_status.identity = update.identity;
        m_status.addresses = update.addresses;
    }
    if (update.health != Health::Unknown) {
        m_status.lastGood = update.time;
        m_status.blindSpots = update.blindSpots;
    }
    for (Event& event : update.events) {
        event.source = m_status.source;
        event.learned = update.time;
    }
    m_ended.removeIf([&](const Finding& finding) { return std::chrono::abs(update.time - finding.since) > 1h; });
}

void SourceLedger::mergePipelines(Update& update) {
    for (PipelineSummary& pipeline : update.pipelines) {
        shared_rules::requireEvidence(pipeline);
        if (!update.blindSpots.isEmpty()) {
            pipeline.blindSpots << update.blindSpots;
            pipeline.blindSpots.removeDuplicates();
        }
    }
    for (const PipelineSummary& last : m_pipelines.replace(std::exchange(update.pipelines, {})))
        keepUnlisted(last, update);
    if (update.listsAll)
        m_expectsAnotherList = false;
}

/// With no finding to dismiss, such a row would stay for ever.
void SourceLedger::dropGoneIfTurnedOff(const Rules& rules) {
    QSet<QString> dropped;
    for (const PipelineSummary& pipeline : m_pipelines.all()) {
        if (isGone(pipeline) && rules.of(pipeline.id, pipeline.name).routing.turnsOff(shared_rules::gone.id))
            dropped << pipeline.id;
    }
    m_pipelines.remove(dropped);
}

void SourceLedger::labelPipelines(const Rules& rules) {
    m_pipelines.editEach([&rules](PipelineSummary& pipeline) {
        const Routing routing = rules.of(pipeline.id, pipeline.name).routing;
        pipeline.labels = routing.labels;
        pipeline.runbook = routing.runbook;
    });
}

void SourceLedger::keepUnlisted(const PipelineSummary& last, const Update& update) {
    if (update.ended.contains(last.id))
        return;
    if (update.listsAll && !isGone(last) && (last.finished || m_expectsAnotherList))
        return;
    if (update.listsAll)
        m_pipelines.append(shared_rules::vanished(last));
    else
        m_pipelines.append(shared_rules::lostFromSight(last, update.problem));
}

QList<Condition> SourceLedger::ofConcern(const QList<Condition>& conditions) const {
    QSet<QString> rules;
    QSet<QString> pipelines;
    for (const FindingCase& standing : m_cases) {
        rules << standing.finding.rule;
        pipelines << standing.finding.pipeline;
    }
    for (const SourceStatus::Dismissed& dismissed : m_status.dismissed) {
        rules << dismissed.rule;
        pipelines << dismissed.pipeline;
    }
    QList<Condition> kept;
    std::ranges::copy_if(conditions, std::back_inserter(kept), [&](const Condition& condition) {
        return condition.truth == Condition::Truth::True ||
               (rules.contains(condition.rule) && pipelines.contains(condition.pipeline));
    });
    return kept;
}

QSet<QString> SourceLedger::pipelinesWithACase(std::initializer_list<Rule> rules) const {
    QSet<QString> pipelines;
    for (const FindingCase& standing : m_cases) {
        if (findRule(rules, standing.finding.rule))
            pipelines << standing.finding.pipeline;
    }
    return pipelines;
}

void SourceLedger::judgeGone(Update& update) const {
    const QSet<QString> missed = pipelinesWithACase({shared_rules::gone});
    for (const PipelineSummary& pipeline : m_pipelines.all()) {
        if (isGone(pipeline) && update.listsAll)
            update.judge(shared_rules::gone, pipeline.id, shared_rules::diagnoseGone(pipeline, m_status));
        else if (!pipeline.outOfSight && missed.contains(pipeline.id))
            update.judge(shared_rules::gone, pipeline.id, std::nullopt);
    }
}

void SourceLedger::applyDismissals(Update& update) {
    for (SourceStatus::Dismissed dismissed : std::exchange(m_status.dismissed, {})) {
        if (!dismissed.pipeline.isEmpty() && !m_pipelines.contains(dismissed.pipeline))
            continue;
        const auto condition = std::ranges::find_if(update.conditions, [&](const Condition& each) {
            return each.pipeline == dismissed.pipeline && each.rule == dismissed.rule;
        });
        if (condition == update.conditions.end() || condition->truth == Condition::Truth::Unknown) {
            m_status.dismissed << dismissed;
        } else if (dismissed.covers(*condition)) {
            dismissed.losses = condition->diagnosis->losses;
            m_status.dismissed << dismissed;
            update.conditions.erase(condition);
        } else {
            condition->since.reset(); // It is a new finding, and must not take the dismissed one's identity.
        }
    }
}

void SourceLedger::advanceSystemsRules(const Update& update, const Rules& rules) {
    Conditions conditions;
    for (const Condition& condition : update.conditions) {
        const CaseKey key{condition.pipeline, condition.rule};
        if (condition.truth == Condition::Truth::True || m_cases.contains(key))
            conditions.insert(key, condition);
    }
    for (auto each = m_cases.cbegin(); each != m_cases.cend(); ++each) {
        if (!conditions.contains(each.key()) && !isLastResort(each.key().second))
            conditions.insert(each.key(), {.rule = each.key().second, .pipeline = each.key().first});
    }

    for (Condition condition : std::as_const(conditions)) {
        const PipelineSummary* pipeline = m_pipelines.find(condition.pipeline);
        const bool hasLeft = !pipeline || isGone(*pipeline);
        // That a pipeline is not there shows nothing to have cleared.
        if (hasLeft && !condition.pipeline.isEmpty() && condition.truth == Condition::Truth::False)
            condition.truth = Condition::Truth::Unknown;

        const QString name = pipeline ? pipeline->name : QString();
        const Rules own = rules.of(condition.pipeline, name);
        advance(condition, update, waitsFor(own), own.routing);
    }
}

/// A tracker makes a pipeline critical for the reason that its rule gives, so the pipeline follows the rule down.
/// It never turns `ok` by that.
void SourceLedger::softenPipeline(const Condition& condition, Health chosen) {
    PipelineSummary* pipeline = m_pipelines.edit(condition.pipeline);
    if (!pipeline || condition.truth != Condition::Truth::True || chosen == Health::Critical)
        return;
    if (pipeline->health == Health::Critical && condition.diagnosis->severity == Health::Critical)
        pipeline->health = Health::Warning;
    if (chosen != Health::Ok)
        return;
    if (!isLastResort(condition.rule))
        m_turnedOff << pipeline->id;
    pipeline->blindSpots
        << QString("The rule %1 applies to it, but is turned off in the workspace.").arg(condition.rule);
    pipeline->blindSpots.removeDuplicates();
}

void SourceLedger::advance(Condition condition, const Update& update, const FindingCase::Waits& waits,
                           const Routing& routing) {
    const CaseKey key{condition.pipeline, condition.rule};
    auto standing = m_cases.find(key);
    if (const auto chosen = routing.severities.constFind(condition.rule); chosen != routing.severities.cend()) {
        softenPipeline(condition, *chosen);
        condition.amendDiagnosis().severity = *chosen;
        if (*chosen == Health::Ok) {
            if (standing != m_cases.end() && !standing->isOver())
                standing->end(Withdrawn, update.time);
            return;
        }
    }
    if (standing == m_cases.end()) {
        if (condition.truth != Condition::Truth::True)
            return;
        standing = m_cases.insert(key, FindingCase(m_status.source, condition, update.time));
    }
    if (!standing->isOver())
        standing->advance(condition, update.time, update.afterGap, waits);
}

/// A warning of a loss no longer applies once the loss has come, but that is no recovery.
void SourceLedger::withdrawOvertaken(Instant now) {
    for (const FindingCase& loss : m_cases) {
        const Diagnosis& lost = loss.finding.diagnosis;
        if (!loss.isOpen() || !loss.holds() || !lost.losesData || lost.role != Role::Stop)
            continue;
        for (FindingCase* other : casesOf(loss.finding.pipeline)) {
            const Role role = other->finding.diagnosis.role;
            if (other->isOpen() && other->isDisproved() && (role == Role::Backlog || role == Role::Unread))
                other->end(Withdrawn, now);
        }
    }
}

/// A job that goes from crashing to failed has not recovered, nor has a failed connector that is stopped. The
/// earlier finding still waits for `clear_after`, so that swinging between two troubles is not announced at each
/// swing.
void SourceLedger::withdrawReplaced(Instant now) {
    for (FindingCase& earlier : m_cases) {
        if (!earlier.hasOpened() || !earlier.isDisproved() || !stopsData(earlier.finding.diagnosis.role))
            continue;
        const auto tookItsPlace = [&earlier](const FindingCase* later) {
            return stopsData(later->finding.diagnosis.role) && !isLastResort(later->finding.rule) &&
                   later->holds() && later->beganAsItEnded(earlier);
        };
        const PipelineSummary* pipeline = m_pipelines.find(earlier.finding.pipeline);
        const bool standsStill = pipeline && pipeline->transit.standsStill();
        if (!standsStill && std::ranges::none_of(casesOf(earlier.finding.pipeline), tookItsPlace))
            continue;
        earlier.finding.clearing = false;
        if (earlier.finding.outcome() == Resolved)
            earlier.end(Withdrawn, now);
    }
}

void SourceLedger::settleDepartures(const Update& update) {
    QSet<QString> goneForLong;
    for (FindingCase& standing : m_cases) {
        const Finding& finding = standing.finding;
        if (standing.isOver() || finding.pipeline.isEmpty())
            continue;
        const PipelineSummary* pipeline = m_pipelines.find(finding.pipeline);
        if (!pipeline) {
            const bool stillAsserted = standing.holds() && finding.timing == Condition::Timing::UntilDisproved;
            if (!stillAsserted && (update.listsAll || update.ended.contains(finding.pipeline)))
                standing.end(Withdrawn, update.time);
        } else if (finding.rule == shared_rules::gone.id && standing.isOpen() && isGone(*pipeline)) {
            withdraw(finding.pipeline, update.time, shared_rules::gone.id);
            if (update.time - finding.since >= shared_rules::goneShownFor) {
                goneForLong << finding.pipeline;
                standing.end(Withdrawn, update.time);
            }
        }
    }
    m_pipelines.remove(goneForLong);
}

void SourceLedger::judgeUnexplained(const Update& update, const Rules& rules) {
    const QSet<QString> withACase = pipelinesWithACase({shared_rules::unknown, shared_rules::degraded});
    // Judging a pipeline may soften it, and it is then judged on as it has become.
    m_pipelines.editEach([&](const PipelineSummary& pipeline) {
        if (pipeline.health != Health::Ok || withACase.contains(pipeline.id))
            judgeUnexplained(pipeline, update, rules.of(pipeline.id, pipeline.name));
    });
}

void SourceLedger::judgeUnexplained(const PipelineSummary& pipeline, const Update& update, const Rules& rules) {
    FindingCase::Waits waits = waitsFor(rules);
    waits.toOpen = std::max(rules.openAfter, pipeline.patience.value_or(0ms));
    waits.oneOff = rules.oneOff && !pipeline.patience;

    const bool isAccepted = m_turnedOff.contains(pipeline.id) ||
                            std::ranges::any_of(m_status.dismissed, [&](const SourceStatus::Dismissed& dismissed) {
                                return dismissed.pipeline == pipeline.id;
                            });
    bool explained = pipeline.health != Health::Unknown && isAccepted;
    bool aboutToBeExplained = false;
    for (const FindingCase* other : casesOf(pipeline.id)) {
        if (isLastResort(other->finding.rule) || !explains(other->finding, pipeline.health))
            continue;
        explained = explained || other->isOpen();
        aboutToBeExplained = aboutToBeExplained || other->holds();
    }
    if (aboutToBeExplained)
        waits.toOpen += rules.openAfter;

    Condition unknown{.rule = shared_rules::unknown.id,
                      .pipeline = pipeline.id,
                      .ruleTitle = shared_rules::unknown.title,
                      .byMajority = true};
    Condition degraded{.rule = shared_rules::degraded.id,
                       .pipeline = pipeline.id,
                       .ruleTitle = shared_rules::degraded.title,
                       .byMajority = true};
    Condition& applies = pipeline.health == Health::Unknown ? unknown : degraded;
    const bool canBeJudged = !isGone(pipeline) && !isHiddenBySource(pipeline, update);
    if (canBeJudged && pipeline.health == Health::Ok) {
        unknown.truth = degraded.truth = Condition::Truth::False;
    } else if (canBeJudged && !explained) {
        applies.truth = Condition::Truth::True;
        applies.amendDiagnosis() = shared_rules::diagnoseUnexplained(pipeline);
    }
    advance(unknown, update, waits, rules.routing);
    advance(degraded, update, waits, rules.routing);
    if (!canBeJudged || pipeline.health == Health::Ok)
        return;

    // A finding that says more, or that is about the present state, takes the place of these.
    const auto current = m_cases.constFind({pipeline.id, applies.rule});
    const bool currentIsOpen = current != m_cases.cend() && current->isOpen();
    for (FindingCase* standing : casesOf(pipeline.id)) {
        const QString& rule = standing->finding.rule;
        if (isLastResort(rule) && !standing->isOver() && (explained || (currentIsOpen && rule != applies.rule)))
            standing->end(Withdrawn, update.time);
    }
}

QList<FindingCase*> SourceLedger::casesOf(const QString& pipeline) {
    QList<FindingCase*> cases;
    for (auto each = m_cases.lowerBound({pipeline, {}}); each != m_cases.end() && each.key().first == pipeline;
         ++each)
        cases << &*each;
    return cases;
}

void SourceLedger::withdraw(const QString& pipeline, Instant now, const QString& exceptRule) {
    for (FindingCase* standing : casesOf(pipeline)) {
        if (!standing->isOver() && standing->finding.rule != exceptRule)
            standing->end(Withdrawn, now);
    }
}

void SourceLedger::withdrawAll(Instant now) {
    for (FindingCase& standing : m_cases)
        standing.end(Withdrawn, now);
    m_pipelines = {};
}

bool SourceLedger::dismiss(const QString& findingKey, Instant now) {
    for (FindingCase& standing : m_cases) {
        const Finding& finding = standing.finding;
        if (!standing.isOpen() || !finding.diagnosis.dismissible || finding.key() != findingKey)
            continue;
        standing.end(Dismissed, now);
        if (finding.rule != shared_rules::gone.id)
            m_status.dismissed << SourceStatus::Dismissed{finding.pipeline, finding.rule, finding.diagnosis.cause,
                                                          finding.diagnosis.losses};
        else if (const PipelineSummary* pipeline = m_pipelines.find(finding.pipeline);
                 pipeline && isGone(*pipeline))
            m_pipelines.remove({finding.pipeline});
        return true;
    }
    return false;
}

Verdict SourceLedger::takeVerdict(Update update) {
    QList<Finding> findings;
    QHash<QString, Health> worstFinding;
    for (FindingCase& standing : m_cases) {
        if (!standing.hasOpened())
            continue;
        Finding& finding = standing.finding;
        finding.system = m_status.type();
        finding.sourceName = m_status.name();
        if (const PipelineSummary* pipeline = m_pipelines.find(finding.pipeline)) {
            finding.subject = pipeline->name;
            finding.labels = pipeline->labels;
            finding.runbook = pipeline->runbook;
        } else if (finding.pipeline.isEmpty()) {
            finding.subject = m_status.name();
        }
        if (m_routing && (finding.pipeline.isEmpty() || finding.subject.isEmpty())) {
            finding.labels = m_routing->labels;
            finding.runbook = m_routing->runbook;
        }

        findings << finding;
        if (standing.isOver())
            m_ended << finding;
        else
            worstFinding[finding.pipeline] =
                worst(worstFinding.value(finding.pipeline), finding.diagnosis.severity);
    }
    m_cases.removeIf([](const auto& each) { return each.value().isOver(); });

    PipelineList judged = m_pipelines;
    for (auto each = worstFinding.cbegin(); each != worstFinding.cend(); ++each) {
        // While no finding makes a pipeline worse than its tracker did, the Verdict needs no copy of the list.
        if (const PipelineSummary* pipeline = judged.find(each.key()); pipeline && *each > pipeline->health)
            judged.edit(each.key())->health = *each;
    }
    update.pipelines = judged.all();
    return {.source = m_status.source, .update = std::move(update), .findings = findings, .status = m_status};
}

QList<const Finding*> SourceLedger::recentFindings() const {
    QList<const Finding*> findings;
    for (const Finding& finding : m_ended)
        findings << &finding;
    for (const FindingCase& standing : m_cases) {
        if (standing.isOpen())
            findings << &standing.finding;
    }
    return findings;
}

void SourceLedger::forEachOpenFinding(const std::function<void(Finding&, const PipelineSummary&)>& visit) {
    for (FindingCase& standing : m_cases) {
        const PipelineSummary* pipeline = m_pipelines.find(standing.finding.pipeline);
        if (standing.isOpen() && pipeline)
            visit(standing.finding, *pipeline);
    }
}

} // namespace hw
