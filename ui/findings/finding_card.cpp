#include "ui/findings/finding_card.h"

#include "models/board/incident_title.h"
#include "ui/widgets/parts.h"

namespace hw::ui {

FindingCard::FindingCard(const ViewContext& context, int detailLines)
    : Banner(context.theme, false, detailLines),
      m_context(context),
      m_since(plainLabel({}, Theme::Face::Body, true)),
      m_open(linkButton("Open")),
      m_links(new DeedLinks),
      m_consequences(new ConsequenceList(context)) {
    addBelow(m_consequences);
    m_since->setContentsMargins(0, 0, Theme::gap, 0);
    m_open->setToolTip("Go to the chart that shows it");
    for (QWidget* link : std::initializer_list<QWidget*>{m_since, m_open, m_links})
        addLink(link);
    connect(m_open, &QPushButton::clicked, this, &FindingCard::reveal);
}

void FindingCard::showHeading(const Incident& incident, const QString& more) {
    const FindingRow& finding = m_finding = incident.head;
    const auto when = [this](Instant time) {
        return datedText(time, m_context.time.zone(), m_context.board.time());
    };
    QStringList parts{
        more,
        m_since->fontMetrics().elidedText(plainLine(labelPairs(finding.labels).join(", ")), Qt::ElideRight, 200),
        finding.ended ? when(finding.since) + " to " + when(*finding.ended) : "since " + when(finding.since)};
    parts.removeAll(QString());
    m_since->setText(parts.join("  ·  "));
    m_links->showDeeds(deedsFor(m_context, finding, window()));
}

void FindingCard::showIncident(const Incident& incident) {
    const FindingRow& finding = incident.head;
    showHeading(incident, {});
    m_consequences->showFindings(incident.others);
    say(incident.health(), incidentTitle(incident.findings()),
        (attendanceOf(m_context, finding) << finding.evidence()).join(' '), finding.nextStep());
}

void FindingCard::showBriefly(const Incident& incident) {
    QStringList more;
    if (!incident.others.isEmpty())
        more << "+ " + counted(incident.others.size(), "finding");
    if (incident.head.acknowledgement)
        more << "with " + plainLine(incident.head.acknowledgement->author).left(20);
    showHeading(incident, more.join("  ·  "));
    m_consequences->showFindings({});
    say(incident.health(), incidentTitle(incident.findings()));
}

void FindingCard::reveal() {
    // What has ended is shown as it last was, and the charts reach back to its start.
    const Finding finding = m_finding;
    const Instant end = finding.ended ? std::max(finding.opened, *finding.ended - 1ms) : m_context.board.time();
    if (end - finding.since > m_context.time.span() || !m_context.time.live())
        m_context.time.setSpan(std::max(m_context.time.span(), TimeView::spanCovering(end - finding.since)));
    const auto showPipeline = [this, finding] {
        emit m_context.navigator.pipelineWanted(finding.source, finding.pipeline, finding.rule);
    };
    if (finding.ended)
        whenFinished(m_context.replay.goTo(end), this, showPipeline);
    else
        showPipeline();
}

} // namespace hw::ui
