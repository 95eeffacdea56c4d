#include "ui/findings/finding_card.h"

#include "models/board/wide_silences.h"
#include "models/report/story.h"
#include "ui/findings/annotation_dialog.h"
#include "ui/widgets/parts.h"

#include <QMessageBox>

namespace hw::ui {
namespace {

void askBeforeLifting(const ViewContext& context, const Annotation& silence, QWidget* parent) {
    auto* question = new QMessageBox(QMessageBox::NoIcon, "Lift silence", {}, QMessageBox::Cancel, parent);
    question->setTextFormat(Qt::PlainText);
    question->setText(
        QString("This silence of %1's covers more than this finding: %2. Lifting it lets all their alerts out.")
            .arg(silence.author, silence.subject));
    question->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(question->addButton("Lift it for all", QMessageBox::DestructiveRole), &QPushButton::clicked,
                     question, [&context, silence] { liftSilences(context, {silence}); });
    question->open();
}

} // namespace

FindingCard::FindingCard(const ViewContext& context, int detailLines)
    : Banner(context.theme, false, detailLines),
      m_context(context),
      m_since(plainLabel({}, Theme::Face::Body, true)),
      m_open(linkButton("Open")),
      m_runbook(new RunbookLink),
      m_acknowledge(linkButton("Acknowledge")),
      m_silence(linkButton("Silence")),
      m_dismiss(linkButton("Dismiss")),
      m_consequences(new ConsequenceList(context)) {
    addBelow(m_consequences);
    m_since->setContentsMargins(0, 0, Theme::gap, 0);
    m_open->setToolTip("Go to the chart that shows it");
    for (QWidget* link :
         std::initializer_list<QWidget*>{m_since, m_open, m_runbook, m_acknowledge, m_silence, m_dismiss})
        addLink(link);
    connect(m_open, &QPushButton::clicked, this, &FindingCard::reveal);
    connect(m_acknowledge, &QPushButton::clicked, this, [this] {
        (new AnnotationDialog(m_context, Annotation::Type::Acknowledgement, m_finding, window()))->open();
    });
    connect(m_dismiss, &QPushButton::clicked, this, [this] {
        (new AnnotationDialog(m_context, Annotation::Type::Dismissal, m_finding, window()))->open();
    });
    connect(m_silence, &QPushButton::clicked, this, [this] {
        if (!m_finding.silence) {
            (new AnnotationDialog(m_context, Annotation::Type::Silence, m_finding, window()))->open();
            return;
        }
        // The silences that were set together are lifted together.
        const Instant set = m_finding.silence->time;
        QList<Annotation> silences;
        for (const FindingRow& each : m_context.board.incidentOf(m_finding).findings()) {
            if (each.silence && each.silence->time == set && !silences.contains(*each.silence))
                silences << *each.silence;
        }
        if (m_finding.silence->broad && isWide(*m_finding.silence))
            askBeforeLifting(m_context, *m_finding.silence, window());
        else
            liftSilences(m_context, silences);
    });
}

void FindingCard::showIncident(const Incident& incident) {
    const FindingRow& finding = m_finding = incident.head;
    m_consequences->showFindings(incident.others);
    const auto when = [this](Instant time) {
        return datedText(time, m_context.time.zone(), m_context.board.time());
    };
    QStringList detail;
    if (finding.acknowledgement)
        detail << sentence("Acknowledged at " + when(finding.acknowledgement->time) + " by " +
                           signedText(*finding.acknowledgement));
    if (finding.silence)
        detail << sentence("Silenced until " + when(finding.silence->until) + " by " +
                           signedText(*finding.silence));
    say(incident.health(), finding.diagnosis.summary, (detail << finding.evidence()).join(' '),
        finding.ended ? QString() : finding.diagnosis.nextStep);
    const QString span =
        finding.ended ? when(finding.since) + " to " + when(*finding.ended) : "since " + when(finding.since);
    const QString labels =
        m_since->fontMetrics().elidedText(plainLine(labelPairs(finding.labels).join(", ")), Qt::ElideRight, 200);
    m_since->setText(labels.isEmpty() ? span : labels + "  ·  " + span);

    const bool actionable = !finding.ended && !m_context.board.showsPast() && m_context.feed.about().mayAct;
    m_runbook->setRunbook(finding.runbook);
    m_acknowledge->setVisible(actionable && !std::ranges::all_of(incident.findings(), [](const FindingRow& each) {
                                  return each.acknowledgement.has_value();
                              }));
    m_silence->setVisible(actionable);
    m_dismiss->setVisible(actionable && finding.diagnosis.dismissible);
    m_silence->setText(finding.silence ? "Lift silence" : "Silence");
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
