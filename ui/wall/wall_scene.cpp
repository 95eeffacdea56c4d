#include "ui/wall/wall_scene.h"

#include "models/board/wide_silences.h"

#include <QSet>

namespace hw::ui {
namespace {

QString wallTime(Instant time, Zone zone, Instant now) {
    return timeText(time, zone, std::chrono::abs(now - time) < 20h ? "HH:mm" : "d MMM");
}

/// Who has the finding in hand, in brackets to follow other words. Empty if nobody has.
QString attendance(const FindingRow& finding, Zone zone, Instant now) {
    QStringList parts;
    if (finding.acknowledgement)
        parts << "with " + finding.acknowledgement->author;
    if (finding.silence)
        parts << "silenced until " + wallTime(finding.silence->until, zone, now);
    return parts.isEmpty() ? QString() : " (" + parts.join(", ") + ')';
}

WallScene::Card cardFor(const AnyPipelineRow& row, const FindingRow* finding, Zone zone, Instant now) {
    const Glance& glance = row.summary->glance;
    const QString trouble = finding ? capitalised(finding->title()) : inWords(row.summary->stateName());
    WallScene::Card card{row.health(),
                         row.title(),
                         row.stale() && glance.headline.isEmpty() ? "Out of sight"
                         : glance.headline.isEmpty()              ? trouble
                                                                  : glance.headline,
                         trouble,
                         row.health() == Health::Unknown ? row.summary->note : glance.outlook,
                         row.series(),
                         glance.seriesTitle,
                         glance.calmBelow};
    if (card.headline == trouble)
        card.since.clear();
    if (finding)
        card.since += (card.since.isEmpty() ? "Since " : " since ") + wallTime(finding->since, zone, now) +
                      attendance(*finding, zone, now);
    card.labels = labelPairs(row.summary->labels).join("  ");
    card.outlook = sentence(card.outlook).chopped(card.outlook.isEmpty() ? 0 : 1);
    return card;
}

void addCards(WallScene& scene, const Board& board, const QList<FindingRow>& open, Zone zone, int turn) {
    QList<WallScene::Card> worstFirst;
    QSet<const AnyPipelineRow*> taken;
    const auto take = [&](const AnyPipelineRow* row, const FindingRow* finding) {
        if (row && worstFirst.size() < WallScene::mostCardsInTurn && !taken.contains(row))
            worstFirst << cardFor(**taken.insert(row), finding, zone, board.time());
    };
    for (const FindingRow& finding : open)
        take(board.pipelines().find(finding.source, finding.pipeline), &finding);
    for (const Health health : {Health::Warning, Health::Unknown}) {
        for (const AnyPipelineRow& row : board.pipelines().rows()) {
            // The band speaks for those of a source that cannot be read.
            if (row.health() == health && !board.source(row.source)->stale())
                take(&row, nullptr);
        }
    }
    const auto critical = std::ranges::count(worstFirst, Health::Critical, &WallScene::Card::health);
    const int staying = critical == 2 ? 2 : 1;
    const int turning = WallScene::cardsAtOnce - staying;
    const int others = static_cast<int>(worstFirst.size()) - staying;
    scene.pages = std::max(1, (others + turning - 1) / turning);
    scene.page = turn % scene.pages;
    scene.cards = worstFirst.mid(0, staying) +
                  worstFirst.mid(staying + std::max(0, std::min(scene.page * turning, others - turning)), turning);
}

void addLines(WallScene& scene, const Board& board, QList<FindingRow> open, Zone zone) {
    constexpr qsizetype mostLines = 4;
    if (open.size() > mostLines)
        scene.moreLines = '+' + grouped(open.size() - mostLines) + " more";
    open = open.mid(0, mostLines);
    std::ranges::stable_sort(open, std::greater(), &Finding::since);
    for (const FindingRow& finding : std::as_const(open))
        scene.lines << WallScene::Line{wallTime(finding.since, zone, board.time()), finding.health(),
                                       finding.diagnosis.summary + attendance(finding, zone, board.time())};

    QList<FindingRow> ended;
    std::ranges::copy_if(board.findings().rows(), std::back_inserter(ended), [&](const FindingRow& row) {
        return row.ended > board.time() - 1h && row.outcome() == Finding::Outcome::Resolved;
    });
    std::ranges::sort(ended, ranksBefore);
    for (const FindingRow& finding : ended.mid(0, mostLines - open.size()))
        scene.lines << WallScene::Line{wallTime(*finding.ended, zone, board.time()), Health::Ok,
                                       "Resolved, " + finding.label(), true};
}

void addLatestNote(WallScene& scene, const Board& board, Zone zone) {
    constexpr Duration shownFor = 4h;
    const QList<Annotation> notes = board.happenings().annotations().notes(board.time());
    if (!notes.isEmpty() && board.time() - notes.last().time < shownFor)
        scene.lines.prepend({.time = wallTime(notes.last().time, zone, board.time()),
                             .text = notes.last().author + ": " + notes.last().text,
                             .isNote = true});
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
    WallScene scene{.tally = board.tally(),
                    .clock = datedText(now, zone, board.present()) + ' ' + zoneName(zone, now)};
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
        addCards(scene, board, open, zone, turn);
    if (!scene.blind && !unread.isEmpty())
        scene.staleBand = staleness(unread, false, now);
    if (!scene.blind && scene.cards.isEmpty())
        scene.statement =
            calmOrNot(board, scene.tally,
                      std::ranges::any_of(open, [](const Finding& each) { return !each.pipeline.isEmpty(); }));
    addLines(scene, board, open, zone);
    addLatestNote(scene, board, zone);
    return scene;
}

} // namespace hw::ui
