#include "models/flows/hold_up.h"

namespace hw {
namespace {

Stages spread(const FlowMap& map, Stages stages, Stages (FlowMap::*step)(const Stage&) const) {
    QSet<const Stage*> seen;
    for (qsizetype at = 0; at < stages.size(); ++at) {
        for (const Stage* next : (map.*step)(*stages.at(at))) {
            if (seen.isEmpty())
                seen = {stages.cbegin(), stages.cend()};
            if (!seen.contains(next)) {
                seen.insert(next);
                stages << next;
            }
        }
    }
    return stages;
}

/// A slot or a group stands still when its reader does, so the reader answers for both, unless it is the holder
/// that fails.
const Stage* toBlame(const FlowMap& map, const Stage& stage) {
    const Stage* holder = stage.holdsAPlace ? &stage : map.holderOf(stage);
    const Stage* reader = stage.holdsAPlace ? map.readerOf(stage) : &stage;
    if (!holder || !reader)
        return &stage;
    if (reader->transit().hold <= Transit::Hold::Slow && holder->transit().hold != Transit::Hold::None)
        return holder;
    const bool holderFails = holder->transit().failsItsReader || holder->summary->outOfSight;
    return holderFails && reader->transit().blamesInput ? holder : reader;
}

} // namespace

Stages withAllBefore(const FlowMap& map, Stages stages) {
    return spread(map, std::move(stages), &FlowMap::before);
}

Stages withAllAfter(const FlowMap& map, Stages stages) {
    return spread(map, std::move(stages), &FlowMap::after);
}

const Stage* holdUpAmong(const FlowMap& map, const Stages& stages) {
    const auto rank = [](const Stage* stage) {
        const Transit& transit = stage->transit();
        const Instant since = transit.passedUpTo.value_or(transit.waitingSince.value_or(Instant()));
        return std::pair(transit.hold, -unixMs(since));
    };
    const auto worst = std::ranges::max_element(stages, {}, rank);
    if (worst == stages.end() || (*worst)->transit().hold == Transit::Hold::None)
        return nullptr;
    return toBlame(map, **worst);
}

} // namespace hw
