#include "models/engine/flow_judge.h"

#include "models/engine/shared_rules.h"
#include "models/flows/hold_up.h"
#include "models/text/wording.h"

namespace hw {
namespace {

using Hold = Transit::Hold;

/// What an Update's conditions, and the findings that they cannot judge, say of its pipelines.
struct Troubles {
    QSet<QString> lossy;
    QSet<QString> perhapsLossy;
    QSet<QString> blamingInput;

    Troubles(const Update& update, const Situation::Source& source) {
        const auto take = [this](const QString& pipeline, const Diagnosis& diagnosis) {
            if (diagnosis.losesData)
                lossy << pipeline;
            if (diagnosis.mayLoseData)
                perhapsLossy << pipeline;
            if (diagnosis.role == Role::InputFails)
                blamingInput << pipeline;
        };
        for (const Condition& condition : update.conditions) {
            const auto covers = [&condition](const auto& dismissed) { return dismissed.covers(condition); };
            if (condition.truth == Condition::Truth::True && std::ranges::none_of(source.status.dismissed, covers))
                take(condition.pipeline, *condition.diagnosis);
        }
        for (const Finding& finding : source.open)
            take(finding.pipeline, finding.diagnosis);
    }
};

/// Whether an open finding says why the stage passes nothing on. That it is late does not.
bool isExplained(const Situation& situation, const Stage& stage) {
    const auto source = situation.sources().constFind(stage.source);
    return source != situation.sources().cend() && std::ranges::any_of(source->open, [&](const Finding& finding) {
               return finding.pipeline == stage.summary->id &&
                      (stopsData(finding.diagnosis.role) || finding.rule == shared_rules::unknown.id);
           });
}

/// A slot or group that is unread because of its reader's trouble gives the reader's advice, and does not speak
/// until that trouble has become a finding.
void deferToReader(const Stage& reader, const Situation& situation, PipelineSummary& holder, Update& update) {
    // A reader that is only late has no advice of its own.
    const PipelineSummary& summary = *reader.summary;
    if (summary.health == Health::Ok || summary.outOfSight || summary.transit.hold == Hold::None ||
        summary.nextStep.isEmpty())
        return;
    const auto saysUnread = [&holder](const Condition& condition) {
        return condition.truth == Condition::Truth::True && condition.diagnosis->role == Role::Unread &&
               condition.pipeline == holder.id;
    };
    if (!isExplained(situation, reader)) {
        holder.patience = 24h;
        update.conditions.removeIf(saysUnread);
    }
    for (Condition& condition : update.conditions) {
        if (saysUnread(condition))
            condition.amendDiagnosis().nextStep = summary.nextStep;
    }
}

bool groupsAreListed(const FlowMap& map, const Stage& stage) {
    const QList<Endpoint>& reads = stage.transit().reads;
    return !reads.isEmpty() && reads.first().kind == Endpoint::Kind::Group && map.listsReadersAt(reads.first());
}

bool holderIsGone(const FlowMap& map, const Stage& stage, const PipelineSummary* last) {
    if (const Stage* holder = map.holderOf(stage))
        return holder->summary->state == shared_rules::goneState;
    const QList<Endpoint>& reads = stage.transit().reads;
    return last && last->transit.hasHolder && !reads.isEmpty() && last->transit.reads == reads &&
           !map.sourcesAt(reads.first()).isEmpty();
}

void withdrawProof(Transit& transit) {
    transit.mayHaveSkipped = true;
    transit.passedUpTo.reset();
    transit.mayBeCurrent = false;
    transit.caveat = "It may have skipped data.";
}

Hold holdOf(const PipelineSummary& pipeline, const Rules& rules, Instant now) {
    // Connect commits once a minute by default, and a healthy stage is not called slow for that.
    constexpr Duration usuallySlow = 2min;
    constexpr Duration hardlyBehind = 10s;
    const Transit& transit = pipeline.transit;
    if (transit.mirrorsHolder && !transit.afterLoss)
        return Hold::None;
    if (transit.afterLoss || pipeline.health == Health::Critical)
        return Hold::Stopped;
    if (pipeline.health == Health::Unknown)
        return Hold::Unseen;
    const std::optional<Instant> since = transit.mayBeCurrent ? transit.waitingSince : transit.passedUpTo;
    const Duration delay = now - since.value_or(transit.waitingSince.value_or(now));
    if (pipeline.health == Health::Warning && delay > hardlyBehind)
        return Hold::Troubled;
    const Duration slow = std::min(usuallySlow, rules.maxBehind.value_or(2 * usuallySlow) / 2);
    return transit.firstCopy || delay > slow ? Hold::Slow : Hold::None;
}

/// The sources that may write the stage's input, and have yet to say what they write.
QStringList unheardWriters(const Situation& situation, const QString& own, Endpoint::Kind kind) {
    QStringList names;
    for (const Situation::Source& source : situation.sources()) {
        const SourceStatus& status = source.status;
        if (status.source == own || status.listing.writes != kind || !source.pipelines.isEmpty())
            continue;
        // A database is an origin in its own right, so a server that stays silent does not put it in doubt.
        if (kind == Endpoint::Kind::Topic ? !status.lastGood : !status.lastPoll)
            names << status.name();
    }
    return names;
}

QStringList dismissedRulesOf(const QString& pipeline, const SourceStatus& status) {
    QStringList rules;
    for (const SourceStatus::Dismissed& dismissed : status.dismissed) {
        if (dismissed.pipeline == pipeline)
            rules << dismissed.rule;
    }
    return rules;
}

void addSamples(const FlowMap& map, const Stage& stage, Update& update) {
    static const QString behindName = behindOriginSeries;
    static const QString timeName = completeUpToSeries;
    const Transit& transit = stage.transit();
    if (!transit.completeUpTo)
        return;
    const auto wholeSeconds = [](Duration duration) {
        return qint64{std::chrono::floor<std::chrono::seconds>(duration).count()};
    };
    if (!transit.mayBeCurrent)
        update.samples << Sample{stage.summary->id, behindName, wholeSeconds(update.time - *transit.completeUpTo)};
    if (transit.basis != 0 || !map.after(stage).isEmpty())
        update.samples << Sample{stage.summary->id, timeName,
                                 wholeSeconds(transit.completeUpTo->time_since_epoch()) * 1000};
}

Diagnosis diagnoseLate(const FlowMap& map, const Stage& stage, Instant since, Duration limit, Instant now) {
    const Transit& transit = stage.transit();
    const QString time = datedText(since, Zone::Utc, now) + " UTC.";
    Diagnosis diagnosis{.severity = shared_rules::late.severity,
                        .summary = QString("The data through %1 is %2 behind, and max_behind is %3")
                                       .arg(stage.summary->name, roughly(now - since), roughly(limit)),
                        .evidence = transit.completeUpTo ? "It is complete up to " + time
                                                         : "Data has been waiting for it since " + time,
                        .nextStep = "Find the slowest stage on the Flows page. If this delay is normal, raise "
                                    "max_behind."};
    if (const Stage* holdUp = holdUpAmong(map, withAllBefore(map, {&stage}))) {
        const QString name = holdUp->summary->name + " on " + map.nameOf(holdUp->source);
        diagnosis.evidence += holdUp->transit().hold == Hold::Unseen
                                  ? " Later data cannot be confirmed, because " + name + " cannot be checked."
                                  : " It is held up at " + name + '.';
        diagnosis.nextStep =
            holdUp->summary->nextStep.isEmpty() ? "Look at " + name + " first." : holdUp->summary->nextStep;
    }
    return diagnosis;
}

void judgeLateness(const FlowMap& map, const Stage& stage, const Rules& rules, PipelineSummary& pipeline,
                   Update& update) {
    const Transit& transit = pipeline.transit;
    const bool proved = transit.completeUpTo && !transit.mayBeCurrent;
    const std::optional<Instant> since = proved ? transit.completeUpTo : transit.waitingSince;
    if (rules.maxBehind && since && update.time - *since > *rules.maxBehind) {
        update.judge(shared_rules::late, pipeline.id,
                     diagnoseLate(map, stage, *since, *rules.maxBehind, update.time), *since + *rules.maxBehind);
        return;
    }
    if (!rules.maxBehind || proved || transit.mayBeCurrent)
        update.judge(shared_rules::late, pipeline.id, std::nullopt);
    const bool kept = transit.completeUpTo && update.time - *transit.completeUpTo <= rules.maxBehind;
    if (rules.maxBehind && !kept)
        pipeline.blindSpots << "Highwater cannot check whether it stays within max_behind. " + transit.caveat;
}

} // namespace

void FlowJudge::list(const Situation& situation) {
    const QStringList known = m_map.sources();
    for (const QString& source : known) {
        if (situation.sources().contains(source))
            continue;
        m_map.remove(source);
        m_completeness.prune(m_map, source);
    }
    for (const Situation::Source& source : situation.sources())
        m_map.describe(source.status);
    for (const Situation::Source& source : situation.sources())
        m_map.replace(source.status.source, source.pipelines);
    for (const Situation::Source& source : situation.sources()) {
        if (source.status.lastPoll || !source.status.lastGood)
            continue;
        for (const Stage* stage : m_map.stagesOf(source.status.source))
            m_completeness.note(m_map, *stage, *source.status.lastGood);
    }
}

void FlowJudge::judge(const QString& source, const Situation& situation, const Rules& rules, Update& update) {
    const auto sharpen = std::exchange(update.sharpen, {});
    const auto known = situation.sources().constFind(source);
    if (known == situation.sources().cend() || update.pipelines.isEmpty())
        return;
    if (!update.identity.isEmpty()) {
        SourceStatus status = known->status;
        status.identity = update.identity;
        status.addresses = update.addresses;
        m_map.describe(status);
    }

    struct Work {
        PipelineSummary* pipeline = nullptr;
        /// The Situation holds it until the Verdict is applied.
        const PipelineSummary* last = nullptr;
        const Stage* stage = nullptr;
        Rules rules;
    };
    std::vector<Work> works;
    works.reserve(update.pipelines.size());
    // The map is to point into the list that is changed below, and not into one that it shares.
    update.pipelines.detach();
    const std::vector<FlowMap::Put> outcomes = m_map.put(source, update.pipelines);
    for (size_t at = 0; at < outcomes.size(); ++at) {
        if (PipelineSummary& pipeline = update.pipelines[static_cast<qsizetype>(at)]; pipeline.transit.isStage)
            works.push_back({.pipeline = &pipeline, .last = outcomes[at].last, .stage = outcomes[at].stage});
    }

    for (Work& work : works) {
        PipelineSummary& pipeline = *work.pipeline;
        if (!work.stage || work.stage->summary != &pipeline) {
            // It has ended, and is no part of a flow any more.
            work.stage = nullptr;
            pipeline.transit.completeUpTo = pipeline.transit.passedUpTo;
            continue;
        }
        work.rules = rules.of(pipeline.id, pipeline.name);
        const Stage* holder = m_map.holderOf(*work.stage);
        const Stage* reader = m_map.readerOf(*work.stage);
        if (sharpen) {
            const Neighbours neighbours{.holder = holder ? holder->summary : nullptr,
                                        .reader = reader ? reader->summary : nullptr,
                                        .last = work.last,
                                        .holderIsGone = holderIsGone(m_map, *work.stage, work.last),
                                        .groupsAreListed = groupsAreListed(m_map, *work.stage),
                                        .dismissed = dismissedRulesOf(pipeline.id, known->status)};
            sharpen(pipeline, neighbours, update);
        }
        if (reader && !rules.oneOff)
            deferToReader(*reader, situation, pipeline, update);
        pipeline.transit.hasHolder = holder != nullptr;
        if (holder && !pipeline.transit.deadline)
            pipeline.transit.deadline = holder->transit().deadline;
    }
    std::erase_if(works, [](const Work& work) { return !work.stage; });

    const Troubles troubles(update, *known);
    for (const Work& work : works) {
        Transit& transit = work.pipeline->transit;
        transit.afterLoss = troubles.lossy.contains(work.pipeline->id);
        if (troubles.perhapsLossy.contains(work.pipeline->id))
            withdrawProof(transit);
        transit.blamesInput = troubles.blamingInput.contains(work.pipeline->id);
        transit.hold = std::max(transit.hold, holdOf(*work.pipeline, work.rules, update.time));
        m_completeness.note(m_map, *work.stage, update.time);
    }

    std::map<Endpoint::Kind, QStringList> unheard;
    for (const Work& work : works) {
        Transit& transit = work.pipeline->transit;
        const Transit* last = work.last ? &work.last->transit : nullptr;
        if (!m_completeness.work(m_map, *work.stage, last, update.time, transit))
            update.provisional = true;

        QStringList missing = m_map.brokenLinks(*work.stage);
        if (!transit.reads.isEmpty() && !transit.reads.last().holdsAPlace()) {
            const Endpoint::Kind kind = transit.reads.last().kind;
            if (!unheard.contains(kind))
                unheard[kind] = unheardWriters(situation, source, kind);
            missing << unheard[kind];
        }
        if (!missing.isEmpty() && transit.completeUpTo) {
            transit.completeUpTo.reset();
            transit.caveat = missing.first() + " may come before it in the flow, and has not been read.";
        }
        if (transit.completeUpTo && !transit.mayBeCurrent)
            transit.caveat.clear();
        addSamples(m_map, *work.stage, update);
    }
    for (const Work& work : works)
        judgeLateness(m_map, *work.stage, work.rules, *work.pipeline, update);
}

void FlowJudge::settle(const Verdict& verdict) {
    const quint64 shape = m_map.shape();
    m_map.describe(verdict.status);
    m_map.replace(verdict.source, verdict.update.pipelines);
    if (m_map.shape() != shape)
        m_completeness.prune(m_map, verdict.source);
}

std::optional<QList<Endpoint>> FlowJudge::endpointsAt(const QString& source, const Situation& situation) const {
    QList<Endpoint> endpoints;
    for (const Situation::Source& other : situation.sources()) {
        if (other.status.listing.writes != Endpoint::Kind::Topic)
            continue;
        // Until it has been read, the source does not know which server it is.
        if (!other.status.lastPoll || situation.sources().value(source).status.identity.isEmpty())
            return std::nullopt;
        for (const Stage* stage : m_map.stagesOf(other.status.source)) {
            for (const Endpoint& endpoint : stage->transit().writes + stage->transit().reads) {
                if (m_map.sourcesAt(endpoint).contains(source) &&
                    (endpoint.holdsAPlace() || stage->transit().writes.contains(endpoint)))
                    endpoints << Endpoint{.kind = endpoint.kind, .name = endpoint.name};
            }
        }
    }
    return endpoints;
}

} // namespace hw
