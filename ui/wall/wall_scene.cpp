#include "ui/wall/wall_scene.h"

#include "models/board/incident_title.h"
#include "models/board/wide_silences.h"
#include "models/flows/flow_words.h"
#include "ui/wall/wall_tiles.h"

#include <QSet>

namespace hw::ui {
namespace {

QString wallTime(Instant time, Zone zone, Instant now) {
    return timeText(time, zone, std::chrono::abs(now - time) < 20h ? "HH:mm" : "d MMM");
}

QString attendance(const FindingRow& finding, Zone zone, Instant now) {
    QStringList parts;
    if (finding.acknowledgement)
        parts << "acknowledged by " + finding.acknowledgement->author + " at " +
                     wallTime(finding.acknowledgement->time, zone, now);
    if (finding.silence)
        parts << "silenced by " + finding.silence->author + " until " + wallTime(finding.silence->until, zone, now);
    return capitalised(parts.join(", "));
}

WallScene::Row rowFor(const Flow& flow, Zone zone, Instant now) {
    WallScene::Row row{.name = flow.origin.name,
                       .health = flow.health,
                       .series = {flow.furthestBehind.source, flow.furthestBehind.id, behindOriginSeries},
                       .calmBelow = 180};
    if (flow.completeUpTo)
        row.detail = "complete up to " + wallTime(*flow.completeUpTo, zone, now);
    if (flow.afterLoss)
        row.headline = "Data is missing";
    else if (flow.behindSince() && now - *flow.behindSince() >= 30s)
        row.headline = behindText(flow, now) + " behind";
    else if (flow.pace == Flow::Pace::Stopped)
        row.headline = "Stopped";
    else
        row.headline = flow.pace == Flow::Pace::Slow ? "Slow" : "Delay not known";
    return row;
}

WallScene::Row rowFor(const AnyPipelineRow& pipeline) {
    const Glance& glance = pipeline.summary->glance;
    const QString state = inWords(pipeline.summary->stateName()) + ", on " + pipeline.sourceName;
    return {.name = pipeline.title(),
            .detail = glance.outlook.isEmpty() ? state : glance.outlook,
            .headline = glance.headline.isEmpty() && pipeline.stale() ? "Out of sight" : glance.headline,
            .health = pipeline.health(),
            .series = pipeline.series(),
            .calmBelow = glance.calmBelow};
}

/// Those that are held up at one of the incident's pipelines, or have lost data by it, the most urgent first.
QList<FlowRow> flowsHitBy(const Incident& incident, const Board& board) {
    QSet<std::pair<QString, QString>> holding;
    QSet<std::pair<QString, QString>> losing;
    for (const FindingRow& finding : incident.findings()) {
        if (finding.diagnosis.role != Role::Aside || finding.diagnosis.losesData)
            holding.insert({finding.source, finding.pipeline});
        if (finding.diagnosis.losesData)
            losing.insert({finding.source, finding.pipeline});
    }
    const auto losesData = [&losing](const StageName& stage) { return losing.contains({stage.source, stage.id}); };
    QList<FlowRow> flows;
    for (const FlowRow& row : board.flows().rows()) {
        const std::optional<StageName>& holdUp = row.flow.heldUpBy;
        if ((holdUp && holding.contains({holdUp->source, holdUp->id})) ||
            (row.flow.afterLoss && std::ranges::any_of(row.flow.stages, losesData)))
            flows << row;
    }
    std::ranges::stable_sort(flows, {}, &FlowRow::rank);
    return flows;
}

WallScene::Card cardFor(const Incident& incident, const Board& board, Zone zone) {
    constexpr qsizetype mostRows = 3;
    const FindingRow& head = incident.head;
    WallScene::Card card{.health = incident.health(),
                         .title = incidentTitle(incident.findings()),
                         .since = "since " + wallTime(head.since, zone, board.time()),
                         .nextStep = head.nextStep(),
                         .attendance = attendance(head, zone, board.time()),
                         .labels = labelPairs(head.labels).join("  ")};
    const QList<FlowRow> flows = flowsHitBy(incident, board);
    for (const FlowRow& row : flows.mid(0, mostRows))
        card.rows << rowFor(row.flow, zone, board.time());
    if (flows.size() > mostRows)
        card.moreRows = "and " + counted(flows.size() - mostRows, "more flow");
    if (const AnyPipelineRow* pipeline = board.pipelines().find(head.source, head.pipeline);
        pipeline && flows.isEmpty())
        card.rows << rowFor(*pipeline);
    return card;
}

WallScene::Card cardFor(const AnyPipelineRow& pipeline) {
    const QString note = pipeline.summary->note;
    return {.health = pipeline.health(),
            .title = pipeline.title() + ": " +
                     (note.isEmpty() ? inWords(pipeline.summary->stateName()).toLower() : note),
            .rows = {rowFor(pipeline)},
            .nextStep = pipeline.summary->nextStep,
            .labels = labelPairs(pipeline.summary->labels).join("  ")};
}

/// Every incident, but one for each pipeline; then the pipelines that are not ok and have no finding. The band
/// speaks for a source that cannot be read.
QList<std::function<WallScene::Card()>> cardsToShow(const Board& board, Zone zone) {
    QList<std::function<WallScene::Card()>> cards;
    QSet<std::pair<QString, QString>> taken;
    for (const Incident& incident : board.openIncidents()) {
        const FindingRow& head = incident.head;
        const SourceRow* source = board.source(head.source);
        const bool isInBand = head.pipeline.isEmpty() && incident.others.isEmpty() && source && source->stale();
        if (!isInBand && (!incident.others.isEmpty() || !taken.contains({head.source, head.pipeline})))
            cards << [incident, &board, zone] { return cardFor(incident, board, zone); };
        for (const FindingRow& finding : incident.findings())
            taken.insert({finding.source, finding.pipeline});
    }
    for (const Health health : {Health::Critical, Health::Warning, Health::Unknown}) {
        for (const AnyPipelineRow& row : board.pipelines().rows()) {
            if (row.health() == health && !taken.contains({row.source, row.key()}) &&
                !board.source(row.source)->stale())
                cards << [&row] { return cardFor(row); };
        }
    }
    return cards.mid(0, WallScene::mostCardsInTurn);
}

void addCards(WallScene& scene, const Board& board, Zone zone, int turn) {
    const auto cards = cardsToShow(board, zone);
    if (cards.isEmpty())
        return;
    if (const QList<FlowRow>& flows = board.flows().rows(); !flows.isEmpty()) {
        if (const FlowFigure loss = nextLoss(flows, board.time()); loss.flow)
            scene.nextLoss = loss;
    }
    const int turning = scene.nextLoss ? 1 : 2;
    const int others = static_cast<int>(cards.size()) - 1;
    scene.pages = std::max(1, (others + turning - 1) / turning);
    scene.page = turn % scene.pages;
    scene.cards << cards.first()();
    for (const auto& card : cards.mid(1 + std::max(0, std::min(scene.page * turning, others - turning)), turning))
        scene.cards << card();
}

/// The note stands on the first incident's card, so one from before that incident is left out.
QString latestNote(const Board& board, Zone zone) {
    constexpr Duration shownFor = 4h;
    const QList<Annotation> notes = board.happenings().annotations().notes(board.time());
    if (notes.isEmpty() || board.time() - notes.last().time >= shownFor)
        return {};
    const QList<Incident> incidents = board.openIncidents();
    const auto beganLater = [&notes](const Finding& finding) { return finding.since > notes.last().time; };
    if (!incidents.isEmpty() && std::ranges::all_of(incidents.first().findings(), beganLater))
        return {};
    return wallTime(notes.last().time, zone, board.time()) + "  " + notes.last().author + ": " + notes.last().text;
}

WallScene::Statement staleness(const QList<SourceRow>& unread, bool all, Instant now) {
    QStringList names;
    std::optional<Instant> lastGood;
    for (const SourceRow& source : unread) {
        names << source.name();
        lastGood = std::max(lastGood, source.lastGood);
    }
    const QString who = names.size() > 2 ? counted(names.size(), "source") : names.join(" and ");
    return {Health::Unknown,
            (all ? "NO DATA" : "NO DATA from " + who) + (lastGood ? " for " + roughly(now - *lastGood) : QString()),
            (all || names.size() > 1 ? names.first() + ": " : QString()) +
                unread.first().problem.section(": check", 0, 0)};
}

WallScene::Statement calmOrNot(const Board& board, const Tally& tally, bool findingsOpen) {
    if (board.sources().rows().isEmpty())
        return {Health::Unknown, "Nothing is being watched", "The workspace has no sources."};
    if (std::ranges::any_of(board.sources().rows(), [](const SourceRow& source) { return !source.lastPoll; }))
        return {Health::Unknown, "Reading the sources…"};
    if (board.health() != Health::Ok || findingsOpen)
        return {board.health() == Health::Warning ? Health::Warning : Health::Unknown, "Not everything can be seen",
                "No problem is known in what can be read."};
    if (tally[Health::Ok] == 0)
        return {Health::Unknown, "No pipelines", "The sources answer, but none of them runs one."};
    const QString watched =
        counted(tally[Health::Ok], "pipeline") + " in " + counted(board.sources().rows().size(), "source");
    const QList<BlindSpot> spots = board.blindSpots();
    if (spots.isEmpty())
        return {Health::Ok, "All is well", watched};

    WallScene::Statement statement{Health::Ok, "All that can be checked is well",
                                   watched + ", with " + counted(spots.size(), "blind spot")};
    for (const BlindSpot& spot : spots.mid(0, 2))
        statement.blindSpots << spot.where() + ": " + spot.text;
    return statement;
}

} // namespace

WallScene WallScene::of(const Board& board, const Notices& notices, Zone zone, int turn) {
    const Instant now = board.time();
    WallScene scene{.clock = datedText(now, zone, board.present()) + ' ' + zoneName(zone, now)};
    const QList<FindingRow> open = board.openFindings();
    QList<SourceRow> unread = board.sources().rows();
    unread.removeIf([](const SourceRow& source) { return !source.stale() || !source.lastPoll; });
    scene.notices = notices.standing().values();
    const Notices::Notice lost = notices.standing().value(Notices::Topic::NoData);
    const bool feedIsLost = scene.notices.removeOne(lost) && !board.showsPast();
    if (const QString silenced = wideSilencesText(board, zone); !silenced.isEmpty() && !feedIsLost)
        scene.notices << Notices::Notice{"Alerts are silenced", sentence(silenced)};
    scene.blind = feedIsLost || (!unread.isEmpty() && unread.size() == board.sources().rows().size());
    if (feedIsLost)
        scene.statement = {Health::Unknown,
                           unread.isEmpty() ? lost.headline : staleness(unread, true, now).headline,
                           lost.detail.section(": check", 0, 0)};
    else if (scene.blind)
        scene.statement = staleness(unread, true, now);
    else
        addCards(scene, board, zone, turn);
    if (!scene.blind && !unread.isEmpty())
        scene.staleBand = staleness(unread, false, now);
    if (!scene.blind && scene.cards.isEmpty())
        scene.statement =
            calmOrNot(board, board.tally(),
                      std::ranges::any_of(open, [](const Finding& each) { return !each.pipeline.isEmpty(); }));
    scene.note = latestNote(board, zone);
    addTiles(scene, board);
    return scene;
}

} // namespace hw::ui
