#pragma once

#include "models/flows/topic_index.h"
#include "models/source/system.h"

namespace hw {

/// Names one stage of a flow.
struct StageName {
    QString source;
    QString id;
    QString name;
    QString kind;

    /// "consumer group search-indexer"
    QString title() const;
    bool operator==(const StageName&) const = default;
};

/// A pipeline that takes data from its origin, with all that is linked before and after it.
struct Flow {
    enum class Pace : std::uint8_t { Stopped, Slow, Unknown, Current };

    /// The pipeline that it is named after.
    StageName origin;
    /// "PostgreSQL → Debezium → 2 readers"
    QString path;
    /// From the origin on.
    QList<StageName> stages;
    Health health = Health::Ok;
    Pace pace = Pace::Current;

    /// The earliest among its ends, and the end that has it.
    std::optional<Instant> completeUpTo;
    StageName furthestBehind;
    /// Why that is not known, or may be well before the truth.
    QString caveat;
    /// Nothing is known to be waiting, although that cannot be proved.
    bool mayBeCurrent = false;
    /// Data has been waiting somewhere at least since then.
    std::optional<Instant> waitingSince;
    bool afterLoss = false;
    bool firstCopy = false;
    std::optional<Expiry> deadline;
    /// With fan-in it may be a stage of another flow.
    std::optional<StageName> heldUpBy;
    /// A stage has a blind spot, or is missing.
    bool partlyChecked = false;
    /// A stage's source cannot be read at present.
    bool partlyUnseen = false;

    /// Since when it is known to be behind. Nothing if it may be current.
    std::optional<Instant> behindSince() const {
        return completeUpTo && !mayBeCurrent ? completeUpTo : waitingSince;
    }
    bool operator==(const Flow&) const = default;
};

/// What stays the same about a flow for as long as its map keeps its shape.
struct FlowPlan {
    /// With only its names, its path, and whether a stage is missing.
    Flow flow;
    /// From the origin on.
    Stages stages;
    /// Those, and the stages of other flows that lead into them.
    Stages withInputs;
    /// The places in `stages` of all but the slots and groups whose reader is watched.
    QList<qsizetype> timed;
};

StageName nameOf(const FlowMap& map, const Systems& systems, const Stage& stage);
/// A flow's stages, given its origin.
Stages stagesFrom(const FlowMap& map, const Stage& origin);
/// The flows whose origin is one of that source's pipelines. A cycle that nothing feeds is one flow.
QList<FlowPlan> plansFrom(const QString& source, const FlowMap& map, const Systems& systems);
/// The worst among its stages, and the topics that they read and write.
Health healthOf(const FlowPlan& plan, const FlowMap& map, const TopicIndex& topics);
/// The flow as it stands.
Flow flowOf(const FlowPlan& plan, const FlowMap& map, const TopicIndex& topics, const Systems& systems);

} // namespace hw
