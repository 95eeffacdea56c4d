#include "ui/flows/flow_scene.h"

#include "models/flows/flow_words.h"

namespace hw::ui {
namespace {

using Box = FlowScene::Box;

QString rateText(const std::optional<double>& rate) {
    return rate ? measured(*rate < 10 ? std::round(*rate * 10) / 10 : std::round(*rate)) + "/s" : QString();
}

Box topicsBox(const QList<Endpoint>& topics, const TopicIndex::Total& total) {
    const TopicState& state = total.state;
    Box box{.kind = Box::Kind::Topics,
            .source = total.source,
            .title =
                topics.first().name + (topics.first().isPrefix() ? "*" : "") + (topics.size() > 1 ? ", …" : ""),
            .noun = total.topics == 1 ? "Kafka topic" : "Kafka topics",
            .headline = counted(state.partitions, "partition"),
            .detail = counted(total.topics, "topic"),
            .health = total.health()};
    const QString ofAll = " of " + counted(state.partitions, "partition");
    if (total.outOfSight)
        box.headline = "Cannot be read";
    else if (state.offline > 0)
        box.headline = grouped(state.offline) + ofAll + " offline";
    else if (state.underReplicated > 0)
        box.headline = grouped(state.underReplicated) + " under-replicated";
    if (state.retention)
        box.detail += (total.topics == 1 ? "; keeps " : "; keep ") + roughly(*state.retention);
    return box;
}

/// Lays a flow out from its origin, one column for each step.
class SceneBuilder {
public:
    SceneBuilder(const ViewContext& context, const Flow& flow)
        : m_context(context), m_flow(flow), m_map(context.board.flows().map()) {}

    FlowScene build() {
        const Stage* origin = m_map.find(m_flow.origin.source, m_flow.origin.id);
        if (!origin)
            return {};
        m_stages = stagesFrom(m_map, *origin);
        const qsizetype firstBox = place(*m_stages.first(), 1);
        addGapsBefore(*m_stages.first(), addTopicsBefore(*m_stages.first(), firstBox));
        for (qsizetype at = 0; at < m_pending.size(); ++at)
            addWhatFollows(*m_pending[at]);
        const int first = std::ranges::min(m_scene.boxes, {}, &Box::column).column;
        for (Box& box : m_scene.boxes)
            box.column -= first;
        return m_scene;
    }

private:
    static constexpr qsizetype mostInColumn = 24;

    /// A sink and its consumer group are one reader, and share a box.
    const Stage& shownFor(const Stage& stage) const {
        const Stage* reader = stage.transit().reads.isEmpty() ? nullptr : m_map.readerOf(stage);
        return reader ? *reader : stage;
    }

    bool isBlamed(const Stage& stage) const {
        return m_flow.heldUpBy && m_flow.heldUpBy->source == stage.source &&
               m_flow.heldUpBy->id == stage.summary->id;
    }

    QString detailOf(const Stage& stage) const {
        const Transit& transit = stage.transit();
        if (stage.summary->outOfSight)
            return stage.summary->state == "gone" ? "It is no longer listed" : "It cannot be read";
        if (!transit.detail.isEmpty())
            return transit.detail;
        if (transit.deadline)
            return capitalised(transit.deadline->brief) + ' ' +
                   timeLeftText(*transit.deadline, m_context.board.time());
        const bool waits = m_flow.heldUpBy && transit.hold == Transit::Hold::None && transit.completeUpTo &&
                           transit.passedUpTo > *transit.completeUpTo + 30s;
        if (waits)
            return "Waiting for " + m_flow.heldUpBy->title();
        if (!transit.completeUpTo)
            return transit.caveat;
        return "Complete up to " + datedText(*transit.completeUpTo, m_context.time.zone(), m_context.board.time());
    }

    Box boxOf(const Stage& stage) const {
        const Stage& shown = shownFor(stage);
        // Of a sink and its group, the one that is in trouble does the talking.
        const Stage& speaker = shown.transit().hold != Transit::Hold::None ? shown : stage;
        const PipelineSummary& summary = *speaker.summary;
        const StageName name = nameOf(m_map, m_context.board.systems(), shown);
        Box box{.source = speaker.source,
                .pipeline = summary.id,
                .title = name.name,
                .noun = inWords(name.kind),
                .headline = summary.transit.headline,
                .detail = detailOf(speaker),
                .toolTip = QStringList{sentence(summary.note), summary.transit.caveat}.join(' ').trimmed(),
                .health = worst(stage.summary->health, shown.summary->health),
                .blamed = isBlamed(stage) || isBlamed(shown)};
        const Transit& transit = summary.transit;
        if (transit.afterLoss)
            box.headline = "Data is missing";
        else if (transit.hold == Transit::Hold::Stopped && transit.passedUpTo && transit.headline.isEmpty())
            box.headline =
                "Stopped at " + datedText(*transit.passedUpTo, m_context.time.zone(), m_context.board.time());
        else if (box.headline.isEmpty())
            box.headline = inWords(summary.stateName());
        for (const Stage* writer : m_map.before(stage)) {
            if (!m_stages.contains(writer))
                box.toolTip += QString(" It also takes data from %1.")
                                   .arg(nameOf(m_map, m_context.board.systems(), *writer).title());
        }
        return box;
    }

    qsizetype add(Box box, int column) {
        box.column = column;
        ++m_heights[column];
        m_scene.boxes << box;
        return m_scene.boxes.size() - 1;
    }

    qsizetype place(const Stage& stage, int column) {
        if (!m_placed.contains(&stage)) {
            const qsizetype box = add(boxOf(stage), column);
            m_placed[&stage] = m_placed[&shownFor(stage)] = box;
            m_pending << &shownFor(stage);
        }
        return m_placed[&stage];
    }

    qsizetype addGap(const FlowGap& gap, int column) {
        return add({.kind = Box::Kind::Gap,
                    .title = gap.title,
                    .noun = "Blind spot",
                    .headline = "Not watched",
                    .detail = "Add source",
                    .toolTip = gap.text,
                    .health = Health::Unknown,
                    .endpoint = gap.endpoint},
                   column);
    }

    void addGapsBefore(const Stage& stage, qsizetype box) {
        for (const FlowGap& gap : gapsAt(m_map, stage)) {
            if (gap.isBefore)
                m_scene.arrows << FlowScene::Arrow{
                    addGap(gap, m_scene.boxes[box].column - 1), box, {}, Health::Unknown};
        }
    }

    /// No writer's box shows the topics that an origin reads. Returns the box that now comes first.
    qsizetype addTopicsBefore(const Stage& origin, qsizetype box) {
        const auto topics = m_context.board.flows().topics().readBy(m_map, origin);
        if (!topics || !m_map.before(origin).isEmpty())
            return box;
        const qsizetype first = add(topicsBox(origin.transit().reads, *topics), m_scene.boxes[box].column - 1);
        connect(first, box, origin);
        return first;
    }

    void connect(qsizetype from, qsizetype to, const Stage& mover) {
        const bool stopped = mover.transit().hold == Transit::Hold::Stopped && !mover.transit().afterLoss;
        m_scene.arrows << FlowScene::Arrow{from, to, rateText(mover.transit().rate),
                                           stopped ? Health::Critical : Health::Ok};
    }

    void addWhatFollows(const Stage& stage) {
        qsizetype from = m_placed[&stage];
        if (const auto topics = m_context.board.flows().topics().writtenBy(m_map, stage)) {
            const qsizetype box = add(topicsBox(stage.transit().writes, *topics), m_scene.boxes[from].column + 1);
            connect(from, box, stage);
            from = box;
        }
        const int column = m_scene.boxes[from].column + 1;
        Stages readers = m_map.after(stage);
        std::ranges::sort(readers, {}, [](const Stage* each) {
            return std::pair(urgency(each->summary->health), each->summary->name);
        });
        for (qsizetype at = 0; at < readers.size(); ++at) {
            const Stage& reader = *readers[at];
            if (m_heights[column] >= mostInColumn && !m_placed.contains(&reader)) {
                const Box more{.kind = Box::Kind::More,
                               .source = reader.source,
                               .pipeline = reader.summary->id,
                               .title = grouped(readers.size() - at) + " more",
                               .headline = "None is worse",
                               .detail = "Open their page",
                               .health = reader.summary->health};
                m_scene.arrows << FlowScene::Arrow{from, add(more, column)};
                break;
            }
            connect(from, place(reader, column), reader);
        }
        for (const FlowGap& gap : gapsAt(m_map, stage)) {
            if (!gap.isBefore && m_heights[column] < mostInColumn)
                m_scene.arrows << FlowScene::Arrow{from, addGap(gap, column), {}, Health::Unknown};
        }
    }

    const ViewContext& m_context;
    const Flow& m_flow;
    const FlowMap& m_map;
    Stages m_stages;
    FlowScene m_scene;
    QHash<const Stage*, qsizetype> m_placed;
    QHash<int, qsizetype> m_heights;
    /// The stages that have a box, in the order in which what follows them is laid out.
    Stages m_pending;
};

} // namespace

FlowScene FlowScene::of(const ViewContext& context, const Flow& flow) {
    return SceneBuilder(context, flow).build();
}

} // namespace hw::ui
