#include "models/report/report.h"

#include "models/report/board_report.h"
#include "models/text/wording.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace hw {
namespace {

void addOlder(Story& story, Recorder& recorder) {
    const Recorder::Recalled older =
        recorder.recall({story.range.from, story.learnedUpTo()}, HistoryFile::Order::OldestFirst, story.keys());
    story.add(older.findings, older.events);
    if (older.stoppedAt)
        story.omissions << QString(
                               "There are too many findings and events for one report. It has the first and the "
                               "last of them, and leaves out some from %1 on. For those, export a shorter range.")
                               .arg(reportTime(*older.stoppedAt));
}

void addCharts(Story& story, Recorder& recorder) {
    constexpr qsizetype mostSeries = 60;
    constexpr qsizetype mostCharts = 200;
    constexpr int buckets = 200;
    QList<FindingRow> ranked = story.findings;
    std::ranges::sort(ranked, ranksBefore);
    QList<SeriesKey> keys;
    for (const FindingRow& finding : std::as_const(ranked)) {
        if (finding.series.isEmpty() || story.charted.size() == mostCharts)
            continue;
        if (keys.size() < mostSeries && !keys.contains(Story::seriesOf(finding)))
            keys << Story::seriesOf(finding);
        if (keys.contains(Story::seriesOf(finding)))
            story.charted << finding.key();
    }
    const QList<Trace> traces = recorder.history().series().trace(keys, story.range, buckets);
    for (qsizetype at = 0; at < keys.size(); ++at)
        story.traces.insert(keys[at], traces[at]);
}

void completeFromHistory(Story& story, ReportFormat format, Recorder& recorder) {
    const SqliteFile& database = recorder.history().database();
    const qint64 failedBefore = database.failedReads();
    if (story.wantsOlder)
        addOlder(story, recorder);
    if (format == ReportFormat::Html)
        addCharts(story, recorder);
    if (database.damaged() || database.failedReads() != failedBefore)
        story.omissions << sentence(database.lastFailure().message) +
                               " What cannot be read is left out, or shown as unknown.";
}

} // namespace

void writeReport(Story story, ReportFormat format, History& archive, QObject* receiver,
                 const std::function<void(const QByteArray&)>& then) {
    const auto write = [begun = std::move(story), format](Recorder& recorder) {
        Story told = begun;
        completeFromHistory(told, format, recorder);
        if (format == ReportFormat::Json)
            return QJsonDocument(asJson(told)).toJson();
        return (format == ReportFormat::Html ? asHtml(told) : asMarkdown(told)).toUtf8();
    };
    archive.ask(write, receiver, then);
}

QJsonObject asJson(const Story& story) {
    QJsonArray timeline;
    for (const Story::Happening& each : story.happenings)
        timeline << QJsonObject{{"time", rfc3339(each.time)},
                                {"kind", each.kind},
                                {"source", each.source.isEmpty() ? QJsonValue() : QJsonValue(each.source)},
                                {"text", each.text}};
    QJsonArray past;
    for (const FindingRow& finding : story.findings) {
        if (finding.ended)
            past << findingAsJson(finding);
    }
    QJsonArray notes;
    for (const Annotation& note : story.notes)
        notes << QJsonObject{{"time", rfc3339(note.time)}, {"author", note.author}, {"text", note.text}};
    QJsonObject json = story.state;
    json["name"] = story.name;
    json["from"] = rfc3339(story.range.from);
    json["timeline"] = timeline;
    json["past_findings"] = past;
    json["notes"] = notes;
    json["left_out"] = QJsonArray::fromStringList(story.omissions);
    return json;
}

QString statusUpdate(const Board& board, const QString& name, bool simulated) {
    constexpr qsizetype mostFindings = 8;
    const Instant now = board.time();
    QStringList lines{
        QString("Status of %1 at %2 UTC%3: %4.")
            .arg(name, reportTime(now), simulated ? " (simulated data)" : "", tallyText(board.tally()))};
    const QList<FindingRow> open = board.openFindings();
    for (const FindingRow& finding : open.mid(0, mostFindings)) {
        const auto* pipeline = board.pipelines().find(finding.source, finding.pipeline);
        QStringList parts{QString("- %1, since %2: %3")
                              .arg(healthName(finding.health()).toUpper(), datedText(finding.since, Zone::Utc, now),
                                   sentence(finding.diagnosis.summary))};
        if (pipeline && !pipeline->summary.glance.outlook.isEmpty())
            parts << "Outlook: " + pipeline->summary.glance.outlook + '.';
        if (finding.outOfSight)
            parts << "It cannot be checked at present.";
        parts << (finding.acknowledgement ? sentence("Acknowledged by " + signedText(*finding.acknowledgement))
                                          : "Next: " + finding.diagnosis.nextStep);
        lines << parts.join(' ');
    }
    if (open.size() > mostFindings)
        lines << "- and " + counted(open.size() - mostFindings, "more finding");
    if (open.isEmpty())
        lines << "No finding is open.";
    if (const QList<Annotation> notes = board.happenings().annotations().notes(now);
        !notes.isEmpty() && now - notes.last().time < 6h)
        lines << "Latest note, " + datedText(notes.last().time, Zone::Utc, now) + ", by " +
                     signedText(notes.last());
    for (QString& line : lines)
        line = plainLine(line);
    return lines.join('\n');
}

} // namespace hw
