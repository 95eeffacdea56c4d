#include "models/report/report.h"
#include "models/text/wording.h"

#include <cmath>

namespace hw {
namespace {

constexpr auto htmlHead = R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; --text: #1a222d; --muted: #596677; --line: #d5dbe4; --page: #f3f5f8; --card: #fff; }
.critical { --ink: #cf3326; } .warning { --ink: #ad6a00; } .unknown, .ok { --ink: var(--muted); }
@media (prefers-color-scheme: dark) {
  :root { --text: #e4e9f0; --muted: #8c98a8; --line: #28313d; --page: #10141a; --card: #171d25; }
  .critical { --ink: #ff6b5e; } .warning { --ink: #f0b23a; }
}
body { font: 15px/1.5 Inter, "Segoe UI", system-ui, sans-serif; color: var(--text); background: var(--page);
  max-width: 56rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
section { background: var(--card); border: 1px solid var(--line); border-radius: 8px; padding: .8rem 1.2rem; margin: .8rem 0; break-inside: avoid; }
h3 { margin: 0 0 .4rem; } h3 b { color: var(--ink); }
table { border-collapse: collapse; width: 100%; } td, th { text-align: left; vertical-align: top; padding: .2rem 1rem .2rem 0; }
th, summary { color: var(--muted); font-weight: normal; white-space: nowrap; width: 1%; }
pre { white-space: pre-wrap; background: var(--page); padding: .6rem; border-radius: 6px; }
svg { width: 100%; margin-top: .6rem; } svg text { fill: var(--muted); font-size: 12px; }
svg line { stroke: var(--line); } svg rect { fill: var(--ink); opacity: .12; }
svg path { fill: none; stroke: var(--ink); stroke-width: 1.6; stroke-linecap: round; stroke-linejoin: round; }
</style>
)";

QString htmlText(const QString& text) {
    return plainLine(text).toHtmlEscaped();
}

QString htmlRow(const QStringList& headings, const QString& text) {
    QString row = "<tr>";
    for (const QString& heading : headings)
        row += "<th>" + htmlText(heading);
    return row + "<td>" + htmlText(text) + '\n';
}

/// The finding's series, with the time for which it was open shaded.
QString svgChart(const Finding& finding, Trace trace, TimeRange range) {
    constexpr double left = 70;
    constexpr double width = 780;
    constexpr double top = 24;
    constexpr double height = 110;
    trace.removeIf(
        [range](const Point& point) { return !range.contains(point.time) || !std::isfinite(point.value); });
    if (trace.isEmpty())
        return {};
    const double greatest = std::max(1.0, std::ranges::max(trace, {}, &Point::value).value);
    const auto x = [range](Instant time) {
        return left + width * toSeconds(std::clamp(time, range.from, range.to) - range.from) /
                          std::max(0.001, toSeconds(range.length()));
    };
    const auto number = [](double value) { return QString::number(value, 'f', 1); };
    const auto label = [&](double atX, double atY, const char* anchor, const QString& text) {
        return QString(R"(<text x="%1" y="%2" text-anchor="%3">%4</text>)")
            .arg(number(atX), number(atY), anchor, htmlText(text));
    };

    QString svg = R"(<svg viewBox="0 0 860 158" role="img">)" +
                  label(left, 12, "start", finding.subject + ": " + finding.seriesTitle);
    svg += QString(R"(<rect x="%1" y="%2" width="%3" height="%4"/>)")
               .arg(number(x(finding.since)), number(top),
                    number(x(finding.ended.value_or(range.to)) - x(finding.since)), number(height));
    for (const double share : {0.0, 0.5, 1.0}) {
        const double y = top + height * (1 - share);
        svg += QString(R"(<line x1="%1" x2="%2" y1="%3" y2="%3"/>)")
                   .arg(number(left), number(left + width), number(y)) +
               label(left - 8, y + 4, "end", measured(greatest * share));
        const Instant time = range.from + std::chrono::round<Duration>(range.length() * share);
        svg += label(x(time), top + height + 18,
                     share == 0   ? "start"
                     : share == 1 ? "end"
                                  : "middle",
                     datedText(time, Zone::Utc, range.to));
    }
    QString path;
    for (const Point& point : std::as_const(trace)) {
        const QString place =
            number(x(point.time)) + ' ' + number(top + height * (1 - std::max(0.0, point.value) / greatest));
        path += point.afterGap || path.isEmpty() ? 'M' + place + "h0" : QString('L' + place);
    }
    return svg + R"(<path d=")" + path + "\"/></svg>\n";
}

} // namespace

QString asHtml(const Story& story) {
    QString page = htmlHead + QString("<title>%1</title>\n<h1>%1</h1>\n").arg(htmlText(story.title()));
    for (const QString& omission : story.omissions)
        page += "<section><b>This report is not whole.</b> " + htmlText(omission) + "</section>\n";
    page += "<p>" + htmlText(story.introduction()) + '\n';
    if (!story.flows.isEmpty()) {
        page += "<h2>Flows at the end</h2>\n<section><table>\n";
        for (const auto& [health, text] : story.flows)
            page += "<tr><th>" + inWords(healthName(health)) + "<td>" + htmlText(text) + '\n';
        page += "</table></section>\n";
    }
    page += "<h2>What happened</h2>\n<section><table>\n";
    for (const Story::Entry& each : story.entries)
        page += htmlRow({reportTime(each.time), each.source}, each.text);
    page += story.entries.isEmpty() ? "</table>Nothing.</section>\n" : "</table></section>\n";

    page += story.findings.isEmpty() ? "" : "<h2>Findings</h2>\n";
    for (const FindingRow& finding : story.findings) {
        const QString severity = healthName(finding.health());
        page += QString("<section class=\"%1\"><h3><b>%2:</b> %3</h3><table>\n")
                    .arg(severity, inWords(severity), htmlText(finding.diagnosis.summary));
        for (const auto& [name, text] : story.factsOf(finding))
            page += htmlRow({name}, text);
        page += "</table>";
        if (story.charted.contains(finding.key()))
            page += svgChart(finding, story.traces.value(Story::seriesOf(finding)), story.range);
        else if (!finding.series.isEmpty())
            page += "<p>Its chart is left out: only the most urgent findings have one.\n";
        for (const Command& command : finding.ended ? QList<Command>() : finding.diagnosis.commands)
            page += "<details><summary>" + htmlText(command.title) + "</summary><pre>" +
                    command.text.toHtmlEscaped() + "</pre></details>\n";
        page += "</section>\n";
    }

    if (!story.notes.isEmpty()) {
        page += "<h2>Notes</h2>\n<section><table>\n";
        for (const Annotation& note : story.notes)
            page += htmlRow({reportTime(note.time), note.author}, note.text);
        page += "</table></section>\n";
    }
    return page + "</html>\n";
}

} // namespace hw
