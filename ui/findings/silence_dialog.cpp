#include "ui/findings/silence_dialog.h"

#include <QComboBox>
#include <QLineEdit>

namespace hw::ui {

SilenceDialog::SilenceDialog(const ViewContext& context, QWidget* parent)
    : SigningDialog(
          context, "Plan a silence",
          "Findings stay on screen but send no new alerts. One that is still open afterwards is announced then. " +
              reachOfSilence(context) + " Times are in " + zoneName(context.time.zone(), context.feed.now()) + '.',
          "Silence", parent),
      m_source(new QComboBox),
      m_pipeline(new QComboBox),
      m_rule(new QComboBox) {
    for (const Verdict& source : context.board.situation().verdicts())
        m_source->addItem(plainLine(source.status.name()), source.source);
    m_source->addItem("All sources", QString());
    m_rule->addItem("All", QString());
    for (const QString& rule : ruleIdsOf(context.board.systems()))
        m_rule->addItem(rule, rule);
    m_pipeline->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    addRow("Source", {m_source});
    addRow("Pipeline", {m_pipeline});
    addRow("Rule", {m_rule});
    m_from = addLine("From", {}, "Now, or a time such as 22:00 or 2026-12-25 22:00");
    m_length = addLine("For", "1h", "45m, 2h or 7d");
    m_text = addLine("Comment", {}, "Optional");
    connect(m_source, &QComboBox::currentIndexChanged, this, &SilenceDialog::listPipelines);
    listPipelines();
}

void SilenceDialog::choose(const QString& source, const QString& pipeline) {
    m_source->setCurrentIndex(m_source->findData(source));
    m_pipeline->setCurrentIndex(m_pipeline->findData(pipeline));
}

void SilenceDialog::listPipelines() {
    const QString source = m_source->currentData().toString();
    m_pipeline->clear();
    m_pipeline->addItem("All", QString());
    for (const PipelineSummary& pipeline : context().board.situation().sources().value(source).pipelines)
        m_pipeline->addItem(plainLine(pipeline.name), pipeline.id);
    m_pipeline->setEnabled(!source.isEmpty());
}

Result<QList<Annotation>> SilenceDialog::annotations(Instant now) const {
    Annotation silence{.type = Annotation::Type::Silence,
                       .time = now,
                       .text = m_text->text(),
                       .source = m_source->currentData().toString(),
                       .pipeline = m_pipeline->currentData().toString(),
                       .rule = m_rule->currentData().toString(),
                       .broad = true};
    if (const QString typed = m_from->text().trimmed(); !typed.isEmpty() && typed.toLower() != "now") {
        // A time of day is the next one, unless it has only just passed.
        constexpr Duration justPassed = 10min;
        silence.from = typed.contains("ago") ? std::nullopt
                                             : parseTypedTime(typed, context().time.zone(), now + 24h - justPassed);
        if (!silence.from)
            return invalid("give a time such as 22:00 or 2026-12-25 22:00 under From");
    }
    const auto length = parseDuration(m_length->text());
    if (!length || length <= 0ms)
        return invalid("give a length with its unit, such as 45m or 2h, of up to 90d");
    silence.until = silence.begins() + *length;
    return QList{silence};
}

} // namespace hw::ui
