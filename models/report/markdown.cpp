#include "models/board/incident_title.h"
#include "models/report/impact.h"
#include "models/report/report.h"
#include "models/text/wording.h"

#include <QRegularExpression>

namespace hw {
namespace {

QString markdownText(const QString& text) {
    // An underscore within a word means nothing to Markdown, and names are full of them.
    static const QRegularExpression active(R"(([\\`*\[\]<>|&~$#]|(?<![[:alnum:]])_|_(?![[:alnum:]])))");
    return plainLine(text).replace(active, R"(\\1)");
}

QString fenced(const QString& text) {
    QString fence = "```";
    while (text.contains(fence))
        fence += '`';
    return fence + '\n' + text + '\n' + fence;
}

QStringList markdownSection(Health health, const QString& heading,
                            const QList<std::pair<QString, QString>>& facts) {
    QStringList lines{"", "### " + inWords(healthName(health)) + ": " + markdownText(heading), ""};
    for (const auto& [name, text] : facts)
        lines << "- **" + name + ":** " + markdownText(text);
    return lines;
}

} // namespace

QString asMarkdown(const Story& story) {
    QStringList lines{"# " + markdownText(story.title()), ""};
    for (const QString& omission : story.omissions)
        lines << "> **This report is not whole.** " + markdownText(omission) << "";
    const QList<Impact> impacts = impactsOf(story);
    lines << markdownText(story.introduction()) << "" << "## Impact" << "" << impactSummary(impacts);
    for (const Impact& impact : impacts.mid(0, mostImpacts))
        lines << markdownSection(impact.health, incidentTitle(impact.findings), impact.facts(story));

    if (!story.flows.isEmpty())
        lines << "" << "## Flows at the end" << "";
    for (const auto& [health, text] : story.flows)
        lines << "- **" + inWords(healthName(health)) + ":** " + markdownText(text);

    if (!story.findings.isEmpty())
        lines << "" << "## Findings";
    for (const FindingRow& finding : story.findings) {
        lines << markdownSection(finding.health(), finding.diagnosis.summary, story.factsOf(finding));
        if (!finding.diagnosis.details.isEmpty())
            lines << "" << "Details:" << "" << fenced(plainLine(finding.diagnosis.details));
        for (const Command& command : finding.ended ? QList<Command>() : finding.diagnosis.commands)
            lines << "" << "Command: " + markdownText(command.title) << "" << fenced(command.text);
    }

    if (!story.notes.isEmpty())
        lines << "" << "## Notes" << "";
    for (const Annotation& note : story.notes)
        lines << "- " + reportTime(note.time) + ", " + markdownText(signedText(note));

    lines << "" << "## What happened" << "";
    if (story.entries.isEmpty())
        lines << "Nothing.";
    else
        lines << "| Time | Source | What |" << "|---|---|---|";
    for (const Story::Entry& each : story.entries)
        lines << "| " + reportTime(each.time) + " | " + markdownText(each.source) + " | " +
                     markdownText(each.wholeText()) + " |";
    return lines.join('\n') + '\n';
}

} // namespace hw
