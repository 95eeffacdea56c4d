#pragma once

#include "ui/frame/view_context.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/deed_links.h"

namespace hw::ui {

/// Open findings, one at a time and the cause first, with what can be done about them.
class FindingBanner : public Banner {
    Q_OBJECT

public:
    FindingBanner(const ViewContext& context, const QString& copyLabel);

    /// The pipeline's findings, or with none its state, and its blind spots. `commands` are offered besides a
    /// finding's own.
    void showPipeline(const PipelineRow& row, const QString& noun, const QList<Command>& commands = {});
    void showFindings(const QList<FindingRow>& findings);
    /// Shows this finding in place of the worst, whenever it is among them.
    void choose(const QString& pipeline, const QString& rule);

private:
    void showCurrent();

    const ViewContext& m_context;
    QList<FindingRow> m_findings;
    QList<Command> m_commands;
    std::pair<QString, QString> m_chosen;
    qsizetype m_current = 0;
    QPushButton* m_next;
    DeedLinks* m_links;
    QPushButton* m_copy;
    /// Names the findings that are not the one shown.
    TextBlock* m_others;
};

} // namespace hw::ui
