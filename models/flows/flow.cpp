#include "models/flows/flow.h"

#include "models/flows/flow_gaps.h"
#include "models/flows/hold_up.h"
#include "models/text/wording.h"

namespace hw {
namespace {

/// A slot: it reads nothing, and its flow is named after its reader.
bool leadsItsReader(const FlowMap& map, const Stage& stage) {
    return stage.holdsAPlace && stage.transit().reads.isEmpty() && map.readerOf(stage);
}

/// `settled` gathers the stages that are known not to be the first of a cycle.
bool isOrigin(const FlowMap& map, const Stage& stage, QSet<const Stage*>& settled) {
    const Stages before = map.before(stage);
    if (before.isEmpty())
        return !leadsItsReader(map, stage);
    if (leadsItsReader(map, *before.first()))
        return true;
    if (settled.contains(&stage) || map.after(stage).isEmpty())
        return false;

    const Stages upstream = withAllBefore(map, {&stage});
    const Stages after = withAllAfter(map, {&stage});
    const QSet<const Stage*> downstream(after.begin(), after.end());
    if (!std::ranges::all_of(upstream, [&](const Stage* each) { return downstream.contains(each); }))
        return false;
    const Stage* first = std::ranges::min(upstream, {}, [](const Stage* each) {
        return std::tie(each->summary->name, each->source, each->summary->id);
    });
    settled.unite({upstream.begin(), upstream.end()});
    settled.remove(first);
    return first == &stage;
}

bool writesKind(const Stage& stage, Endpoint::Kind kind) {
    return !stage.transit().writes.isEmpty() && stage.transit().writes.first().kind == kind;
}

QString pathOf(const FlowMap& map, const Systems& systems, const Stages& stages) {
    constexpr qsizetype mostNamed = 4;
    QStringList words;
    qsizetype readers = 0;
    for (const Stage* stage : stages) {
        const System* system = findSystem(systems, map.typeOf(stage->source));
        const QString title = system ? system->title : QString();
        const auto& reads = stage->transit().reads;
        const bool isSink = !reads.isEmpty() && reads.first().kind == Endpoint::Kind::Group;
        if (writesKind(*stage, Endpoint::Kind::Group) || (isSink && !map.holderOf(*stage)))
            ++readers;
        else if (!isSink)
            words << title;
        if (stage == stages.first() && writesKind(*stage, Endpoint::Kind::Database))
            words << title;
    }
    const bool passesTopics = writesKind(*stages.first(), Endpoint::Kind::Topic) || readers > 0;
    if (words.size() <= 1 && passesTopics)
        words << "Kafka";
    const bool branches = std::ranges::any_of(stages, [&map](const Stage* stage) {
        return writesKind(*stage, Endpoint::Kind::Database) && map.after(*stage).size() > 1;
    });
    if (words.size() > mostNamed || branches)
        words = QStringList{words.first(), grouped(words.size() - 1) + " copies"};
    if (readers > 0)
        words << counted(readers, "reader");
    return words.join(" → ");
}

void takeInStage(const Stage& stage, Flow& flow) {
    const Transit& transit = stage.transit();
    flow.afterLoss = flow.afterLoss || transit.afterLoss;
    flow.partlyUnseen = flow.partlyUnseen || stage.summary->outOfSight;
    flow.firstCopy = flow.firstCopy || transit.firstCopy;
    if (transit.deadline && (!flow.deadline || transit.deadline->time < flow.deadline->time))
        flow.deadline = transit.deadline;
    if (transit.waitingSince && transit.hold != Transit::Hold::None)
        flow.waitingSince = std::min(*transit.waitingSince, flow.waitingSince.value_or(endOfTime));
    flow.partlyChecked = flow.partlyChecked || !stage.summary->blindSpots.isEmpty();
}

Flow::Pace paceOf(const Stage* holdUp) {
    switch (holdUp ? holdUp->transit().hold : Transit::Hold::None) {
    case Transit::Hold::Stopped: return Flow::Pace::Stopped;
    case Transit::Hold::Troubled:
    case Transit::Hold::Slow: return Flow::Pace::Slow;
    case Transit::Hold::Unseen: return Flow::Pace::Unknown;
    case Transit::Hold::None: break;
    }
    return Flow::Pace::Current;
}

/// With fan-in, another flow's stage is blamed only if it is worse than all of this flow's own.
const Stage* holdUpOfFlow(const FlowMap& map, const FlowPlan& plan) {
    const Stage* own = holdUpAmong(map, plan.stages);
    const Stage* any = holdUpAmong(map, plan.withInputs);
    return own && own->transit().hold >= any->transit().hold ? own : any;
}

/// What has passed a stage has passed all before it, so the earliest of its stages is the earliest of its ends.
void takeInTimes(const FlowPlan& plan, Flow& flow) {
    if (plan.timed.isEmpty())
        return;
    const auto transitAt = [&plan](qsizetype at) -> const Transit& { return plan.stages.at(at)->transit(); };
    const qsizetype earliest =
        std::ranges::min(plan.timed, {}, [&](qsizetype at) { return transitAt(at).completeUpTo; });
    const bool provedLate = std::ranges::any_of(plan.timed, [&](qsizetype at) {
        return transitAt(at).hold != Transit::Hold::None && !transitAt(at).mayBeCurrent;
    });
    flow.completeUpTo = transitAt(earliest).completeUpTo;
    flow.caveat = transitAt(earliest).caveat;
    flow.mayBeCurrent = transitAt(earliest).mayBeCurrent && !provedLate;
    flow.furthestBehind = plan.flow.stages.at(earliest);
}

FlowPlan planOf(const Stage& origin, const FlowMap& map, const Systems& systems) {
    const Stages stages = stagesFrom(map, origin);
    FlowPlan plan{.flow = {.origin = nameOf(map, systems, origin), .path = pathOf(map, systems, stages)},
                  .stages = stages,
                  .withInputs = withAllBefore(map, stages)};
    for (const Stage* stage : stages) {
        if (!map.readerOf(*stage))
            plan.timed << plan.flow.stages.size();
        plan.flow.stages << (stage == &origin ? plan.flow.origin : nameOf(map, systems, *stage));
        plan.flow.partlyChecked = plan.flow.partlyChecked || !gapsAt(map, *stage).isEmpty();
    }
    return plan;
}

} // namespace

QString StageName::title() const {
    return inWords(kind).toLower() + ' ' + name;
}

StageName nameOf(const FlowMap& map, const Systems& systems, const Stage& stage) {
    const System* system = findSystem(systems, map.typeOf(stage.source));
    const PipelineSummary& summary = *stage.summary;
    return {.source = stage.source,
            .id = summary.id,
            .name = summary.name,
            .kind = summary.values[u"kind"].toString(system ? system->pipelineKind : QString())};
}

Stages stagesFrom(const FlowMap& map, const Stage& origin) {
    Stages stages = withAllAfter(map, {&origin});
    if (const Stage* holder = map.holderOf(origin); holder && !stages.contains(holder))
        stages.prepend(holder);
    return stages;
}

QList<FlowPlan> plansFrom(const QString& source, const FlowMap& map, const Systems& systems) {
    QList<FlowPlan> plans;
    QSet<const Stage*> settled;
    for (const Stage* stage : map.stagesOf(source)) {
        if (isOrigin(map, *stage, settled))
            plans << planOf(*stage, map, systems);
    }
    return plans;
}

Health healthOf(const FlowPlan& plan, const FlowMap& map, const TopicIndex& topics) {
    Health health = Health::Ok;
    for (const Stage* stage : plan.stages) {
        health = worst(health, stage->summary->health);
        for (const auto& used : {topics.readBy(map, *stage), topics.writtenBy(map, *stage)})
            health = worst(health, used ? used->health() : Health::Ok);
    }
    return health;
}

Flow flowOf(const FlowPlan& plan, const FlowMap& map, const TopicIndex& topics, const Systems& systems) {
    Flow flow = plan.flow;
    flow.health = healthOf(plan, map, topics);
    for (const Stage* stage : plan.stages)
        takeInStage(*stage, flow);
    takeInTimes(plan, flow);
    const Stage* holdUp = holdUpOfFlow(map, plan);
    flow.pace = paceOf(holdUp);
    if (const qsizetype own = plan.stages.indexOf(holdUp); own >= 0)
        flow.heldUpBy = plan.flow.stages.at(own);
    else if (holdUp)
        flow.heldUpBy = nameOf(map, systems, *holdUp);
    return flow;
}

} // namespace hw
