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

QString explanationFor(Said type, const Finding& finding) {
    const QString summary = sentence(finding.diagnosis.summary);
    switch (type) {
    case Said::Note: return "It is marked on the timeline and on every chart, and goes into reports.";
    case Said::Silence: return summary + " While silenced, findings stay on screen but send no new alerts.";
    case Said::Dismissal:
        return summary + " Dismissing repairs nothing. It ends the finding, and records that you accepted it.";
    case Said::Acknowledgement: break;
    }
    return summary + " It stays open, and shows that someone has it in hand.";
}

QString userName() {
    return qEnvironmentVariable("USER",
                                qEnvironmentVariable("USERNAME", qEnvironmentVariable("LOGNAME", "the operator")));
}

} // namespace

AnnotationDialog::AnnotationDialog(const ViewContext& context, Said type, const Finding& finding, QWidget* parent)
    : FormDialog(context, verbFor(type), explanationFor(type, finding), verbFor(type), parent),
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
            scopes << "The whole incident";
        m_scope = new Segments({}, scopes);
        m_scope->choose(m_incident.size() > 1 ? WholeIncident : OnePipeline);
        m_length = new QComboBox;
        m_length->setEditable(true);
        m_length->addItems({"1h", "30m", "4h", "12h", "1d", "7d"});
        addRow("What", {m_scope, nullptr});
        addRow("For", {m_length, nullptr});
    }
}

Result<void> AnnotationDialog::submit() {
    if (context().replay.confined())
        return invalid("an incident file is opened read-only");
    const Instant now = context().feed.now();
    Annotation annotation{.type = m_type, .time = now, .author = userName(), .text = m_text->text().trimmed()};
    if (m_type == Said::Note) {
        const auto time =
            m_time->text().trimmed().isEmpty() ? now : parseTypedTime(m_time->text(), context().time.zone(), now);
        if (!time || time > now)
            return invalid("give a time that has passed, such as 14:05, 2026-12-25 14:05 or 20m ago");
        if (annotation.text.isEmpty())
            return invalid("the note is empty");
        annotation.time = *time;
    } else if (m_type == Said::Acknowledgement || m_type == Said::Dismissal) {
        annotation.finding = m_finding.key();
        annotation.subject = m_finding.label();
        if (m_type == Said::Acknowledgement) {
            annotation.incident = m_finding.incident;
            for (const Finding& each : std::as_const(m_incident))
                annotation.severity = worst(annotation.severity, each.diagnosis.severity);
        }
    } else {
        const auto length = parseDuration(m_length->currentText());
        if (!length || length <= 0ms || length > Annotation::longestSilence)
            return invalid("give a length with its unit, such as 45m or 2h, of up to 90d");
        annotation.until = now + *length;
        if (m_scope->current() != WholeRule) {
            silencePipelines(annotation,
                             m_scope->current() == WholeIncident ? m_incident : QList{FindingRow{m_finding}});
            return {};
        }
        annotation.rule = annotation.subject = m_finding.rule;
    }
    context().feed.annotate(annotation);
    return {};
}

void AnnotationDialog::silencePipelines(Annotation silence, const QList<FindingRow>& findings) const {
    QSet<std::pair<QString, QString>> silenced;
    for (const Finding& finding : findings) {
        if (silenced.contains({finding.source, finding.pipeline}))
            continue;
        silenced.insert({finding.source, finding.pipeline});
        silence.source = finding.source;
        silence.pipeline = finding.pipeline;
        silence.subject =
            finding.pipeline.isEmpty() ? finding.subject : finding.subject + " on " + finding.sourceName;
        context().feed.annotate(silence);
    }
}

void liftSilence(const ViewContext& context, Annotation silence) {
    silence.time = silence.until = std::max(context.feed.now(), silence.time);
    silence.author = userName();
    silence.text.clear();
    context.feed.annotate(silence);
}

} // namespace hw::ui
