#include "models/alerts/payloads.h"

#include "models/text/json.h"
#include "models/text/wording.h"

#include <QHash>

namespace hw {
namespace {

constexpr qsizetype longestField = 2'000;

/// Slack takes <…> for a link or a mention, whatever else it is told.
QString slackEscaped(QString text) {
    return text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
}

/// Takes out the middle, since a chain of errors names its cause at the end.
QString shortened(const QString& text, qsizetype longest) {
    if (text.size() <= longest)
        return text;
    QString head = text.left(longest / 2);
    QString tail = text.right(longest / 2 - 3);
    if (head.back().isHighSurrogate())
        head.chop(1);
    if (tail.front().isLowSurrogate())
        tail.remove(0, 1);
    return head + " … " + tail;
}

QJsonValue stringOrNull(const QString& text) {
    return text.isEmpty() ? QJsonValue() : QJsonValue(text);
}

/// The alert's lines in a message. Evidence and a next step that the alert before it had are not repeated.
QStringList linesFor(const Alert& alert, const Alert* previous, qsizetype longestEvidence) {
    constexpr qsizetype longestHeadline = 300;
    constexpr qsizetype longestNextStep = 700;
    const Finding& finding = alert.finding;
    QStringList lines{shortened(alertHeadline(alert), longestHeadline) + " (" +
                      shortened(plainLine(finding.sourceName), longestHeadline) + ')'};
    if (alert.change == Alert::Change::Ended)
        return lines;
    // An incident has one explanation and one next step, which are its first finding's.
    if (previous && previous->change != Alert::Change::Ended && finding.follows &&
        previous->finding.incident == finding.incident && !finding.diagnosis.losesData)
        return {(finding.follows->isCause ? "    Because of this: " : "    With the same cause: ") + lines.first()};
    if (previous && previous->change != Alert::Change::Ended &&
        previous->finding.evidenceAndDetails() == finding.evidenceAndDetails() &&
        previous->finding.diagnosis.nextStep == finding.diagnosis.nextStep)
        return lines << "    The cause and the next step are as above.";
    if (!finding.evidence().isEmpty())
        lines << "    " + shortened(plainLine(finding.evidence()), longestEvidence);
    lines << "    Next: " + shortened(plainLine(finding.diagnosis.nextStep), longestNextStep);
    if (!finding.runbook.isEmpty() && finding.runbook.size() <= longestNextStep)
        lines << "    Runbook: " + plainLine(finding.runbook);
    if (!finding.diagnosis.details.isEmpty())
        lines << "    Details: " + shortened(plainLine(finding.diagnosis.details), longestEvidence);
    return lines;
}

/// A message's lines: the workspace, then as many alerts as fit, then how many more there are.
QStringList messageLines(const QList<Alert>& alerts, const QString& workspace) {
    // Slack splits a message that is longer than 4,000 characters. That is also well within the 28 kB of Teams.
    constexpr qsizetype longestText = 3'900;
    constexpr qsizetype mostNamed = 20;
    const qsizetype firing =
        std::ranges::count_if(alerts, [](const Alert& alert) { return alert.change != Alert::Change::Ended; });
    const qsizetype longestEvidence = firing <= 3 ? 700 : 300;

    QStringList lines{"Highwater, " + shortened(plainLine(workspace), 200)};
    qsizetype named = 0;
    for (; named < std::min(alerts.size(), mostNamed); ++named) {
        const Alert* previous = named > 0 ? &alerts[named - 1] : nullptr;
        const QStringList longer = lines + linesFor(alerts[named], previous, longestEvidence);
        if (named > 0 && slackEscaped(longer.join('\n')).size() > longestText)
            break;
        lines = longer;
    }
    if (named < alerts.size())
        lines << "and " + grouped(alerts.size() - named) + " more";
    return lines;
}

/// An Adaptive Card, as a workflow that begins with a webhook request takes it. A TextBlock would read a server's
/// words as Markdown, which a TextRun does not.
QJsonObject teamsPayload(const QList<Alert>& alerts, const QString& workspace) {
    constexpr qsizetype mostRunbooks = 3;
    QJsonArray body;
    for (const QString& line : messageLines(alerts, workspace)) {
        const bool isDetail = line.startsWith(' ');
        const QJsonObject run{
            {"type", "TextRun"}, {"text", line.trimmed()}, {"weight", isDetail ? "default" : "bolder"}};
        body << QJsonObject{
            {"type", "RichTextBlock"}, {"inlines", QJsonArray{run}}, {"spacing", isDetail ? "small" : "medium"}};
    }
    QJsonArray actions;
    QStringList linked;
    for (const Alert& alert : alerts) {
        const Finding& finding = alert.finding;
        if (finding.runbook.isEmpty() || finding.ended || linked.contains(finding.runbook) ||
            linked.size() == mostRunbooks)
            continue;
        linked << finding.runbook;
        actions << QJsonObject{{"type", "Action.OpenUrl"},
                               {"title", "Runbook for " + shortened(plainLine(finding.subject), 60)},
                               {"url", finding.runbook}};
    }
    const QJsonObject card{{"$schema", "http://adaptivecards.io/schemas/adaptive-card.json"},
                           {"type", "AdaptiveCard"},
                           {"version", "1.2"},
                           {"body", body},
                           {"actions", actions}};
    const QJsonObject attachment{{"contentType", "application/vnd.microsoft.card.adaptive"},
                                 {"contentUrl", QJsonValue()},
                                 {"content", card}};
    return {{"type", "message"}, {"attachments", QJsonArray{attachment}}};
}

QString pagerDutySeverity(Health severity) {
    return severity == Health::Unknown ? "error" : healthName(severity);
}

/// An event of the Events API v2, without its routing key.
QJsonObject pagerDutyEvent(const Alert& alert, const QString& workspace) {
    constexpr qsizetype longestSummary = 1000;
    const Finding& finding = alert.finding;
    const QString severity = pagerDutySeverity(finding.diagnosis.severity);
    // The key leaves out when the finding began, on which two hubs would not agree.
    const QString key = "highwater-" + Finding::idForKey(workspace + '\n' + topicOf(finding)) + '-' + severity;
    if (alert.change == Alert::Change::Ended)
        return {{"event_action", "resolve"}, {"dedup_key", key}};

    const QString source = finding.sourceName.isEmpty() ? QString("Highwater") : plainLine(finding.sourceName);
    QJsonObject payload{{"summary", shortened(alertHeadline(alert) + " (" + source + ')', longestSummary)},
                        {"source", source},
                        {"severity", severity},
                        {"timestamp", rfc3339(finding.since)},
                        {"group", workspace},
                        {"class", finding.rule},
                        {"custom_details", webhookEntry(alert)}};
    if (!finding.subject.isEmpty())
        payload["component"] = shortened(plainLine(finding.subject), 200);
    QJsonObject event{
        {"event_action", "trigger"}, {"dedup_key", key}, {"client", "Highwater"}, {"payload", payload}};
    if (!finding.runbook.isEmpty())
        event["links"] = QJsonArray{QJsonObject{{"href", finding.runbook}, {"text", "Runbook"}}};
    return event;
}

} // namespace

QString alertHeadline(const Alert& alert) {
    const Finding& finding = alert.finding;
    const QString severity = inWords(healthName(finding.diagnosis.severity));
    const QString summary = plainLine(finding.diagnosis.summary);
    switch (alert.change) {
    case Alert::Change::Worsened: return "Now critical: " + summary;
    case Alert::Change::NewCause: return severity + ", with a new cause: " + summary;
    case Alert::Change::Flapping: return severity + ", flapping (it keeps clearing and coming back): " + summary;
    case Alert::Change::Ended: break;
    case Alert::Change::Opened: return severity + ": " + summary;
    }
    if (finding.outcome() == Finding::Outcome::Withdrawn)
        return "Withdrawn, not seen to clear: " + summary;
    return (finding.dismissed ? "Dismissed: " : "Resolved: ") + summary;
}

QList<Alert> worstFirst(QList<Alert> alerts) {
    // What is said of one rule and pipeline stays in order, so that the last word is the true one.
    QHash<QString, std::pair<bool, int>> ranks;
    for (const Alert& alert : std::as_const(alerts))
        ranks[topicOf(alert.finding)] = {alert.change == Alert::Change::Ended,
                                         urgency(alert.finding.diagnosis.severity)};
    // An incident's alerts stay together, at the rank of its worst and with its cause first.
    QHash<QString, std::tuple<std::pair<bool, int>, qsizetype>> incidentRanks;
    QHash<QString, const Finding*> latest;
    const QList<Alert> unsorted = alerts;
    for (const Alert& alert : unsorted)
        latest[topicOf(alert.finding)] = &alert.finding;
    for (const Alert& alert : unsorted) {
        const QString topic = topicOf(alert.finding);
        const QString incident = latest.value(topic)->incidentId();
        const std::tuple rank{ranks.value(topic), incidentRanks.size()};
        incidentRanks[incident] = std::min(rank, incidentRanks.value(incident, rank));
    }
    std::ranges::stable_sort(alerts, {}, [&](const Alert& alert) {
        const QString topic = topicOf(alert.finding);
        const Finding& last = *latest.value(topic);
        return std::tuple(incidentRanks.value(last.incidentId()), last.follows.has_value(), ranks.value(topic));
    });
    return alerts;
}

QJsonObject webhookEntry(const Alert& alert) {
    const Finding& finding = alert.finding;
    const auto outcome = finding.outcome();
    return {{"id", alert.id()},
            {"finding_id", finding.id()},
            {"incident", finding.incidentId()},
            {"status", alert.change == Alert::Change::Ended ? "resolved" : "firing"},
            {"outcome", stringOrNull(outcome ? outcomeName(*outcome) : QString())},
            {"flapping", alert.change == Alert::Change::Flapping},
            {"rule", finding.rule},
            {"severity", healthName(finding.diagnosis.severity)},
            {"source", finding.sourceName},
            {"pipeline", stringOrNull(finding.pipeline)},
            {"since", rfc3339(finding.since)},
            {"ended", stringOrNull(finding.ended ? rfc3339(*finding.ended) : QString())},
            {"summary", shortened(finding.diagnosis.summary, longestField)},
            {"cause", stringOrNull(shortened(finding.settledCause, longestField))},
            {"evidence", shortened(finding.evidenceAndDetails(), longestField)},
            {"next_step", shortened(finding.diagnosis.nextStep, longestField)},
            {"labels", objectOf(finding.labels)},
            {"runbook", stringOrNull(finding.runbook)}};
}

QJsonObject webhookPayload(const QList<Alert>& alerts, const QString& workspace) {
    const QList<Alert> ranked = worstFirst(alerts);
    QJsonArray entries;
    for (const Alert& alert : ranked)
        entries << webhookEntry(alert);
    return {{"text", slackEscaped(messageLines(ranked, workspace).join('\n'))},
            {"mrkdwn", false},
            {"unfurl_links", false},
            {"findings", entries}};
}

QJsonObject messageFor(Receiver::Kind kind, const QList<Alert>& alerts, const QString& workspace) {
    if (kind == Receiver::Kind::PagerDuty)
        return pagerDutyEvent(alerts.first(), workspace);
    if (kind == Receiver::Kind::Teams)
        return teamsPayload(worstFirst(alerts), workspace);
    return webhookPayload(alerts, workspace);
}

QList<Alert> asPagerDutySteps(const QList<Alert>& alerts) {
    QList<Alert> steps;
    for (const Alert& alert : alerts) {
        steps << alert;
        if (alert.before == Health::Ok || alert.before == alert.finding.diagnosis.severity)
            continue;
        Alert& replaced = steps.emplaceBack(alert);
        replaced.change = Alert::Change::Ended;
        replaced.finding.diagnosis.severity = alert.before;
    }
    return steps;
}

QJsonObject alertmanagerPayload(const Finding& finding, Instant endsAt, const QString& workspace) {
    // Labels are an alert's identity there, so they hold the source's id, which a rename leaves alone, and the
    // cause, so that a new one is a new alert.
    QJsonObject labels{{"alertname", finding.rule},
                       {"severity", healthName(finding.diagnosis.severity)},
                       {"service", "highwater"},
                       {"workspace", workspace},
                       {"source", finding.source},
                       {"pipeline", finding.pipeline},
                       {"cause", shortened(finding.settledCause, 200)}};
    for (auto own = finding.labels.begin(); own != finding.labels.end(); ++own)
        labels.insert(own.key(), *own);
    for (const QString& name : labels.keys()) {
        if (labels[name].toString().isEmpty())
            labels.remove(name);
    }
    QJsonObject annotations{{"summary", shortened(finding.diagnosis.summary, longestField)},
                            {"description", shortened(finding.evidenceAndDetails(), longestField)},
                            {"next_step", shortened(finding.diagnosis.nextStep, longestField)},
                            {"name", shortened(finding.subject, longestField)},
                            {"finding_id", finding.id()},
                            {"incident", finding.incidentId()}};
    if (const auto outcome = finding.outcome())
        annotations["outcome"] = outcomeName(*outcome);
    if (!finding.runbook.isEmpty())
        annotations["runbook_url"] = finding.runbook;
    return {{"labels", labels},
            {"annotations", annotations},
            {"startsAt", rfc3339(std::min(finding.since, endsAt))},
            {"endsAt", rfc3339(endsAt)}};
}

} // namespace hw
