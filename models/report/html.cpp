#include "models/board/incident_title.h"
#include "models/report/impact.h"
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
@media screen and (prefers-color-scheme: dark) {
  :root { --text: #e4e9f0; --muted: #8c98a8; --line: #28313d; --page: #10141a; --card: #171d25; }
  .critical { --ink: #ff6b5e; } .warning { --ink: #f0b23a; }
}
body { font: 15px/1.5 Inter, "Segoe UI", system-ui, sans-serif; color: var(--text); background: var(--page);
  max-width: 56rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
section { background: var(--card); border: 1px solid var(--line); border-radius: 8px; padding: .8rem 1.2rem; margin: .8rem 0; }
h3 { margin: 0 0 .4rem; } h3 b { color: var(--ink); }
table { border-collapse: collapse; width: 100%; } td, th { text-align: left; vertical-align: top; padding: .2rem 1rem .2rem 0; }
th, summary { color: var(--muted); font-weight: normal; white-space: nowrap; width: 1%; }
pre { white-space: pre-wrap; background: var(--page); padding: .6rem; border-radius: 6px; }
svg { width: 100%; margin-top: .6rem; } svg text { fill: var(--muted); font-size: 12px; }
svg line { stroke: var(--line); } svg rect { fill: var(--ink); opacity: .12; }
svg path { fill: none; stroke: var(--ink); stroke-width: 1.6; stroke-linecap: round; stroke-linejoin: round; }
tr, svg { break-inside: avoid; } h2, h3, h2 + p { break-after: avoid; }
summary { width: auto; cursor: pointer; }
@media print { :root { --page: #fff; } body { font-size: 12px; margin: 0; max-width: none; } }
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

/// A row for each, with a name that repeats written once.
QString htmlFacts(const QList<std::pair<QString, QString>>& facts) {
    QString table = "<table>\n";
    QString lastName;
    for (const auto& [name, text] : facts) {
        table += htmlRow({name == lastName ? QString() : name}, text);
        lastName = name;
    }
    return table + "</table>";
}

QString htmlHeading(Health health, const QString& text) {
    const QString severity = healthName(health);
    return QString("<section class=\"%1\"><h3><b>%2:</b> %3</h3>").arg(severity, inWords(severity), htmlText(text));
}

QString htmlFolded(const QString& title, const QString& text) {
    return "<details><summary>" + htmlText(title) + "</summary><pre>" + text.toHtmlEscaped() + "</pre></details>\n";
}

struct SvgChart {
    QString title;
    Glance::Unit unit = Glance::Unit::Count;
    /// When the trouble lasted, which is shaded.
    TimeRange trouble;
};

QString amountText(double value, Glance::Unit unit) {
    constexpr double mostSeconds = 1e10;
    if (unit == Glance::Unit::Bytes)
        return inBytes(value);
    if (unit == Glance::Unit::Seconds && value >= 1)
        return roughly(std::chrono::seconds(std::llround(std::min(value, mostSeconds))));
    return measured(value);
}

QString svgChart(const SvgChart& chart, Trace trace, TimeRange range) {
    constexpr double left = 80;
    constexpr double width = 770;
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

    QString svg = R"(<svg viewBox="0 0 860 158" role="img">)" + label(left, 12, "start", chart.title);
    svg += QString(R"(<rect x="%1" y="%2" width="%3" height="%4"/>)")
               .arg(number(x(chart.trouble.from)), number(top), number(x(chart.trouble.to) - x(chart.trouble.from)),
                    number(height));
    for (const double share : {0.0, 0.5, 1.0}) {
        const double y = top + height * (1 - share);
        svg += QString(R"(<line x1="%1" x2="%2" y1="%3" y2="%3"/>)")
                   .arg(number(left), number(left + width), number(y)) +
               label(left - 8, y + 4, "end", amountText(greatest * share, chart.unit));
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

/// Empty if its series was not fetched.
QString chartOf(const Finding& finding, const Story& story) {
    SvgChart chart{.title = finding.subject + ": " + finding.seriesTitle,
                   .unit = story.unitOf(finding),
                   .trouble = {finding.since, finding.ended.value_or(story.range.to)}};
    // The axis shows the unit.
    if (chart.unit == Glance::Unit::Seconds)
        chart.title.remove(", seconds");
    return svgChart(chart, story.traces.value(Story::seriesOf(finding)), story.range);
}

QString htmlImpact(const Story& story) {
    constexpr qsizetype mostCharts = 3;
    const QList<Impact> impacts = impactsOf(story);
    QString part = "<h2>Impact</h2>\n<p>" + htmlText(impactSummary(impacts)) + '\n';
    for (const Impact& impact : impacts.mid(0, mostImpacts)) {
        part += htmlHeading(impact.health, incidentTitle(impact.findings)) + htmlFacts(impact.facts(story));
        for (const Impact::Delay& delay : impact.delays.mid(0, mostCharts)) {
            const SvgChart chart{.title =
                                     story.nameOf(delay.source, delay.pipeline) + ": how far its data was behind",
                                 .unit = Glance::Unit::Seconds,
                                 .trouble = {delay.from, delay.to.value_or(story.range.to)}};
            part += svgChart(chart, story.traces.value(delay.series()), story.range);
        }
        if (impact.delays.isEmpty())
            part += chartOf(impact.findings.first(), story);
        part += "</section>\n";
    }
    return part;
}

QString htmlFinding(const FindingRow& finding, const Story& story) {
    QString part = htmlHeading(finding.health(), finding.diagnosis.summary) + htmlFacts(story.factsOf(finding));
    if (story.charted.contains(finding.key())) {
        part += chartOf(finding, story);
    } else if (!finding.series.isEmpty()) {
        part += "<p>Its chart is left out: only the most urgent findings have one.\n";
    }
    if (!finding.diagnosis.details.isEmpty())
        part += htmlFolded("Details", plainLine(finding.diagnosis.details));
    for (const Command& command : finding.ended ? QList<Command>() : finding.diagnosis.commands)
        part += htmlFolded("Command: " + command.title, command.text);
    return part + "</section>\n";
}

QString htmlLog(const Story& story) {
    // A longer detail is most often an Erlang term or a stack trace.
    constexpr qsizetype longestInline = 100;
    QString part = "<h2>What happened</h2>\n<section><table>\n";
    for (const Story::Entry& each : story.entries) {
        const bool isFolded = each.detail.size() > longestInline;
        part += htmlRow({reportTime(each.time), each.source}, isFolded ? each.text : each.wholeText());
        if (isFolded)
            part += htmlFolded("Details", plainLine(each.detail));
    }
    return part + (story.entries.isEmpty() ? "</table>Nothing.</section>\n" : "</table></section>\n");
}

} // namespace

QString asHtml(const Story& story) {
    QString page = htmlHead + QString("<title>%1</title>\n<h1>%1</h1>\n").arg(htmlText(story.title()));
    for (const QString& omission : story.omissions)
        page += "<section><b>This report is not whole.</b> " + htmlText(omission) + "</section>\n";
    page += "<p>" + htmlText(story.introduction()) + '\n' + htmlImpact(story);
    if (!story.flows.isEmpty()) {
        page += "<h2>Flows at the end</h2>\n<section><table>\n";
        for (const auto& [health, text] : story.flows)
            page += htmlRow({inWords(healthName(health))}, text);
        page += "</table></section>\n";
    }
    page += story.findings.isEmpty() ? "" : "<h2>Findings</h2>\n";
    for (const FindingRow& finding : story.findings)
        page += htmlFinding(finding, story);
    if (!story.notes.isEmpty()) {
        page += "<h2>Notes</h2>\n<section><table>\n";
        for (const Annotation& note : story.notes)
            page += htmlRow({reportTime(note.time), note.author}, note.text);
        page += "</table></section>\n";
    }
    return page + htmlLog(story) + "</html>\n";
}

} // namespace hw
