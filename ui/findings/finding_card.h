#pragma once

#include "ui/findings/consequence_list.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/runbook_link.h"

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
    const FindingRow& finding() const { return m_finding; }

private:
    void reveal();

    const ViewContext& m_context;
    FindingRow m_finding;
    QLabel* m_since;
    QPushButton* m_open;
    RunbookLink* m_runbook;
    QPushButton* m_acknowledge;
    QPushButton* m_silence;
    QPushButton* m_dismiss;
    ConsequenceList* m_consequences;
};

} // namespace hw::ui
