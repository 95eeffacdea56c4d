#include "ui/snapshots/snapshots_page.h"

#include "models/board/labelled.h"
#include "models/systems/debezium/rule_catalogue.h"
#include "ui/snapshots/file_window.h"
#include "ui/widgets/parts.h"

namespace hw::ui {

SnapshotsPage::SnapshotsPage(const ViewContext& context)
    : Page(context, {"snapshots", "Snapshots", "debezium", "Debezium",
                     "Add a deployment to follow each snapshot from its signal to its result. A saved log or list "
                     "of notifications can be dropped here.",
                     "The source answers, but no connector has reported anything yet."}),
      m_models(context.board.models<debezium::SnapshotModels>("debezium")) {}

QWidget* SnapshotsPage::makeContent() {
    m_findings = new FindingBanner(context(), "Copy command");
    m_timeline = new TimelineView(context(), m_models, true);
    auto* updates = new Segments("Live updates", {"Live", "Hold"});
    updates->setToolTip("Hold keeps the timeline still while you read it. Reading goes on meanwhile.");
    m_timeline->addTool(updates);
    m_timeline->addBanner(m_findings);

    // A held timeline would go on showing one time under the name of another.
    connect(&context().board, &Board::allChanged, this, [updates] { updates->choose(0); });
    connect(m_timeline, &TimelineView::tabChanged, this, &SnapshotsPage::refresh);
    connect(m_timeline, &TimelineView::selectedConnectorChanged, this, &SnapshotsPage::refresh,
            Qt::QueuedConnection);
    connect(updates, &Segments::chosen, this, [this](int index) {
        m_models.hold(index == 1);
        refresh();
    });
    return m_timeline;
}

void SnapshotsPage::revealInContent(const QString& source, const QString& pipeline, const QString& rule) {
    m_findings->choose(pipeline, rule);
    using debezium::TroubleView;
    if (chartFor(debezium::rule::catalogue, rule, TroubleView::Timeline) == TroubleView::Signals)
        m_timeline->setTab(TimelineView::Signals);
    else
        m_timeline->revealTrouble(source, pipeline);
}

bool SnapshotsPage::shows(const QString& rule) const {
    using debezium::TroubleView;
    return chartFor(debezium::rule::catalogue, rule, TroubleView::Connectors) != TroubleView::Connectors;
}

std::pair<Health, int> SnapshotsPage::badge() const {
    Tally tally;
    for (const FindingRow& finding : context().board.findings().rows()) {
        if (!finding.ended && finding.system == identity().sourceType && shows(finding.rule))
            ++tally[finding.health()];
    }
    return badgeFor(tally);
}

void SnapshotsPage::refresh() {
    QList<FindingRow> findings = context().board.openFindings();
    findings.removeIf([this](const Finding& finding) {
        return !shows(finding.rule) || !hasLabel(context().board, finding, context().choices.label());
    });
    // Those of the selected connector, if it has any.
    const auto isSelected = [this](const Finding& finding) {
        return std::pair(finding.source, finding.pipeline) == m_timeline->selectedConnector();
    };
    if (std::ranges::any_of(findings, isSelected))
        findings.removeIf(std::not_fn(isSelected));
    m_findings->showFindings(findings);
    m_findings->setVisible(!findings.isEmpty());
    m_timeline->setRemark(remarks());
    m_timeline->refresh();
}

bool SnapshotsPage::openFiles(const QStringList& paths) {
    for (const QString& path : paths)
        (new FileWindow(context(), path, window()))->show();
    return true;
}

} // namespace hw::ui
