#include "models/engine/completeness.h"

#include <deque>

namespace hw {

/// What the stages before one stage add up to.
struct Completeness::Walk {
    Instant earliest;
    /// The first stage that gives no answer at all, the first whose answer is loose, and the first that has lost
    /// data.
    const Stage* unproved = nullptr;
    const Stage* loose = nullptr;
    const Stage* lossy = nullptr;
    /// A stage was not yet watched at the time that it was asked about.
    bool tooEarly = false;
    qint64 basis = 0;

    /// Takes in how the stage stands now.
    void meet(const Stage& stage, bool holdsPlace) {
        const Transit& transit = stage.transit();
        basis ^= static_cast<qint64>(qHashMulti(0, stage.source, stage.summary->id) >> 1U);
        if (transit.afterLoss && !lossy)
            lossy = &stage;
        if (holdsPlace && !transit.mayHaveSkipped)
            return;
        if (!transit.passedUpTo && !unproved)
            unproved = &stage;
        if (transit.mayBeCurrent && !loose)
            loose = &stage;
    }
};

void Completeness::note(const FlowMap& map, const Stage& stage, Instant now) {
    Marks& past = m_past[stage.source][stage.summary->id];
    const std::optional<Instant>& passed = stage.transit().passedUpTo;
    if (!passed || stage.transit().afterLoss) {
        past.clear();
        return;
    }
    // Only a reader asks about the past. One that is found at the next poll needs the last answer.
    if (const auto last = past.latest(); last && map.after(stage).isEmpty())
        past.forgetBefore(*last);
    past.add(now, unixMs(*passed));
}

void Completeness::prune(const FlowMap& map, const QString& source) {
    QHash<QString, Marks>& past = m_past[source];
    past.removeIf([&](const auto& each) { return !map.find(source, each.key()); });
    if (past.isEmpty())
        m_past.remove(source);
}

Completeness::Walk Completeness::walkBack(const FlowMap& map, const Stage& stage) const {
    struct Step {
        const Stage* stage = nullptr;
        Instant passed;
        /// The step that led here.
        const Step* from = nullptr;

        bool cameThrough(const Stage* other) const { return stage == other || (from && from->cameThrough(other)); }
    };
    // Where paths part and meet again, a stage is asked about the earliest of their times. In a mesh, where every
    // detour is earlier still, the first few paths are enough.
    constexpr int mostVisits = 3;
    struct Visits {
        Instant earliest = endOfTime;
        int count = 0;
    };

    Walk walk{.earliest = stage.transit().passedUpTo.value_or(Instant())};
    std::deque<Step> steps{{.stage = &stage, .passed = walk.earliest}};
    QHash<const Stage*, Visits> visited;
    for (size_t at = 0; at < steps.size(); ++at) {
        const Step& step = steps[at];
        for (const Stage* writer : map.before(*step.stage)) {
            if (step.cameThrough(writer) || FlowMap::runsAgainst(*writer, *step.stage) ||
                FlowMap::runsAgainst(*writer, stage))
                continue;
            Visits& visits = visited[writer];
            if (visits.count == mostVisits || visits.earliest <= step.passed)
                continue;
            const bool isItsHolder = writer->holdsAPlace && map.holderOf(*step.stage) == writer;
            if (visits.count == 0)
                walk.meet(*writer, isItsHolder);
            visits = {.earliest = step.passed, .count = visits.count + 1};

            // A reader's own answer already takes in the slot or group that holds its place.
            std::optional<qint64> passed = unixMs(step.passed);
            if (!isItsHolder)
                passed = m_past.value(writer->source).value(writer->summary->id).positionAt(step.passed);
            walk.tooEarly = walk.tooEarly || !passed;
            const Instant time = std::min(step.passed, fromUnixMs(passed.value_or(0)));
            walk.earliest = std::min(walk.earliest, time);
            steps.push_back({.stage = writer, .passed = time, .from = &step});
        }
    }
    return walk;
}

bool Completeness::work(const FlowMap& map, const Stage& stage, const Transit* last, Instant now,
                        Transit& transit) const {
    const auto named = [&map](const Stage* other) {
        return other->summary->name + " on " + map.nameOf(other->source);
    };
    if (transit.afterLoss) {
        transit.caveat = "Data is missing here, so Highwater cannot say up to what time the data is complete.";
        return true;
    }
    const Walk walk = walkBack(map, stage);
    transit.basis = walk.basis;
    if (walk.lossy) {
        transit.caveat = "Data is missing earlier in the flow, at " + named(walk.lossy) + '.';
        return true;
    }
    if (!transit.passedUpTo)
        return true;
    if (walk.unproved) {
        transit.caveat = QString("The progress of %1 is not known. %2")
                             .arg(named(walk.unproved), walk.unproved->transit().caveat)
                             .trimmed();
        transit.mayBeCurrent = walk.unproved->transit().mayBeCurrent && !transit.waitingSince;
        return true;
    }
    if (walk.loose && transit.hold == Transit::Hold::None && !transit.mayBeCurrent) {
        transit.mayBeCurrent = true;
        transit.caveat = "It follows " + named(walk.loose) + ". " + walk.loose->transit().caveat;
    }

    if (!walk.tooEarly)
        transit.completeUpTo = walk.earliest;
    // The writers' past grows coarser as it ages, but what was once proved stays true.
    if (last && last->basis == walk.basis && last->passedUpTo <= transit.passedUpTo)
        transit.completeUpTo = std::max(transit.completeUpTo, last->completeUpTo);
    if (transit.completeUpTo)
        return true;
    transit.caveat = "It is still working on data from before Highwater began to watch. Highwater cannot tell how "
                     "complete that data is.";
    return now - *transit.passedUpTo > 15s;
}

} // namespace hw
