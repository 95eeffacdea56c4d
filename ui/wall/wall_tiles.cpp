#include "ui/wall/wall_tiles.h"

#include "models/flows/flow_words.h"
#include "models/report/story.h"

namespace hw::ui {
namespace {

/// A tile before it is known to have room, when its figure is not yet worth working out.
struct Candidate {
    Health health = Health::Unknown;
    QString name;
    const Flow* flow = nullptr;
    /// A broker's, so that 10 comes after 9.
    int number = 0;
    /// A broker's, which its tile shows in place of a figure.
    QString state;

    auto rank() const { return std::tuple<int, bool, int, const QString&>(urgency(health), !flow, number, name); }
};

QString figureOf(const Flow& flow, Health health, Instant now) {
    if (flow.afterLoss)
        return "missing";
    if (flow.firstCopy)
        return "copying";
    // A delay in a warning's colour would be taken for the trouble.
    const bool provedRecent = flow.completeUpTo && now - *flow.completeUpTo < 1min;
    if (health == Health::Warning && flow.pace == Flow::Pace::Current && provedRecent)
        return "on time";
    return behindText(flow, now).remove("at least ");
}

QList<Candidate> candidatesOn(const Board& board) {
    QList<Candidate> all;
    for (const FlowRow& row : board.flows().rows())
        all << Candidate{row.health(), row.flow.origin.name, &row.flow};
    for (const AnyPipelineRow& row : board.pipelines().rows()) {
        if (!row.summary->transit.isStage)
            all << Candidate{row.health(), row.kind() + ' ' + row.summary->name, nullptr, row.summary->name.toInt(),
                             row.summary->stateName()};
    }
    for (const SourceRow& source : board.sourcesWorseThanTheirPipelines())
        all << Candidate{source.health(), source.name()};
    return all;
}

} // namespace

void addTiles(WallScene& scene, const Board& board) {
    QList<Candidate> all = candidatesOn(board);
    for (const Candidate& each : std::as_const(all))
        ++scene.tally[each.health];
    qsizetype named = std::min<qsizetype>(all.size(), WallScene::mostTiles);
    std::ranges::partial_sort(all, all.begin() + named, {}, &Candidate::rank);

    // Each health that has some left over takes one tile for their count.
    Tally left;
    for (qsizetype at = named; at < all.size(); ++at)
        ++left[all.at(at).health];
    while (named + std::ranges::count_if(left.counts, [](int count) { return count > 0; }) > WallScene::mostTiles) {
        --named;
        ++left[all.at(named).health];
    }
    for (const Candidate& each : all.first(named))
        scene.tiles << WallScene::Tile{each.health, each.name,
                                       each.flow ? figureOf(*each.flow, each.health, board.time())
                                                 : inWords(each.state).toLower()};
    for (const Health health : {Health::Critical, Health::Warning, Health::Unknown, Health::Ok}) {
        Tally alone;
        alone[health] = left[health];
        if (left[health] > 0)
            scene.tiles << WallScene::Tile{.health = health, .name = "+ " + tallyText(alone)};
    }
}

} // namespace hw::ui
