#include "models/report/impact.h"

#include "models/core/shared_catalogue.h"
#include "models/text/wording.h"

#include <cmath>

namespace hw {
namespace {

using ImpactFacts = QList<std::pair<QString, QString>>;

bool losesData(const Impact& impact) {
    return std::ranges::any_of(impact.findings, [](const Finding& each) { return each.diagnosis.losesData; });
}

/// A countdown's last words would deny the loss that came of it.
bool isOvertaken(const Finding& finding, const Impact& impact) {
    return finding.diagnosis.role == Role::Backlog && finding.abandoned && losesData(impact);
}

bool hidesPipelines(const Finding& finding) {
    return finding.rule == shared_rules::unreachable.id || finding.rule == shared_rules::unknown.id;
}

/// Nothing stands for an end that has not come.
std::optional<Instant> laterEnd(std::optional<Instant> a, std::optional<Instant> b) {
    return a && b ? std::max(a, b) : std::nullopt;
}

Impact impactOf(QList<FindingRow> findings) {
    QSet<QString> keys;
    for (const FindingRow& finding : std::as_const(findings))
        keys << finding.key();
    std::ranges::stable_sort(findings, {}, [&keys](const FindingRow& each) {
        return std::pair(each.follows && keys.contains(each.follows->key), urgency(each.health()));
    });
    const FindingRow& cause = findings.first();
    Impact impact{.findings = findings, .health = cause.health(), .from = cause.since, .to = cause.ended};
    for (const FindingRow& finding : std::as_const(findings)) {
        if (urgency(finding.health()) < urgency(impact.health))
            impact.health = finding.health();
        impact.from = std::min(impact.from, finding.since);
        impact.to = laterEnd(impact.to, finding.ended);
        // A slot or a group whose reader has stopped shows that reader's delay again.
        const bool mirrorsReader =
            finding.diagnosis.role == Role::Unread && finding.follows && finding.follows->isCause;
        if (mirrorsReader || (!stopsData(finding.diagnosis.role) && finding.diagnosis.role != Role::Late))
            continue;
        const auto known = std::ranges::find_if(impact.delays, [&finding](const Impact::Delay& each) {
            return each.source == finding.source && each.pipeline == finding.pipeline;
        });
        if (known == impact.delays.end()) {
            impact.delays << Impact::Delay{finding.source, finding.pipeline, finding.since, finding.ended};
        } else {
            known->from = std::min(known->from, finding.since);
            known->to = laterEnd(known->to, finding.ended);
        }
    }
    return impact;
}

QString spanText(Instant from, std::optional<Instant> to, Instant end) {
    const QString lasted = roughly(to.value_or(end) - from);
    if (!to)
        return QString("since %1 (%2 so far)").arg(reportTime(from), lasted);
    return QString("from %1 to %2 (%3)").arg(reportTime(from), datedText(*to, Zone::Utc, from), lasted);
}

QString delayText(const Impact::Delay& delay, const Story& story) {
    const TimeRange range{delay.from, delay.to.value_or(story.range.to)};
    std::optional<double> most;
    Instant lastKnown = std::max(range.from, story.range.from);
    Duration longestUnknown{};
    for (const Point& point : story.traces.value(delay.series())) {
        if (!range.contains(point.time) || !std::isfinite(point.value))
            continue;
        most = std::max(most.value_or(0), point.value);
        // Data that is further behind than the gap is long was at its worst after the gap.
        if (const Duration gap = point.time - lastKnown; point.value < toSeconds(gap))
            longestUnknown = std::max(longestUnknown, gap);
        lastKnown = point.time;
    }
    const QString held = story.nameOf(delay.source, delay.pipeline) + " was held up " +
                         spanText(delay.from, delay.to, story.range.to) + '.';
    if (!most)
        return held + " How far behind it got is not known.";
    constexpr double mostSeconds = 1e10;
    const std::chrono::seconds behind(std::llround(std::clamp(*most, 1.0, mostSeconds)));
    // The points of a long report lie far apart.
    const Duration betweenPoints = std::max<Duration>(1min, (story.range.to - story.range.from) / 100);
    if (range.to - lastKnown > betweenPoints)
        return QString("%1 Its data was at least %2 behind. After %3, how far behind it got is not known.")
            .arg(held, roughly(behind), datedText(lastKnown, Zone::Utc, delay.from));
    if (longestUnknown > betweenPoints)
        return QString(
                   "%1 Its data was at least %2 behind. For %3 of that time, how far behind it got is not known.")
            .arg(held, roughly(behind), roughly(longestUnknown));
    return held + " Its data was up to " + roughly(behind) + " behind.";
}

QString lossText(const Finding& finding, const Impact& impact) {
    QString loss = sentence(finding.diagnosis.summary) + ' ' + finding.diagnosis.evidence;
    if (!finding.ended)
        return loss;
    if (finding.outcome() == Finding::Outcome::Resolved)
        return loss + " The finding later cleared.";
    // A later finding, such as that of a connector whose lost slot was dropped, tells what became of the loss.
    const auto takesOver = [&finding](const Finding& other) {
        return other.diagnosis.losesData && other.opened >= finding.ended;
    };
    if (finding.outcome() == Finding::Outcome::Withdrawn && std::ranges::any_of(impact.findings, takesOver))
        return loss;
    return loss + " No repair was seen, so the data may still be missing.";
}

void addFacts(const QString& name, const QStringList& texts, ImpactFacts& facts) {
    for (const QString& text : texts.mid(0, Impact::mostOfAKind))
        facts.emplaceBack(name, text);
    if (texts.size() > Impact::mostOfAKind)
        facts.emplaceBack(name, "And " + grouped(texts.size() - Impact::mostOfAKind) + " more.");
}

/// A note is about a time, and so belongs to every incident that was open then.
bool isAbout(const Annotation& annotation, const Impact& impact) {
    const bool isDuring = TimeRange{impact.from, impact.to.value_or(endOfTime)}.contains(annotation.time);
    if (annotation.type == Annotation::Type::Note)
        return isDuring;
    return std::ranges::any_of(impact.findings, [&](const Finding& finding) {
        if (annotation.type == Annotation::Type::Silence)
            return isDuring && annotation.covers(finding);
        return annotation.finding == finding.key();
    });
}

} // namespace

ImpactFacts Impact::facts(const Story& story) const {
    QStringList late;
    for (const Delay& delay : delays)
        late << delayText(delay, story);
    QStringList missing;
    QStringList unseen;
    QStringList others;
    for (const FindingRow& finding : findings) {
        const QString summary = sentence(finding.diagnosis.summary);
        if (finding.diagnosis.losesData)
            missing << lossText(finding, *this);
        else if (hidesPipelines(finding))
            unseen << QString("%1 could not be checked %2. Data may have been late meanwhile.")
                          .arg(finding.subject, spanText(finding.since, finding.ended, story.range.to));
        else if (finding.key() != findings.first().key() && !isOvertaken(finding, *this))
            others << summary;
    }
    QStringList deeds;
    for (const Annotation& annotation : story.annotations) {
        if (isAbout(annotation, *this))
            deeds << datedText(annotation.time, Zone::Utc, from) + "  " + sentence(Story::entryOf(annotation).text);
    }

    const FindingRow& cause = findings.first();
    QString when = sentence(spanText(from, to, story.range.to));
    if (to && cause.outcome() != Finding::Outcome::Resolved)
        when += " Then it was " + outcomeName(*cause.outcome()) + ", and the trouble may have gone on.";
    ImpactFacts facts{{"When", when}};
    addFacts("Missing", missing, facts);
    addFacts("Late", late, facts);
    addFacts("Not known", unseen, facts);
    if (!cause.diagnosis.losesData)
        facts.emplaceBack("Cause", sentence(cause.diagnosis.summary) + ' ' + cause.diagnosis.evidence);
    addFacts("With it", others, facts);
    addFacts("Who did what", deeds, facts);
    facts.emplaceBack(cause.ended ? "Outcome" : "Next step",
                      cause.ended ? story.endOf(cause) : cause.diagnosis.nextStep);
    return facts;
}

QList<Impact> impactsOf(const Story& story) {
    QMap<QString, QList<FindingRow>> incidents;
    for (const FindingRow& finding : story.findings)
        incidents[finding.incidentId()] << finding;
    QList<Impact> impacts;
    for (const QList<FindingRow>& findings : std::as_const(incidents))
        impacts << impactOf(findings);
    std::ranges::stable_sort(impacts, {}, [](const Impact& each) {
        return std::tuple(urgency(each.health), !losesData(each), each.delays.isEmpty(), each.from);
    });
    return impacts;
}

QString impactSummary(const QList<Impact>& impacts) {
    if (impacts.isEmpty())
        return "No finding was open in this time.";
    const auto count = [&impacts](const auto& fits) { return std::ranges::count_if(impacts, fits); };
    QStringList parts;
    if (const qsizetype losing = count(losesData); losing > 0)
        parts << grouped(losing) + " lost data";
    if (const qsizetype delaying = count([](const Impact& each) { return !each.delays.isEmpty(); }); delaying > 0)
        parts << grouped(delaying) + " held a pipeline up";
    if (const qsizetype open = count([](const Impact& each) { return !each.to; }); open > 0)
        parts << grouped(open) + " had not ended";
    QString text = counted(impacts.size(), "incident") + (parts.isEmpty() ? "." : ": " + parts.join(", ") + '.');
    if (impacts.size() > mostImpacts)
        text += QString(" The worst %1 are here, and the rest are among the findings.").arg(mostImpacts);
    return text;
}

} // namespace hw
