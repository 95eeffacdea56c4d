#pragma once

#include "ui/findings/consequence_list.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/deed_links.h"

class QLabel;

namespace hw::ui {

/// One finding with its evidence and next step, and what can be done about it. For an incident, the
/// findings that follow from it are beneath.
class FindingCard : public Banner {
    Q_OBJECT

public:
    FindingCard(const ViewContext& context, int detailLines);

    void showFinding(const FindingRow& finding) { showIncident({.head = finding}); }
    void showIncident(const Incident& incident);
    /// On one line, for where there is little room.
    void showBriefly(const Incident& incident);
    const FindingRow& finding() const { return m_finding; }

private:
    void showHeading(const Incident& incident, const QString& more);
    void reveal();

    const ViewContext& m_context;
    FindingRow m_finding;
    QLabel* m_since;
    QPushButton* m_open;
    DeedLinks* m_links;
    ConsequenceList* m_consequences;
};

} // namespace hw::ui
