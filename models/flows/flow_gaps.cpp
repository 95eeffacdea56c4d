#include "models/flows/flow_gaps.h"

namespace hw {
namespace {

std::optional<FlowGap> gapBefore(const FlowMap& map, const Stage& stage) {
    if (stage.transit().reads.isEmpty())
        return std::nullopt;
    const Endpoint& input = stage.transit().reads.first();
    switch (input.kind) {
    case Endpoint::Kind::Slot:
        if (map.holderOf(stage) || !map.sourcesAt(input).isEmpty())
            return std::nullopt;
        return FlowGap{
            true, "Its slot",
            QString("Its slot is not watched, so nothing warns before PostgreSQL invalidates the slot. Add the "
                    "server %1 as a source. If it is a source already, add that address to the source's aliases.")
                .arg(input.addresses.value(0)),
            input};
    case Endpoint::Kind::Group:
        return map.holderOf(stage) || map.listsReadersAt(input)
                   ? std::nullopt
                   : std::optional(FlowGap{true, "Its group", {}, input});
    case Endpoint::Kind::Topic:
        if (!map.before(stage).isEmpty())
            return std::nullopt;
        return FlowGap{true, "Its writer",
                       "Nothing in the workspace writes its topics, so its times count from when a message reached "
                       "Kafka. If a connector or a changefeed writes them, add that source."};
    case Endpoint::Kind::Database: break;
    }
    return map.sourcesAt(input).isEmpty() ? std::optional(FlowGap{true, "Its source", {}, input}) : std::nullopt;
}

std::optional<FlowGap> gapAfter(const FlowMap& map, const Stage& stage) {
    if (stage.transit().writes.isEmpty())
        return std::nullopt;
    const Endpoint& output = stage.transit().writes.first();
    switch (output.kind) {
    case Endpoint::Kind::Slot:
        if (map.readerOf(stage))
            return std::nullopt;
        return FlowGap{false, "Its reader",
                       "The slot's client is not in the workspace, so the flow ends here. If the client is a "
                       "connector, add its source, and list the address that it uses under this source's aliases."};
    case Endpoint::Kind::Group: return std::nullopt;
    case Endpoint::Kind::Topic:
        if (map.listsReadersAt(output) || std::ranges::any_of(map.after(stage), &Stage::holdsAPlace))
            return std::nullopt;
        return FlowGap{
            false, "Its readers",
            "The consumers of its topics are not watched. Add its Kafka cluster as a source, with kafka.bootstrap.",
            output};
    case Endpoint::Kind::Database: break;
    }
    return map.sourcesAt(output).isEmpty() ? std::optional(FlowGap{false, "Its target", {}, output}) : std::nullopt;
}

} // namespace

QList<FlowGap> gapsAt(const FlowMap& map, const Stage& stage) {
    QList<FlowGap> gaps;
    for (const QString& link : map.brokenLinks(stage))
        gaps << FlowGap{true, link,
                        "The workspace links it to " + link +
                            ", which no source lists. Correct the source's links."};
    for (const std::optional<FlowGap>& gap : {gapBefore(map, stage), gapAfter(map, stage)}) {
        if (gap)
            gaps << *gap;
    }
    return gaps;
}

QStringList gapTexts(const FlowMap& map, const Stage& stage) {
    QStringList texts;
    for (const FlowGap& gap : gapsAt(map, stage)) {
        if (!gap.text.isEmpty())
            texts << gap.text;
    }
    return texts;
}

} // namespace hw
