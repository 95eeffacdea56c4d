#include "ui/shell/large_chart.h"

#include "ui/widgets/parts.h"

namespace hw::ui {

LargeChart::LargeChart(const ViewContext& context)
    : m_context(context), m_chart(new TimeChart(context)), m_subject(plainLabel({}, Theme::Face::Heading)) {
    QPushButton* back = linkButton("‹ Back to the page (Esc)");
    m_subject->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    QHBoxLayout* top = rowOf({m_subject, back});
    top->setStretch(0, 1);
    QVBoxLayout* column = columnOf({m_chart});
    column->insertLayout(0, top);
    setLayout(column);
    connect(back, &QPushButton::clicked, this, &LargeChart::backWanted);
}

void LargeChart::enlarge(const TimeChart& chart) {
    ChartSpec spec = chart.spec();
    spec.labelsEvents = true;
    m_chart->setSpec(spec);
    m_chart->setFocus();
    const AnyPipelineRow* row = m_context.board.pipelines().find(spec.source, spec.pipeline);
    m_subject->setText(row ? plainLine(row->title() + ", on " + row->sourceName) : QString());
}

} // namespace hw::ui
