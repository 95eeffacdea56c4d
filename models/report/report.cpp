#include "models/report/report.h"

#include "models/report/board_report.h"
#include "models/report/impact.h"
#include "models/text/wording.h"

#include <QJsonArray>

namespace hw {

QJsonObject asJson(const Story& story) {
    QJsonArray timeline;
    for (const Story::Entry& each : story.entries)
        timeline << QJsonObject{{"time", rfc3339(each.time)},
                                {"kind", each.kind},
                                {"source", each.source.isEmpty() ? QJsonValue() : QJsonValue(each.source)},
                                {"text", each.wholeText()}};
    QJsonArray past;
    for (const FindingRow& finding : story.findings) {
        if (finding.ended)
            past << findingAsJson(finding);
    }
    QJsonArray notes;
    for (const Annotation& note : story.notes)
        notes << QJsonObject{{"time", rfc3339(note.time)}, {"author", note.author}, {"text", note.text}};
    QJsonArray impacts;
    for (const Impact& impact : impactsOf(story).mid(0, mostImpacts)) {
        QJsonArray facts;
        for (const auto& [name, text] : impact.facts(story))
            facts << QJsonObject{{"name", name}, {"text", text}};
        impacts << QJsonObject{{"incident", impact.findings.first().incidentId()},
                               {"severity", healthName(impact.health)},
                               {"summary", impact.findings.first().diagnosis.summary},
                               {"since", rfc3339(impact.from)},
                               {"ended", impact.to ? QJsonValue(rfc3339(*impact.to)) : QJsonValue()},
                               {"facts", facts}};
    }
    QJsonObject json = story.state;
    json["impact"] = impacts;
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
        if (pipeline && !pipeline->summary->glance.outlook.isEmpty())
            parts << "Outlook: " + pipeline->summary->glance.outlook + '.';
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
