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

} // namespace

QString asMarkdown(const Story& story) {
    QStringList lines{"# " + markdownText(story.title()), ""};
    for (const QString& omission : story.omissions)
        lines << "> **This report is not whole.** " + markdownText(omission) << "";
    lines << markdownText(story.introduction()) << "";
    if (!story.flows.isEmpty())
        lines << "## Flows at the end" << "";
    for (const auto& [health, text] : story.flows)
        lines << "- **" + inWords(healthName(health)) + ":** " + markdownText(text);
    if (!story.flows.isEmpty())
        lines << "";
    lines << "## What happened" << "";
    if (story.entries.isEmpty())
        lines << "Nothing.";
    else
        lines << "| Time | Source | What |" << "|---|---|---|";
    for (const Story::Entry& each : story.entries)
        lines << "| " + reportTime(each.time) + " | " + markdownText(each.source) + " | " +
                     markdownText(each.text) + " |";

    if (!story.findings.isEmpty())
        lines << "" << "## Findings";
    for (const FindingRow& finding : story.findings) {
        lines << ""
              << "### " + inWords(healthName(finding.health())) + ": " + markdownText(finding.diagnosis.summary)
              << "";
        for (const auto& [name, text] : story.factsOf(finding))
            lines << "- **" + name + ":** " + markdownText(text);
        for (const Command& command : finding.ended ? QList<Command>() : finding.diagnosis.commands)
            lines << "" << "Command: " + markdownText(command.title) << "" << fenced(command.text);
    }

    if (!story.notes.isEmpty())
        lines << "" << "## Notes" << "";
    for (const Annotation& note : story.notes)
        lines << "- " + reportTime(note.time) + ", " + markdownText(signedText(note));
    return lines.join('\n') + '\n';
}

} // namespace hw
