#include "ui/widgets/finding_banner.h"

#include "ui/widgets/parts.h"

#include <QMenu>

namespace hw::ui {

FindingBanner::FindingBanner(const ViewContext& context, const QString& copyLabel)
    : Banner(context.theme, false, 3),
      m_context(context),
      m_next(linkButton({})),
      m_links(new DeedLinks),
      m_copy(menuLink(copyLabel,
                      [this](QMenu& menu) {
                          addCopyEntries(menu, m_findings.isEmpty()
                                                   ? m_commands
                                                   : findingCommands(m_findings.value(m_current), m_commands));
                      })),
      m_others(new TextBlock(context.theme, Theme::Face::Body, true, 1)) {
    addBelow(m_others);
    addLink(m_next);
    addLink(m_links);
    addLink(m_copy);
    connect(m_next, &QPushButton::clicked, this, [this] {
        const Finding next = m_findings.value(m_current + 1, m_findings.value(0));
        choose(next.pipeline, next.rule);
    });
}

void FindingBanner::choose(const QString& pipeline, const QString& rule) {
    m_chosen = {pipeline, rule};
    showFindings(m_findings);
}

void FindingBanner::showPipeline(const PipelineRow& row, const QString& noun, const QList<Command>& commands) {
    // A pipeline that is gone has no details left to make a command from.
    m_commands = row.summary->state == "gone" ? QList<Command>() : commands;
    showFindings(m_context.board.openFindings(row.source, row.summary->id));
    if (m_findings.isEmpty()) {
        const QString state =
            row.summary->state == "unknown" ? "cannot tell" : inWords(row.summary->stateName()).toLower();
        say(row.summary->health, QString("%1 %2: %3").arg(noun, row.summary->name, state),
            sentence(row.summary->note.isEmpty() ? row.summary->evidence : row.summary->note),
            row.summary->health == Health::Ok ? QString() : row.summary->nextStep);
        m_links->showDeeds(deedsFor(m_context, row.source, row.summary->id, window()));
    }
    setBlindSpots(row.summary->blindSpots);
}

void FindingBanner::showFindings(const QList<FindingRow>& findings) {
    m_findings = causesFirst(findings);
    m_next->setVisible(findings.size() > 1);
    m_copy->setVisible(!findings.isEmpty() || !m_commands.isEmpty());
    if (findings.isEmpty())
        m_others->setText({});
    else
        showCurrent();
}

void FindingBanner::showCurrent() {
    const auto chosen = std::ranges::find_if(
        m_findings, [this](const Finding& each) { return std::pair(each.pipeline, each.rule) == m_chosen; });
    m_current = chosen == m_findings.end() ? 0 : chosen - m_findings.begin();
    const FindingRow finding = m_findings.value(m_current);
    m_next->setText(QString("Finding %1 of %2  ›").arg(m_current + 1).arg(m_findings.size()));
    say(finding.diagnosis.severity, finding.diagnosis.summary,
        (attendanceOf(m_context, finding) << finding.evidence()).join(' '), finding.nextStep());
    m_links->showDeeds(deedsFor(m_context, finding, window()));

    constexpr qsizetype mostNamed = 6;
    QStringList others;
    for (const FindingRow& other : m_findings.mid(0, mostNamed)) {
        if (other.key() != finding.key())
            others << sentence(other.diagnosis.summary);
    }
    m_others->setText(others.isEmpty() ? QString() : "Also: " + others.join(' '));
}

} // namespace hw::ui
