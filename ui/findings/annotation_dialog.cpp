#include "ui/findings/annotation_dialog.h"

#include "ui/widgets/segments.h"

#include <QComboBox>
#include <QLineEdit>

namespace hw::ui {
namespace {

using Said = Annotation::Type;

QString verbFor(Said type) {
    switch (type) {
    case Said::Note: return "Add note";
    case Said::Silence: return "Silence";
    case Said::Dismissal: return "Dismiss";
    case Said::Acknowledgement: break;
    }
    return "Acknowledge";
}

} // namespace

QString AnnotationDialog::explanationFor(const ViewContext& context, Said type, const Finding& finding) {
    const QString summary = sentence(finding.diagnosis.summary);
    switch (type) {
    case Said::Note: return "It is marked on the timeline and on every chart, and goes into reports.";
    case Said::Silence:
        return summary + " While silenced, findings stay on screen but send no new alerts. " +
               reachOfSilence(context);
    case Said::Dismissal:
        return summary + " Dismissing repairs nothing. It ends the finding, and records that you accepted it.";
    case Said::Acknowledgement: break;
    }
    return summary + " It stays open, and shows that someone has it in hand.";
}

AnnotationDialog::AnnotationDialog(const ViewContext& context, Said type, const Finding& finding, QWidget* parent)
    : SigningDialog(context, verbFor(type), explanationFor(context, type, finding), verbFor(type), parent),
      m_type(type),
      m_finding(finding),
      m_incident(context.board.incidentOf({finding}).findings()),
      m_text(addLine(type == Said::Note ? "Note" : "Comment", {},
                     type == Said::Note ? "What was done or seen" : "Optional")) {
    if (type == Said::Note) {
        m_time = addLine(
            "At", context.board.showsPast() ? typedTime(context.board.time(), context.time.zone()) : QString(),
            "Now, or a time such as 14:05");
    } else if (type == Said::Silence) {
        QStringList scopes{finding.pipeline.isEmpty() ? "This source" : "This pipeline",
                           "The rule " + finding.rule};
        if (m_incident.size() > 1)
            scopes << "All " + counted(m_incident.size(), "finding") + " of the incident";
        m_scope = new Segments({}, scopes);
        // Silencing one consequence must not silence the rest unasked.
        const bool isCause = m_incident.first().key() == finding.key();
        m_scope->choose(m_incident.size() > 1 && isCause ? WholeIncident : OnePipeline);
        m_length = new QComboBox;
        m_length->setEditable(true);
        m_length->addItems({"30m", "1h", "4h", "12h", "1d", "7d"});
        m_length->setCurrentText("1h");
        addRow("What", {m_scope, nullptr});
        addRow("For", {m_length, nullptr});
    }
}

Result<QList<Annotation>> AnnotationDialog::annotations(Instant now) const {
    Annotation annotation{.type = m_type, .time = now, .text = m_text->text()};
    if (m_type == Said::Silence) {
        const auto length = parseDuration(m_length->currentText());
        if (!length || length <= 0ms)
            return invalid("give a length with its unit, such as 45m or 2h, of up to 90d");
        annotation.until = now + *length;
        return silences(annotation);
    }
    if (m_type == Said::Note) {
        const auto time =
            m_time->text().trimmed().isEmpty() ? now : parseTypedTime(m_time->text(), context().time.zone(), now);
        annotation.time = time.value_or(endOfTime);
        return QList{annotation};
    }
    annotation.finding = m_finding.key();
    for (const Finding& each : m_incident)
        annotation.severity = worst(annotation.severity, each.diagnosis.severity);
    return QList{annotation};
}

QList<Annotation> AnnotationDialog::silences(Annotation silence) const {
    if (m_scope->current() == WholeRule) {
        silence.rule = m_finding.rule;
        return {silence};
    }
    QList<Annotation> each;
    for (const Finding& finding : m_scope->current() == WholeIncident ? m_incident : QList{FindingRow{m_finding}}) {
        silence.source = finding.source;
        silence.pipeline = finding.pipeline;
        // Other trouble on the incident's pipelines is still news.
        silence.broad = m_scope->current() == WholeIncident;
        silence.rule = silence.broad ? finding.rule : QString();
        each << silence;
    }
    return each;
}

} // namespace hw::ui
