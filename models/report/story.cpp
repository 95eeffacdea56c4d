#include "models/report/story.h"

#include "models/core/shared_catalogue.h"
#include "models/flows/flow_words.h"
#include "models/report/board_report.h"
#include "models/text/wording.h"

namespace hw {

Story::Entry Story::entryOf(const Annotation& annotation) {
    const QString said = signedText(annotation);
    const auto entry = [&](const char* kind, const QString& text) {
        return Story::Entry{.time = annotation.time, .kind = kind, .text = text};
    };
    switch (annotation.type) {
    case Annotation::Type::Acknowledgement:
        return entry("acknowledgement", QString("“%1” acknowledged by %2").arg(annotation.subject, said));
    case Annotation::Type::Dismissal:
        return entry("dismissal", QString("“%1” dismissed by %2").arg(annotation.subject, said));
    case Annotation::Type::Silence:
        if (annotation.isLifting())
            return entry("silence", QString("Silence on %1 lifted by %2").arg(annotation.subject, said));
        return entry("silence",
                     QString("%1 silenced for %2%3 by %4")
                         .arg(annotation.subject, roughly(annotation.until - annotation.begins()),
                              annotation.from ? " from " + reportTime(*annotation.from) + " UTC" : QString(),
                              said));
    case Annotation::Type::Note: break;
    }
    return entry("note", "Note by " + said);
}

QString tallyText(const Tally& tally) {
    QStringList parts;
    for (const Health health : {Health::Critical, Health::Warning, Health::Unknown, Health::Ok}) {
        if (tally[health] > 0)
            parts << grouped(tally[health]) + ' ' + (health == Health::Ok ? "healthy" : healthName(health));
    }
    return parts.isEmpty() ? "no pipelines" : parts.join(", ");
}

QString reportTime(Instant time) {
    return typedTime(time, Zone::Utc);
}

QString signedText(const Annotation& annotation) {
    return annotation.text.isEmpty() ? annotation.author : annotation.author + ": " + annotation.text;
}

Story Story::of(const Board& board, Instant from, const QString& name, bool simulated) {
    constexpr qsizetype longestTitle = 200;
    const Happenings& happenings = board.happenings();
    Story story;
    story.name = name;
    story.simulated = simulated;
    story.range = {std::min(from, board.time()), board.time()};
    story.standing = tallyText(board.tally());
    story.health = board.health();
    story.state = reportAsJson(board, simulated);
    constexpr qsizetype mostFlows = 100;
    for (const Flow& flow : notableFlows(board).mid(0, mostFlows))
        story.flows.emplaceBack(flow.health, flowHeadline(flow, Zone::Utc, board.time()) + ". " +
                                                 flowOutlook(flow, board.time()));
    story.wantsOlder = happenings.partial();
    // At the end of the history all that it has is in the past, even what a wrong clock dated later.
    story.m_learnedUpTo = board.time() >= board.present() ? endOfTime : board.time();
    story.m_annotations = happenings.annotations();
    for (const SourceRow& source : board.sources().rows()) {
        story.m_names.insert({source.source, {}}, source.name());
        story.longestPause = std::max(story.longestPause, source.listing.freshFor);
    }
    for (const AnyPipelineRow& row : board.pipelines().rows()) {
        story.m_names.insert({row.source, row.summary->id}, row.title().left(longestTitle));
        story.m_units.insert(row.series(), row.summary->glance.unit);
    }

    for (const Annotation& annotation : happenings.annotations().all()) {
        if (annotation.type == Annotation::Type::Dismissal)
            story.m_dismissals.insert(annotation.finding, annotation);
        if (annotation.time < story.range.from || annotation.time > story.m_learnedUpTo)
            continue;
        story.entries << entryOf(annotation);
        story.annotations << annotation;
        if (annotation.type == Annotation::Type::Note)
            story.notes << annotation;
    }
    for (const FindingRow& finding : board.openFindings())
        story.add(finding);
    story.add(happenings.findings().values(), happenings.events());
    return story;
}

void Story::add(const FindingRow& finding) {
    m_keys << finding.key();
    findings << finding;
    if (finding.rule == shared_rules::notStored.id && finding.ended)
        omissions << QString("History was not being saved from %1 to %2, so states and charts of that time may be "
                             "missing.")
                         .arg(reportTime(finding.since), reportTime(*finding.ended));
    const QString severity = inWords(healthName(finding.diagnosis.severity));
    entries << Entry{finding.since, "began", finding.sourceName, severity + ": " + finding.diagnosis.summary};
    if (const auto outcome = finding.outcome())
        entries << Entry{*finding.ended, "ended", finding.sourceName,
                         inWords(outcomeName(*outcome)) + ": " + finding.label()};
}

void Story::add(const QList<Finding>& past, const QList<Event>& events) {
    for (const Finding& finding : past) {
        // An excerpt has a finding as it last was, which may be after the excerpt's end. It is then open here.
        const bool belongs = finding.ended && finding.ended >= range.from && finding.closed <= m_learnedUpTo;
        if (belongs && !m_keys.contains(finding.key()))
            add(FindingRow{finding, m_annotations.acknowledgementOf(finding, m_learnedUpTo)});
    }
    for (const Event& event : events) {
        const bool belongs = event.time >= range.from && std::max(event.time, event.learned) <= m_learnedUpTo;
        if (!belongs || m_keys.contains(event.key()))
            continue;
        m_keys << event.key();
        QString text = event.label;
        if (!event.pipeline.isEmpty())
            text.prepend(m_names.value({event.source, event.pipeline}, event.pipeline) + ": ");
        entries << Entry{event.time, "event", m_names.value({event.source, {}}, event.source), text, event.detail};
    }
    std::ranges::sort(findings, {}, [](const Finding& each) {
        return std::tie(each.since, each.source, each.pipeline, each.rule);
    });
    std::ranges::sort(entries, {},
                      [](const Entry& each) { return std::tie(each.time, each.source, each.text, each.detail); });
}

QString Story::nameOf(const QString& source, const QString& pipeline) const {
    if (const auto known = m_names.constFind({source, pipeline}); known != m_names.cend())
        return *known;
    const auto finding = std::ranges::find_if(
        findings, [&](const Finding& each) { return each.source == source && each.pipeline == pipeline; });
    return finding == findings.end() ? pipeline : finding->subject;
}

QString Story::endOf(const Finding& finding) const {
    if (!finding.outcome())
        return {};
    if (finding.outcome() == Finding::Outcome::Resolved)
        return "Resolved: it was seen to clear.";
    if (finding.outcome() == Finding::Outcome::Withdrawn)
        return "Withdrawn: it was not seen to clear. It was no longer watched, or another finding took its place.";
    const auto dismissal = m_dismissals.constFind(finding.key());
    return dismissal == m_dismissals.cend() ? "Dismissed." : "Dismissed by " + signedText(*dismissal);
}

QString Story::title() const {
    return "Incident report: " + name + (simulated ? " (simulated data)" : "");
}

QString Story::introduction() const {
    return QString("From %1 to %2, with all times in UTC. At the end the overall health was %3: %4.")
        .arg(reportTime(range.from), reportTime(range.to), healthName(health), standing);
}

QList<std::pair<QString, QString>> Story::factsOf(const FindingRow& finding) const {
    const QString lasted = roughly(finding.ended.value_or(range.to) - finding.since);
    QList<std::pair<QString, QString>> facts{
        {"Where", finding.sourceName + (finding.pipeline.isEmpty() ? "" : ", " + finding.subject) + " (" +
                      finding.rule + ')'},
        {"When", reportTime(finding.since) + (finding.ended ? " to " + reportTime(*finding.ended) + ", " + lasted
                                                            : ", still open after " + lasted)},
        {"Outcome", endOf(finding)},
        {"Evidence", finding.evidence()},
        {"Next step", finding.diagnosis.nextStep}};
    if (finding.acknowledgement)
        facts.emplaceBack("Acknowledged", reportTime(finding.acknowledgement->time) + " by " +
                                              signedText(*finding.acknowledgement));
    facts.removeIf([](const auto& fact) { return fact.second.isEmpty(); });
    return facts;
}

} // namespace hw
