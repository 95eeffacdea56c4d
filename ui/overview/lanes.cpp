#include "ui/overview/lanes.h"

#include "models/report/story.h"
#include "models/text/wording.h"

namespace hw::ui {
namespace {

void addEvents(const Board& board, const QString& source, TimeRange range, Lane& lane) {
    const QMap<QString, Event> events = board.happenings().events(source);
    for (const Event& event : events) {
        const TimeRange time{event.time, event.until.value_or(event.time)};
        if (time.to < range.from || time.from > range.to)
            continue;
        const AnyPipelineRow* pipeline = board.pipelines().find(source, event.pipeline);
        const QString subject = pipeline ? pipeline->summary->name : event.pipeline;
        (event.until ? lane.spans : lane.instants)
            << Lane::Item{time, subject.isEmpty() ? event.label : subject + ": " + event.label, event.detail};
    }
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

QList<Lane> lanesOf(const Board& board, const LaneTitles& titles, TimeRange range) {
    QList<Lane> lanes;
    for (const auto& [type, title] : titles) {
        Lane lane{title};
        bool watched = false;
        for (const SourceRow& source : board.sources().rows()) {
            watched = watched || source.type() == type;
            if (source.type() == type)
                addEvents(board, source.source, range, lane);
        }
        for (const Finding& finding : board.happenings().findings()) {
            const TimeRange time{finding.since, finding.ended.value_or(board.present())};
            if (time.to >= range.from && time.from <= range.to && finding.system == type)
                lane.spans << Lane::Item{time, finding.label(), finding.diagnosis.summary,
                                         finding.diagnosis.severity};
        }
        std::ranges::stable_sort(
            lane.spans, {}, [](const Lane::Item& item) { return urgency(item.severity.value_or(Health::Ok)); });
        if (watched || !lane.spans.isEmpty())
            lanes << lane;
    }
    Lane notes{"Notes"};
    for (const Annotation& note : board.happenings().annotations().notes(range.to)) {
        if (note.time >= range.from)
            notes.instants << Lane::Item{{note.time, note.time}, signedText(note)};
    }
    return notes.instants.isEmpty() ? lanes : lanes << notes;
}

} // namespace hw::ui
