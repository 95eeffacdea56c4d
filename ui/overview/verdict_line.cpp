#include "ui/overview/verdict_line.h"

#include "models/report/story.h"
#include "ui/widgets/tally_painter.h"

#include <QPainter>

namespace hw::ui {

VerdictLine::VerdictLine(const ViewContext& context) : m_context(context) {
    setObjectName("verdict");
    setFixedHeight(38);
}

void VerdictLine::showFindings(const QList<FindingRow>& open) {
    const Board& board = m_context.board;
    const FindingRow* first = nullptr;
    const AnyPipelineRow* soonest = nullptr;
    for (const FindingRow& finding : open) {
        if (finding.health() == open.first().health() && (!first || finding.since < first->since))
            first = &finding;
        const AnyPipelineRow* pipeline = board.pipelines().find(finding.source, finding.pipeline);
        if (pipeline && pipeline->summary->glance.deadline &&
            (!soonest || pipeline->summary->glance.deadline < soonest->summary->glance.deadline))
            soonest = pipeline;
    }
    m_tally = board.tally();
    m_lines.clear();
    if (first)
        m_lines << QString("First %1 at %2, %3")
                       .arg(first->health() == Health::Unknown ? "lost" : healthName(first->health()),
                            datedText(first->since, m_context.time.zone(), board.time()),
                            plainLine(first->label()));
    if (soonest)
        m_lines << "Least time left, " + plainLine(soonest->summary->name) + ": " +
                       soonest->summary->glance.outlook;
    setAccessibleName((QStringList{tallyText(m_tally)} + m_lines).join(". "));
    update();
}

void VerdictLine::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setFont(Theme::font(Theme::Face::Strong, 18));
    QRect rest = rect();
    rest.setLeft(static_cast<int>(paintTally(painter, rect().adjusted(2, 0, 0, 0), m_tally, m_context.theme)));
    painter.setFont(Theme::font(Theme::Face::Body));
    painter.setPen(m_context.theme.colours().text);
    QStringList lines;
    for (const QString& line : std::as_const(m_lines))
        lines << painter.fontMetrics().elidedText(line, Qt::ElideRight, rest.width());
    painter.drawText(rest, Qt::AlignRight | Qt::AlignVCenter, lines.join('\n'));
}

} // namespace hw::ui
