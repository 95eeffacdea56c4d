#include "ui/overview/lanes.h"

#include "models/board/labelled.h"
#include "models/report/story.h"
#include "models/text/wording.h"

namespace hw::ui {
namespace {

void addEvents(const Board& board, const QString& source, TimeRange range, const QString& label, Lane& lane) {
    const QMap<QString, Event> events = board.happenings().events(source);
    for (const Event& event : events) {
        const TimeRange time{event.time, event.until.value_or(event.time)};
        if (time.to < range.from || time.from > range.to || !hasLabel(board, source, event.pipeline, label))
            continue;
        const AnyPipelineRow* pipeline = board.pipelines().find(source, event.pipeline);
        const QString subject = pipeline ? pipeline->summary->name : event.pipeline;
        (event.until ? lane.spans : lane.instants)
            << Lane::Item{time, subject.isEmpty() ? event.label : subject + ": " + event.label, event.detail,
                          std::nullopt, source + '\n' + event.pipeline};
    }
}

/// Gives each subject the first row in which it hides no other. The last row takes all that are left.
QList<Lane> inRows(const Lane& lane) {
    constexpr qsizetype mostRows = 3;
    // Comparing more would be slow, and their bars are too thin to tell apart anyway.
    constexpr qsizetype mostCompared = 300;
    QList<Lane> rows{Lane{.title = lane.title, .instants = lane.instants}};
    QHash<QString, qsizetype> rowOfSubject;
    const QList<Lane::Item> compared = lane.spans.mid(0, mostCompared);
    const auto isFree = [&](const QString& subject, qsizetype row) {
        for (const Lane::Item& own : compared) {
            const auto overlaps = [&](const Lane::Item& other) {
                return own.time.from < other.time.to && other.time.from < own.time.to &&
                       rowOfSubject.value(other.subject, -1) == row;
            };
            if (own.subject == subject && std::ranges::any_of(compared, overlaps))
                return false;
        }
        return true;
    };
    for (const Lane::Item& item : lane.spans) {
        if (!rowOfSubject.contains(item.subject)) {
            qsizetype row = rowOfSubject.size() < mostCompared ? 0 : mostRows - 1;
            while (row < mostRows - 1 && !isFree(item.subject, row))
                ++row;
            rowOfSubject.insert(item.subject, row);
        }
        const qsizetype row = rowOfSubject.value(item.subject);
        rows.resize(std::max(rows.size(), row + 1));
        rows[row].spans << item;
    }
    return rows;
}

} // namespace

QList<Lane::Run> Lane::runs(TimeRange range, int width) const {
    constexpr int leastWidth = 3;
    const auto xOf = [&](Instant time) {
        return static_cast<int>(std::clamp(toSeconds(time - range.from) / toSeconds(range.length()), 0.0, 1.0) *
                                width);
    };
    std::vector<qsizetype> owners(std::max(0, width), -1);
    for (qsizetype item = spans.size() - 1; item >= 0 && width > leastWidth; --item) {
        const int from = std::min(xOf(spans[item].time.from), width - leastWidth);
        std::fill(owners.begin() + from, owners.begin() + std::max(from + leastWidth, xOf(spans[item].time.to)),
                  item);
    }
    QList<Run> found;
    for (int x = 0; x < width; ++x) {
        if (x > 0 && owners[x] >= 0 && owners[x] == owners[x - 1])
            found.last().to = x + 1;
        else if (owners[x] >= 0)
            found << Run{x, x + 1, owners[x]};
    }
    return found;
}

QList<Lane> lanesOf(const Board& board, const LaneTitles& titles, TimeRange range, const QString& label) {
    QList<Lane> lanes;
    for (const auto& [type, title] : titles) {
        Lane lane{title};
        bool watched = false;
        for (const SourceRow& source : board.sources().rows()) {
            watched = watched || source.type() == type;
            if (source.type() == type)
                addEvents(board, source.source, range, label, lane);
        }
        for (const Finding& finding : board.happenings().findings()) {
            const TimeRange time{finding.since, finding.ended.value_or(board.present())};
            if (time.to >= range.from && time.from <= range.to && finding.system == type &&
                hasLabel(board, finding, label))
                lane.spans << Lane::Item{time, finding.label(), finding.diagnosis.summary,
                                         finding.diagnosis.severity, finding.source + '\n' + finding.pipeline};
        }
        std::ranges::stable_sort(
            lane.spans, {}, [](const Lane::Item& item) { return urgency(item.severity.value_or(Health::Ok)); });
        if (watched || !lane.spans.isEmpty())
            lanes << inRows(lane);
    }
    Lane notes{.title = "Notes", .isNotes = true};
    for (const Annotation& note : board.happenings().annotations().notes(range.to)) {
        if (note.time >= range.from)
            notes.instants << Lane::Item{{note.time, note.time}, signedText(note)};
    }
    return notes.instants.isEmpty() ? lanes : lanes << notes;
}

} // namespace hw::ui
